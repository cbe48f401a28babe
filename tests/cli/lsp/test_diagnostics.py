"""What is underlined in unsaved text."""

import random

import pytest
from lsprotocol.types import DiagnosticSeverity as Severity
from support import LAYERS

from code_kit.cli.lsp import judging

ORDER, CLIENT, PAGE = "src/domain/order.ts", "src/db/client.ts", "src/ui/page.ts"
BAD = "import '../db/client';\n"


def test_a_violation_is_underlined_with_its_reason_until_it_is_gone(window):
    assert window.type(ORDER).shown(ORDER) == []
    assert window.type(ORDER, BAD).underlined(ORDER) == [("layer", "../db/client")]
    (diagnostic,) = window.shown(ORDER)
    assert diagnostic.severity == Severity.Error
    assert "domain may import no other layer.\nWhy: Stays testable without I/O.\n" in diagnostic.message
    assert window.type(ORDER, f"// {BAD}").shown(ORDER) == []
    assert window.type(ORDER, BAD).close(ORDER).shown(ORDER) == []
    assert window.repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (ORDER, "/* \U0001f600 é \u2028 \f */ import '../db/client';"),
        (ORDER, "// a\r\n// b\rimport {\r\n  client,\r\n} from '../db/client';\r\n"),
        (ORDER, "const a = '../db/client ', b = () => import(`../db/client`);"),
        ("src/domain/never saved é.vue", "<template/>\n<script>\nimport '../db/client';\n</script>"),
    ],
)
def test_the_range_is_the_specifier(window, path, text):
    assert window.type(path, text).underlined(path) == [("layer", "../db/client")]


def test_typing_elsewhere_moves_the_diagnostics_and_judges_nothing(window, monkeypatch):
    window.repo.configure(layers=LAYERS, cycles={})
    window.type(ORDER, BAD)
    monkeypatch.setattr(judging, "judge", None)
    window.type(ORDER, f"\n\nlet a; {BAD}a = 1;")
    assert window.underlined(ORDER) == [("cycle", "../db/client"), ("layer", "../db/client")]


def test_baselined_violations_are_hints_and_warned_ones_warnings(window):
    window.repo.configure(layers=LAYERS, forbid=[{"name": "no-pg", "to": "package:pg", "mode": "warn"}])
    window.repo.write({ORDER: BAD}).run("baseline", "--write")
    window.type(ORDER, f"import '../ui/page';\n{BAD}import 'pg';")
    assert [it.severity for it in window.shown(ORDER)] == [Severity.Error, Severity.Hint, Severity.Warning]
    window.repo.commit().git("mv", ORDER, "src/domain/moved.ts")
    window.close(ORDER).notice_disk().type("src/domain/moved.ts")
    assert [it.severity for it in window.shown("src/domain/moved.ts")] == [Severity.Hint]


def test_a_cycle_shows_in_each_open_file_with_its_chain_and_follows_what_loads(window):
    window.repo.configure(cycles={})
    window.type(CLIENT).type(ORDER, "import { client } from '../db/client';\nlet a = client;")
    assert window.underlined(CLIENT) == [("cycle", "../domain/order")]
    hops = [(it.location.uri, it.message) for it in window.shown(ORDER)[0].related_information]
    assert hops == [(window.uri(ORDER), f"imports {CLIENT}"), (window.uri(CLIENT), f"imports {ORDER}")]
    assert window.type(ORDER, "import { client } from '../db/client';\nlet a: typeof client;").shown(CLIENT) == []
    assert window.type(ORDER, "import { client } from '../db/client';\nlet a = client;").shown(CLIENT)
    assert window.close(ORDER).shown(CLIENT) == []


def test_a_chain_through_a_closed_file(window):
    window.repo.configure(layers=[*LAYERS[:2], LAYERS[2] | {"mustNotReach": {"packages": ["pg"]}}])
    window.repo.write({"src/shared.ts": "import 'pg';"})
    assert window.type(PAGE, "import '../shared';").underlined(PAGE) == [("reach:ui", "../shared")]


def test_a_name_that_an_open_barrel_comes_to_declare(window):
    window.repo.write({"src/all.ts": "export * from './db/client';\n"})
    assert window.type("src/all.ts").type(PAGE, "import { client } from '../all';").shown(PAGE)
    assert window.type("src/all.ts", "export * from './db/client';\nexport const client = 1;").shown(PAGE) == []


def test_an_unreachable_file(window):
    window.repo.configure(unreachable={"entries": [PAGE]})
    assert [it.code for it in window.type(CLIENT).shown(CLIENT)] == ["unreachable"]
    assert window.type(PAGE, BAD).shown(CLIENT) == []


def test_what_cannot_be_judged_is_marked(window):
    window.type(ORDER, "import './missing';\nimport(name);")
    assert window.underlined(ORDER) == [("not-judged", "import(name);"), ("not-judged", "./missing")]
    assert [it.severity for it in window.type(ORDER, "\0" * 100).shown(ORDER)] == [Severity.Warning]


def test_ignored_and_other_files_get_nothing(window):
    window.repo.write({".gitignore": "built.ts"})
    for path in ("src/domain/built.ts", "src/domain/node_modules/a/index.ts", "src/domain/notes.md"):
        assert window.type(path, "import '../db/client'; import '../../../db/client';").shown(path) == []
    assert window.messages == []


def test_after_any_edits_it_shows_what_baseline_finds_in_the_same_text(window):
    rng, repo = random.Random(1), window.repo
    paths = [f"src/{folder}/{name}.ts" for folder in ("domain", "db", "ui", "other") for name in "ab"]
    statements = ["import '@';", "import { A } from '@';", "export * from '@';", "import type { A } from '@';"]
    bodies = ["", "\n\n", "let a: A;", "A();", "export const A = 1;", "import 'pg';"]
    chain = {"name": "late", "from": "src/other", "to": "package:pg", "transitive": True}
    layers = [*LAYERS[:2], LAYERS[2] | {"mustNotReach": {"layers": ["db"]}}]
    repo.configure(layers=layers, cycles=[{}, {"by": "layer"}], forbid=[chain], unreachable={"entries": paths[:1]})
    repo.write(dict.fromkeys(paths, ""))
    heads = dict.fromkeys(paths, "")
    for number in range(1, 61):
        path = rng.choice(paths)
        if rng.random() < 0.6:
            targets = (f"../{target[4:-3]}" for target in rng.sample(paths, 2))
            heads[path] = "".join(rng.choice(statements).replace("@", target) + "\n" for target in targets)
        window.type(path, heads[path] + rng.choice(bodies))
        if rng.random() < 0.08:
            repo.write({path: window.texts[path]})
            window.close(path)
        if number % 15 == 0:
            shown = [
                (it.code.partition(":")[0], path, it.range.start.line + 1)
                for path in paths
                for it in window.shown(path)
            ]
            repo.write(window.texts)
            found = [(it["rule"], it["from"], it["line"]) for it in repo.json("baseline")["violations"]]
            assert sorted(shown) == sorted(it for it in found if it[1] in window.texts) != []


def test_the_first_answer_to_an_edit_has_its_new_violation_and_no_outdated_hint(window, monkeypatch):
    assert window.type(ORDER, "import '../db/cl").underlined(ORDER) == [("not-judged", "import '../db/cl")]
    answers = []
    monkeypatch.setattr(window, "text_document_publish_diagnostics", answers.append)
    window.type(ORDER, BAD)
    assert [[it.code for it in answer.diagnostics] for answer in answers] == [["layer"]]
