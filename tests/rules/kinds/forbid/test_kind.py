import json

import pytest
from hook_support import Agent
from rule_support import importing, layer, pairs, violations
from support import BASELINE

from code_kit.cli.doctor.sample_write import make_sample_write
from code_kit.index.project import locate
from code_kit.index.workspace import Workspace, ask_once
from code_kit.rules.checks.edit import precheck
from code_kit.rules.checks.proposal import Change
from code_kit.rules.config.loading import load_config
from code_kit.rules.config.validation import validate
from code_kit.rules.kinds.forbid.rule import ForbidRule

FEATURES = {
    "src/cart/a.ts": importing("./b", "../user/a", "../shared/a"),
    "src/cart/b.ts": "",
    "src/user/a.ts": importing("../cart/b"),
    "src/shared/a.ts": "",
}
ACROSS = {("src/cart/a.ts", "src/user/a.ts"), ("src/user/a.ts", "src/cart/b.ts")}


def rule(source=None, to=None, **fields):
    return {"name": "r", **({"from": source} if source else {}), **({"to": to} if to else {}), **fields}


def targets(files, *arguments, **fields):
    return {target for _, target in pairs(files, forbid=[rule(*arguments, **fields)])}


@pytest.mark.parametrize(
    ("source", "own"),
    [
        ("src/<f>", "src/<f>"),
        ("{src,lib}/<f>/*.ts", "regex:^src/<f>/"),
        (r"regex:^src/(\w+)/", "src/<1>"),
        (r"regex:^(src)/(?<f>\w+)/", "regex:^<1>/<f>/"),
        ("tag:feature:<f>", "tag:feature:<f>"),
        ("layer:<f>", "layer:<f>"),
        ("package:@shop/<f>", "package:@shop/<f>"),
    ],
)
def test_a_capture_carries_over_to_what_is_allowed(source, own):
    names = ("cart", "user", "shared")
    files = FEATURES | {f"src/{name}/package.json": {"name": f"@shop/{name}"} for name in names}
    layers = [layer(name, paths=[f"src/{name}"], mayImport=list(names)) for name in names]
    config = {"tags": {"feature:<name>": "src/<name>"}, "layers": layers}
    assert pairs(files, forbid=[rule(source, "src/*", allow=[own, "src/shared"])], **config) == ACROSS
    assert pairs(files, forbid=[rule(source, ["src", "!" + own, "!src/shared"])], **config) == ACROSS


@pytest.mark.parametrize("name", ["[id]", "(shop)", "a.b+", "{a,b}", "é", "<f>"])
@pytest.mark.parametrize("own", ["src/<f>", "regex:^src/<f>/"])
def test_a_captured_name_is_taken_to_the_letter(name, own):
    files = {f"src/{name}/a.ts": importing("./b", "../a/b"), f"src/{name}/b.ts": "", "src/a/b.ts": ""}
    assert targets(files, "src/<f>", allow=own) == {"src/a/b.ts"}


def test_rules_are_independent_and_each_violation_has_its_rules_name():
    rules = [rule("src/cart", "src/user", name="one", why="Apart."), rule("**/a.ts", "src/u*", name="two", mode="warn")]
    found = violations(FEATURES, forbid=rules)
    assert [(one.entry.name, one.mode, one.why) for one in found] == [("one", "block", "Apart."), ("two", "warn", None)]
    assert [
        one.entry.name for one in violations(FEATURES, forbid=rules, exceptions=[{"from": "src", "name": "one"}])
    ] == ["two"]


@pytest.mark.parametrize(
    ("to", "allow", "expected"),
    [
        ("package:*", "package:zod", {"pg", "@aws-sdk/s3"}),
        ("package:@aws-sdk/*", None, {"@aws-sdk/s3"}),
        ("package:node:*", None, {"node:fs", "node:test"}),
        ("package:fs", None, {"node:fs"}),
        ("package:{pg,ui}", None, {"pg", "ui", "packages/ui/inner.ts"}),
        ("packages/ui", "package:ui", set()),
        ("!package:**", None, set()),
    ],
)
def test_packages(to, allow, expected):
    files = {
        "package.json": {"workspaces": ["packages/*"]},
        "packages/ui/package.json": {"name": "ui", "main": "index.ts"},
        "packages/ui/index.ts": "",
        "packages/ui/inner.ts": "",
        "a.ts": importing("pg/lib", "zod", "@aws-sdk/s3", "fs/promises", "node:test", "ui", "./packages/ui/inner"),
    }
    assert targets(files, "a.ts", to, **({"allow": allow} if allow else {})) == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ({"typeOnly": True}, "types"),
        ({"typeOnly": False, "to": "package:*"}, "named mixed whole dev both"),
        ({"names": ["Link"], "to": "package:*"}, "named types mixed whole"),
        ({"names": ["Link"], "typeOnly": False, "to": "package:*"}, "named whole"),
        ({"names": ["!L*"], "to": "package:*"}, "mixed whole dev both"),
        ({"specifier": "named/*"}, "named"),
        ({"specifier": "./**"}, "src/b.ts"),
        ({"specifier": ["regex:^\\.", "!./**"]}, "c.ts"),
        ({"specifier": "~/**"}, "~"),
        ({"declaredIn": ["devDependencies"]}, "dev"),
        ({"declaredIn": ["devDependencies", "peerDependencies"]}, "dev both"),
    ],
)
def test_conditions(condition, expected):
    source = """
        import { Link as A } from 'named/x'; import type { Link } from 'types';
        import { type Link as B, c } from 'mixed';
        import * as all from 'whole'; import { d } from 'dev'; import { e } from 'both';
        import './b'; import '../c'; import '~/unknown';
    """
    manifest = {"devDependencies": {"dev": "1", "both": "1"}, "peerDependencies": {"both": "1"}}
    files = {"package.json": manifest, "src/a.ts": source, "src/b.ts": "", "c.ts": ""}
    assert {name.partition("/unknown")[0] for name in targets(files, **condition)} == set(expected.split())


BARRELS = {
    "ui/page.ts": "import { open, Row, fine } from '../lib';",
    "ui/other.ts": "import { fine } from '../lib';",
    "lib/index.ts": "export * from './inner'; export const fine = 1;",
    "lib/inner.ts": "export { connect as open } from '../db'; export type { Row } from 'pg';",
    "db/index.ts": "export * from './client';",
    "db/client.ts": "export const connect = 1;",
}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"to": "db"}, {"db/index.ts"}),
        ({"to": "db/client.ts"}, {"db/client.ts"}),
        ({"to": "db", "allow": "db/index.ts"}, set()),
        ({"to": ["db", "!**/index.ts"]}, set()),
        ({"to": "db", "names": ["connect"]}, {"db/index.ts"}),
        ({"to": "db", "names": ["open"]}, set()),
        ({"to": "package:pg"}, {"pg"}),
        ({"to": "package:pg", "typeOnly": False}, set()),
    ],
)
def test_a_barrel_hides_nothing_unless_it_is_allowed(fields, expected):
    assert pairs(BARRELS, forbid=[rule("ui", **fields)]) == {("ui/page.ts", target) for target in expected}


def test_a_barrel_that_the_rule_covers_answers_for_itself():
    assert pairs(BARRELS, forbid=[rule(["ui", "lib"], "db")]) == {("lib/inner.ts", "db/index.ts")}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"forbid": [rule("src/<a>", "src/<b>")]}, "$.forbid[0].to: <b> is not captured. Known here: <a>."),
        ({"forbid": [rule(["src/<a>", "lib"], allow="src/<a>")]}, "<a> is not captured"),
        ({"forbid": [rule("regex:(a)", "src/<2>")]}, "<2> is not captured"),
        ({"forbid": [rule("regex:src/<a>")]}, "<a> is not captured"),
        ({"forbid": [rule("src/<my-name>")]}, "letters, digits"),
        ({"forbid": [rule("regex:(")]}, "not a regular expression"),
        ({"forbid": [rule(specifier="regex:(")]}, "not a regular expression"),
        ({"forbid": [rule(specifier="package:pg")]}, 'belongs in "to"'),
        ({"forbid": [rule("layer:iu")], "layers": [layer("ui")]}, 'names no layer. Did you mean "ui"?'),
        ({"forbid": [rule("tags:ui")]}, 'starts with "tags:"'),
        ({"forbid": [rule("tag:")]}, "is empty"),
        ({"forbid": [rule(to="package:lodash/fp")]}, "inside a package"),
        ({"forbid": [rule("a", typeOnly=True, loads=["eager"])]}, "never loads"),
        ({"forbid": [rule()]}, "forbids every import"),
        ({"forbid": [rule("a"), rule("b")]}, "already called"),
        ({"forbid": [rule("a", allow=[])]}, "$.forbid[0].allow"),
        ({"forbid": [rule("a", declaredIn=["dev"])]}, "declaredIn"),
        ({"forbid": [rule("a", name="pure")], "exceptions": [{"from": "a", "name": "pur"}]}, 'Did you mean "pure"?'),
        ({"tags": {"domain:<d>": "src/<e>"}}, "<d> is not captured"),
        ({"tags": {"domain:*": "src/*"}}, "a tag needs a name"),
        ({"tags": {"a": 1}, "forbid": [1, {"name": 1, "from": {}, "names": [[]]}]}, "$.tags.a"),
    ],
)
def test_a_mistake_is_an_error(fields, words):
    assert words in "\n".join(validate(json.dumps({"version": 1, **fields}).encode())[1])


def test_what_matches_nothing_is_listed(repo):
    repo.write(FEATURES | {"package.json": {"dependencies": {"pg": "1"}}, "b.ts": importing("zod"), "c.css": ""})
    known = ["package:pg", "package:zod", "package:fs", "package:*", "*.css", "tag:own:*", "regex:cart"]
    rules = [rule("src/<f>", [*known, "package:gp", "tag:onw:<f>"], allow=["scr/<f>", "!regex:^cart"])]
    repo.configure(tags={"own:<f>": "src/<f>", "ui": "**/ui"}, forbid=rules)
    expected = ["**/ui", "package:gp", "tag:onw:<f>", "scr/<f>", "regex:^cart"]
    assert repo.json("baseline")["unchecked"]["emptyGlobs"] == expected
    text = repo.run("check").stdout
    assert repo.json("check")["emptyGlobs"] == expected
    assert "No file has the tag onw:<f>." in text and "Tag own:<f>: src/<f>." in text


def test_a_selector_where_it_can_take_no_file_is_listed(repo):
    repo.write({"own/package.json": {"name": "own", "dependencies": {"pg": "1", "zod": "1"}}, "own/a.ts": ""})
    rules = [rule(["package:own", "package:zod", "package:*"], "tag:io")]
    repo.configure(tags={"io": ["own", "package:pg"]}, forbid=rules, cycles={"paths": ["tag:io"]})
    assert sorted(repo.json("check")["emptyGlobs"]) == ["package:*", "package:pg", "package:zod", "tag:io"]
    text = repo.run("check").stdout
    assert text.count("has to be in this repository") == 3 and "takes no selectors" in text


def test_it_holds_before_a_write_at_a_stop_and_through_renames(repo):
    repo.write(FEATURES).configure(forbid=[rule("src/<f>", "src/*", allow=["src/<f>", "src/shared"], name="own")])
    assert "Rule own: src/<f> may not import src/*, except src/<f> or src/shared." in repo.run("check").stdout
    repo.run("baseline", "--write")
    entry = {"rule": "forbid", "from": "src/cart/a.ts", "to": "src/user/a.ts", "name": "own", "typeOnly": False}
    assert entry in json.loads(repo.read(BASELINE))["violations"]
    repo.commit().git("switch", "-qc", "feature")
    repo.git("mv", "src/cart/a.ts", "src/cart/moved.ts")
    repo.commit().run("verify")
    agent = Agent(repo)
    assert "except src/user or src/shared" in agent.write("src/user/b.ts", importing("../cart/new")).refusal
    assert agent.write("src/user/b.ts", importing("./a")).is_silent
    repo.write({"src/user/b.ts": importing("../cart/b")})
    assert "against the rule own" in agent.send("stop").refusal


CHARTS = {
    "main.ts": "import { page } from './page'; import { O } from './options'; page(<O>{}); import('./late');",
    "page.ts": "import './chart'; export const page = 1;",
    "chart.ts": importing("mermaid"),
    "late.ts": importing("mermaid"),
    "options.ts": "import 'mermaid'; export type O = {};",
}


def test_loads_goes_by_what_the_compiler_keeps():
    assert targets(CHARTS, "main.ts", loads=["eager"]) == {"page.ts"}
    assert targets(CHARTS, "main.ts", loads=["lazy", "never"]) == {"late.ts", "options.ts"}


def test_a_transitive_rule_reports_each_import_of_a_chain():
    found = violations(CHARTS, forbid=[rule("main.ts", "package:mermaid", loads=["eager"], transitive=True)])
    assert [[hop.source for hop in one.chain()] for one in found] == [["main.ts", "page.ts", "chart.ts"]] * 3
    assert found[1].message == (
        "imports ./page, which leads to the package mermaid, against the rule r: "
        "main.ts may not reach the package mermaid, through imports that load up front."
    )


def test_a_chain_is_refused_before_a_write_and_a_plain_rule_does_not_wait_for_it(repo):
    chain = rule("main.ts", "package:mermaid", loads=["eager"], transitive=True, name="late")
    repo.write(CHARTS | {"chart.ts": ""}).configure(forbid=[chain, rule(to="package:pg")]).commit()
    project = locate(repo.root)

    def refused(text, deadline=None):
        changes = {"chart.ts": Change(b"", text.encode())}
        return [
            one.entry.name for one in ask_once(project, precheck, load_config(project), changes, deadline).violations
        ]

    assert refused(importing("mermaid", "pg"), deadline=0) == ["r"]
    assert refused(importing("mermaid", "pg")) == ["late", "r"]
    assert refused("import('mermaid');") == []


def test_trace_gives_a_files_tags_and_rules(repo):
    rules = [rule("tag:f:<f>", "tag:f:*", allow="tag:f:<f>", why="Apart."), rule("lib", name="other")]
    repo.write(FEATURES).configure(tags={"f:<f>": "src/<f>"}, forbid=rules)
    text = repo.run("trace", "src/cart/new.ts").stdout
    assert "Tags: f:cart" in text and "other" not in text
    assert (
        "Rule r: files tagged f:cart may not import files tagged f:*, except files tagged f:cart. Why: Apart." in text
    )


def test_doctor_finds_a_write_to_try_the_hook_with(repo):
    tags = {f"src/{name}/project.json": {"tags": [name]} for name in ("cart", "user")}
    project = locate(repo.write(FEATURES | tags).configure(forbid=[rule("tag:user", "tag:cart")]).root)
    with Workspace(project) as workspace:
        assert make_sample_write(workspace, load_config(project)) == ("src/user/a.ts", "../cart/a.ts")


def test_each_importer_has_its_own_manifest_even_under_one_name():
    files = {
        "a/package.json": {"name": "example", "dependencies": {"pg": "1"}},
        "b/package.json": {"name": "example", "devDependencies": {"pg": "1"}},
        "b/esm/package.json": {"type": "module"},
    } | dict.fromkeys(["a/x.ts", "b/esm/x.ts"], importing("pg"))
    assert pairs(files, forbid=[rule("package:example", declaredIn=["devDependencies"])]) == {("b/esm/x.ts", "pg")}


def test_a_tag_of_several_selectors_takes_a_file_that_is_only_imported_by_its_package():
    manifests = {"package.json": {"workspaces": ["a", "b"]}, "b/package.json": {"name": "b", "main": "i.ts"}}
    files = manifests | {"a/i.ts": importing("b"), "b/i.ts": "export {};"}
    assert pairs(files, forbid=[rule("a", "tag:t")], tags={"t": ["b", "!b/x"]}) == {("a/i.ts", "b/i.ts")}


def test_type_only_goes_by_what_is_written_in_a_declaration_file():
    files = {"a.d.ts": "import { B } from './b';\nimport type { C } from './c';", "b.ts": "", "c.ts": ""}
    assert targets(files, "*.d.ts", typeOnly=False) == {"b.ts"}


@pytest.mark.parametrize("fields", [{"to": "x", "allow": "x/meta.mjs"}, {"to": ["x", "!x/meta.mjs"]}])
def test_an_allowed_script_is_not_reported_for_its_declaration(fields):
    files = {"a.mjs": importing("./x/meta.mjs", "./x/b.mjs"), "x/meta.mjs": "", "x/meta.d.mts": "", "x/b.mjs": ""}
    assert targets(files, "a.mjs", **fields) == {"x/b.mjs"}


@pytest.mark.parametrize(("specifier", "is_about_spelling"), [("../**", True), ("**", False)])
def test_another_spelling_is_advised_only_where_the_spelling_is_the_fault(specifier, is_about_spelling):
    (found,) = violations(FEATURES, forbid=[rule("src/user", "src/cart", specifier=specifier)])
    assert ("another way" in found.advice) == ("by a specifier" in found.message) == is_about_spelling


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"specifier": "regex:^libs/"}, "no file may use a specifier that matches /^libs//"),
        ({"specifier": ["../**", "!../a"]}, "no file may use a specifier that matches ../** but not ../a"),
        ({"to": "src", "specifier": "!#**"}, "no file may import src by a specifier that does not match #**"),
        ({"to": "package:node:*", "specifier": "fs"}, "no file may import Node's builtins by the specifier fs"),
        ({"to": "package:a", "names": ["!b", "!c"]}, "no file may import the package a, for any name but b or c"),
        (
            {"from": ["!regex:^a", "!regex:^b"], "to": ["**", "!tag:c", "!tag:d"]},
            "files (other than files matching /^a/ or /^b/) may not import any file (but not files tagged c or d)",
        ),
        (
            {"declaredIn": ["!dependencies"]},
            "no file may import a package, if package.json does not list it in dependencies",
        ),
    ],
)
def test_a_rule_in_words(fields, words):
    assert ForbidRule({"name": "r", **fields}).in_words() == words
