import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rule_support import importing, layer, pairs, violations
from support import CONFIG

from code_kit.rules.config.validation import validate
from code_kit.rules.kinds.cycle_rule import CycleRule

FORMS = {
    "eager": "import './{0}';",
    "lazy": "import('./{0}');",
    "dropped": "import {{ T{0} }} from './{0}'; let t{0}: T{0};",
    "type": "import type {{}} from './{0}';",
}
RULES = [
    ({}, "eager"),
    ({"loads": ["lazy", "eager"]}, "eager lazy"),
    ({"loads": ["eager", "lazy", "never"]}, "eager lazy dropped type"),
    ({"loads": ["eager", "never"], "typeOnly": False}, "eager dropped"),
    ({"loads": ["never"]}, "dropped type"),
]


def cycle_lengths(edges):
    distance = {(a, b): 0 if a == b else 1 if (a, b) in edges else 99 for a, b in product(range(7), repeat=2)}
    for via, a, b in product(range(7), repeat=3):
        distance[a, b] = min(distance[a, b], distance[a, via] + distance[via, b])
    return {(f"{a}.ts", f"{b}.ts"): 1 + distance[b, a] for a, b in edges if distance[b, a] < 99}


@settings(max_examples=40)
@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6), st.sampled_from(list(FORMS))), max_size=35))
def test_it_agrees_with_brute_force(imports):
    files = {
        f"{a}.ts": "\n".join(FORMS[form].format(b) for source, b, form in sorted(imports) if source == a)
        for a in range(7)
    }
    found = violations(files, cycles=[rule for rule, _ in RULES])
    for rule, forms in RULES:
        own = [item for item in found if item.entry.name == CycleRule(rule).name]
        lengths = {(item.entry.source, item.entry.target): len(item.chain()) for item in own}
        assert lengths == cycle_lengths({(a, b) for a, b, form in imports if form in forms.split()})


def test_types_and_lazy_imports_close_no_cycle():
    files = {"a.ts": importing("./b", "./c", "./d"), "b.ts": "import type {} from './a';", "c.ts": "import('./a');"}
    assert pairs(files | {"d.d.ts": importing("./a")}, cycles={}) == set()


def test_a_cycle_counts_if_it_touches_the_paths():
    files = {"src/a.ts": importing("../lib/b"), "lib/b.ts": importing("../src/a"), "lib/c.ts": importing("./c")}
    assert pairs(files, cycles={"paths": ["src"]}) == {("src/a.ts", "lib/b.ts"), ("lib/b.ts", "src/a.ts")}


def test_excusing_one_import_excuses_the_cycles_through_it():
    files = {"a.ts": importing("./b"), "b.ts": importing("./a", "./c"), "c.ts": importing("./b")}
    assert pairs(files, cycles={}, exceptions=[{"from": "b.ts", "to": "a.ts"}]) == {("b.ts", "c.ts"), ("c.ts", "b.ts")}


# No file is in a cycle here.
GROUPS = {
    "src/a/one.ts": importing("../b/inner/one", "./two"),
    "src/a/two.ts": importing("../../lib/c"),
    "src/b/inner/one.ts": "",
    "src/b/two.test.ts": importing("../a/two"),
    "src/a/package.json": {"name": "a"},
    "src/b/package.json": {"name": "b"},
    "lib/c.ts": "import type {} from '../src/a/one';",
}
BOTH_WAYS = {("src/a/one.ts", "src/b/inner/one.ts"), ("src/b/two.test.ts", "src/a/two.ts")}
LAYERS = [layer(name, paths=[f"src/{name}"], mayImport=["a", "b"]) for name in "ab"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({}, set()),
        ({"by": "folder"}, BOTH_WAYS),
        ({"by": "package"}, BOTH_WAYS),
        ({"by": "project"}, BOTH_WAYS),
        (
            {"by": "folder", "depth": 1, "loads": ["eager", "never"]},
            {("src/a/two.ts", "lib/c.ts"), ("lib/c.ts", "src/a/one.ts")},
        ),
        ({"by": "layer", "paths": ["src/b"]}, BOTH_WAYS),
        ({"by": "layer", "paths": ["lib"]}, set()),
        ({"by": "folder", "depth": 1}, set()),
        ({"by": "folder", "depth": 3}, set()),
        ({"by": "package", "exclude": ["**/*.test.ts"]}, set()),
    ],
)
def test_groups_of_files_may_not_form_a_cycle(rule, expected):
    assert pairs(GROUPS, layers=LAYERS, cycles=[rule]) == expected


def test_a_project_starts_at_a_project_json_or_a_member_of_the_workspace():
    files = {
        "package.json": {"workspaces": ["a/member"]},
        "config.ts": importing("./a/x"),
        "a/project.json": {},
        "a/x.ts": importing("./inner/x", "./member/x", "../config"),
        "a/inner/package.json": {"name": "inner"},
        "a/inner/x.ts": importing("../x"),
        "a/member/package.json": {"name": "member"},
        "a/member/x.ts": importing("../inner/x"),
    }
    assert pairs(files, cycles={"by": "project"}) == {("a/x.ts", "a/member/x.ts"), ("a/member/x.ts", "a/inner/x.ts")}


@pytest.mark.parametrize("by", ["folder", "package", "layer", "project"])
@pytest.mark.parametrize("specifier", ["../a/new", "../a"])
def test_a_file_that_is_not_there_yet_joins_groups(by, specifier):
    files = GROUPS | {"src/b/two.test.ts": importing(specifier)}
    assert {source for source, _ in pairs(files, layers=LAYERS, cycles={"by": by})} == dict(BOTH_WAYS).keys()


def test_a_cycle_through_types_is_refused_recorded_and_explained(repo):
    typed = "import type {} from './a';"
    repo.write({"a.ts": "import('./b');", "b.ts": ""}).configure(cycles=[{}, {"loads": ["eager", "lazy", "never"]}])
    refusal = repo.run("precheck", "b.ts", stdin=typed, code=1).stdout
    assert "counting import() and types too." in refusal and "`import" not in refusal
    assert "No import cycles, counting import() and types too" in repo.run("trace", "a.ts").stdout
    repo.write({"b.ts": typed}).run("baseline", "--write")
    assert repo.commit().violations("baseline") == []
    repo.write({"a.ts": importing("./b")})
    assert "cycle among 2 files." in repo.run("precheck", "b.ts", stdin=importing("./a"), code=1).stdout


def test_each_rule_of_a_list_has_its_own_entries(repo):
    repo.write(GROUPS).configure(cycles=[{}, {"by": "package"}, {"by": "folder", "mode": "warn"}])
    found = repo.json("baseline", "src/a")["violations"]
    assert [(one["name"], one["mode"], len(one["chain"])) for one in found] == [
        ("by folder 2", "warn", 2),
        ("by package", "block", 2),
    ]
    assert "among 2 packages (a, b)" in found[1]["message"]
    assert repo.violations("precheck", "src/b/new.ts", stdin=importing("../a/two"), code=1)
    assert repo.json("cycles", "--by", "package")["cycles"]
    assert not repo.json("cycles", "--by", "package", "--exclude", "**/*.test.ts")["cycles"]


@pytest.mark.parametrize(
    ("cycles", "words"),
    [
        ({"depth": 2}, "$.cycles.depth"),
        ([{"by": "layer"}], 'no "layers"'),
        ([{"bye": 1}], '"by"?'),
        ({"typeOnly": False}, "$.cycles.typeOnly"),
        ({"loads": []}, "$.cycles.loads"),
        ([[]], "$.cycles[0]"),
    ],
)
def test_a_mistake_is_an_error(cycles, words):
    assert words in "".join(validate(json.dumps({"version": 1, "cycles": cycles}).encode())[1])


@pytest.mark.parametrize("by", ["file", "folder"])
def test_a_type_import_that_is_only_followed_may_not_close_a_cycle(repo, by):
    repo.write({"a/x.ts": importing("../b/x"), "b/x.ts": "", "c/x.ts": "import type {} from '../b/x';"})
    repo.configure(cycles={"by": by, "loads": ["eager", "never"], "typeOnly": "follow"}).commit()
    closing = "import type {} from '../a/x';"
    assert repo.violations("precheck", "b/x.ts", stdin=closing, code=1) == [("cycle", "a/x.ts", "b/x.ts")]
    repo.run("precheck", "b/x.ts", stdin="import type {} from '../c/x';")
    repo.write({"b/x.ts": closing}).run("precheck", "b/x.ts", stdin=closing + "import type {} from '../c/x';")


@pytest.mark.parametrize("manifest", ["package.json", "app/package.json"])
def test_the_package_around_a_config_in_a_subfolder_is_no_project(repo, manifest):
    files = {"app/a/package.json": {"name": "a"}, "app/a/x.ts": importing("../x"), "app/x.ts": importing("./a/x")}
    repo.write(files | {manifest: {"name": "app"}, f"app/{CONFIG}": {"version": 1, "cycles": {"by": "project"}}})
    assert repo.violations(cwd="app") == []


def test_a_rule_for_projects_is_listed_if_there_are_none(repo):
    repo.write({"package.json": {"name": "root"}, "a/x.ts": ""}).configure(cycles={"by": "project"})
    assert repo.json("baseline")["unchecked"]["emptyGlobs"] == ["**/project.json"]
    assert repo.write({"a/package.json": {"name": "a"}}).json("baseline")["unchecked"]["emptyGlobs"] == []
