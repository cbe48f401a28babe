import json


def selecting(path):
    return "#" + json.dumps({"selected": [path]})


def listed(page, title, part=".place"):
    return page.each(f"[aria-label='{title}'] {part}")


def test_no_rules_are_not_shown_as_no_violations(visit, repo):
    page = visit(repo.write({"a.ts": ""}))
    assert page.each(".figures b") == ["1", "0", "No rules", "0"]


def test_hidden_violations_and_files_without_rules_are_counted(visit, tangled):
    page = visit(tangled.write({"tools/a.ts": ""}))
    page.click("#types")
    assert not page.each(".arrow.violation")
    assert page.each(".figures div")[1:3] == ["2imports", "1violation"]
    assert page.each("aside > .note") == [
        "No rule judges the imports of 1 of these files.",
        "Hidden: 1 import that never loads, with 1 violation. Show",
    ]
    page.click(".note .link")
    assert len(page.each(".arrow.violation")) == 1


def test_the_cycles_between_files_are_those_of_the_cycles_command(visit, repo):
    repo.write({"src/a.ts": "import './b';", "src/b.ts": "import './c';", "src/c.ts": "import './a';"})
    repo.write({"src/self.ts": "import './self';", "src/lazy.ts": "import('./dropped');"})
    repo.write({"src/dropped.ts": "import { T } from './lazy';\nlet t: T;"})
    tangles = [tangle["members"] for tangle in repo.json("cycles")["cycles"]]
    page = visit(repo)
    assert page.each(".figures div")[3] == f"{sum(map(len, tangles))}files in cycles"
    assert listed(page, "Cycles between files", ".label") == ["src/a.ts and 2 more", "src/self.ts with itself"]
    page.click(".row.cycle")
    assert listed(page, "Files", ".label") == tangles[0]
    assert listed(page, "One of its cycles") == ["src/a.ts:1", "src/b.ts:1", "src/c.ts:1"]
    assert visit(repo, "--exclude", "src/b.ts").each(".figures div")[3] == "1file in a cycle"


def test_a_file_counts_and_lists_all_that_it_imports_and_all_that_use_it(visit, repo):
    files = {
        "model.ts": "import 'pg';\nimport 'node:fs';\nimport './gone';\nexport const model = 1;\nimport(name);",
        "other.ts": "export const other = 1;",
        "inner.ts": "export { model as renamed } from './model';\nexport * from './other';",
        "index.ts": "export * from './inner';",
        "direct.ts": "import './model';\nimport('./model');",
        "user.ts": "import { renamed } from './index';",
        "stranger.ts": "import { other } from './index';",
    }
    page = visit(repo.write(files), "--by", "file", fragment=selecting("model.ts"))
    assert page.each(".figures div") == ["1import", "2outside imports", "2importers", "2via barrels"]
    assert listed(page, "Imports", "code") == ["unresolved ./gone"]
    assert listed(page, "Imports of outside packages", "code") == ["pg", "node:fs"]
    assert listed(page, "Imported by", "code") == ["./model", "lazy ./model", "./model"]
    assert listed(page, "Used through barrels") == ["index.ts:1", "user.ts:1"]
    assert listed(page, "Not understood", ".line")[0].startswith("Line 5: ")
    page.click("[title='user.ts']")
    assert page.each("h2") == [
        "Imports1",
        "Imported bynone",
        "Used through barrelsnone",
        "Imports of outside packagesnone",
    ]


def test_a_narrowed_map_says_that_its_lists_are_partial(visit, layered):
    path = "src/domain/order.ts"
    page = visit(layered, "--by", "file", "--focus", "ui", fragment=selecting(path))
    assert page.each("aside > .note") == ["Only the imports in this map are listed: Focus on ui."]


def test_a_file_that_an_import_also_stands_for_has_that_importer(visit, repo):
    repo.write({"main.ts": "import './lib';", "lib.js": "", "lib.d.ts": ""})
    page = visit(repo, "--by", "file", fragment=selecting("main.ts"))
    assert page.each(".resting .arrow") == ["main.ts → lib.js: 1 import"]
    assert page.each(".figures div")[0] == "1import"
    assert listed(page, "Other files that they may stand for", ".target") == ["→ lib.d.ts"]
    page.click(".box[title='lib.d.ts']")
    assert listed(page, "Imported by") == ["main.ts:1"]


def test_violations_without_a_target_are_counted_and_their_words_stay_text(visit, repo):
    why = "</script><img src=x onerror=alert(1)> $data &amp;"
    forbid = [{"name": "no-up", "specifier": "../**", "why": why, "mode": "warn"}]
    repo.configure(forbid=forbid, unreachable={"entries": ["src/main.ts"]})
    repo.write({"src/main.ts": "import '../../outside';", "src/orphan.ts": ""})
    assert sum(part.get("violations", 0) for parts in repo.json("graph").values() for part in parts) == 2
    page = visit(repo)
    assert page.each(".figures div")[2] == "2violations"
    page.click(".box[title^='src,']")
    assert page.each(".badge") == ["2"]
    assert listed(page, "Violations") == ["src/main.ts:1", "src/orphan.ts"]
    assert listed(page, "Violations", ".why") == [f"Rule: forbid no-up · only warns · Why: {why}", "Rule: unreachable"]
