"""Quick fixes and renames."""

from support import LAYERS

ORDER, PAGE = "src/domain/order.ts", "src/ui/page.ts"


def test_a_quick_fix_edits_the_unsaved_text(window):
    window.repo.configure(layers=[*LAYERS[:2], LAYERS[2] | {"mayImportTypes": ["db"]}])
    text = "// \U0001f600\r\nimport { client } from '../db/client';\r\nlet a: typeof client;\r\n"
    assert window.type(PAGE, text).fixes(PAGE, 0) == []
    (action,) = window.fixes(PAGE, 1)
    assert action.diagnostics == window.shown(PAGE) and "type" in action.title
    assert window.applied(action.edit.changes) == {PAGE: text.replace("import {", "import type {")}
    assert window.type(PAGE, text + "client();").fixes(PAGE, 1) == []


def test_a_rename_rewrites_open_and_closed_files_and_writes_none(window):
    window.repo.write({"src/db/client.ts": "\ufeff/* é */ import '../domain/order';\r\n"}).commit()
    window.type(PAGE, "\n\nimport '../domain/order';")
    assert window.rename(ORDER, "src/domain/sales/order.ts") == {
        "src/db/client.ts": "/* é */ import '../domain/sales/order';\r\n",
        PAGE: "\n\nimport '../domain/sales/order';",
    }
    assert (window.repo.git("status", "--porcelain"), window.messages) == ("", [])


def test_a_folder_is_renamed_with_no_file_open_and_a_new_violation_is_told(window):
    assert "'../../domain/order'" in window.rename("src/ui", "src/ui2/ui")[PAGE]
    window.messages.clear()
    assert "'../db/order'" in window.rename(ORDER, "src/db/order.ts")[PAGE]
    assert window.messages == ["code-kit: this rename adds 1 violation: src/ui/page.ts:1."]


def test_a_file_that_leaves_the_project_changes_nothing(window):
    assert window.rename(ORDER, "../order.ts") == {}
