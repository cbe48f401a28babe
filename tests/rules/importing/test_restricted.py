import pytest
from importing_support import each_importing_all, printed

SPECIFIERS = ["lodash", "lodash/get", "Lodash/fp/get", "@a/ui/public", "@a/ui/inner/x", "../up", "./get", "."]
FILES = {f"src/{number}.ts": f"import {{ a }} from '{text}'; a();" for number, text in enumerate(SPECIFIERS)}


def refused(*options):
    outcome = printed({"no-restricted-imports": [2, *options]}, FILES)
    return {found.found.specifier for found in outcome.violations}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["lodash", {"name": "."}], "lodash ."),
        ([{"paths": ["lodash/get"], "patterns": ["../*"]}], "lodash/get ../up"),
        ([{"patterns": ["lodash/*", "!lodash/get"]}], "Lodash/fp/get"),
        ([{"patterns": [{"group": ["lodash"], "caseSensitive": True}]}], "lodash lodash/get"),
        ([{"patterns": ["get"]}], "lodash/get Lodash/fp/get ./get"),
        ([{"patterns": ["@a/ui/*", "!@a/ui/public", "!@a/ui/inner/x"]}], "@a/ui/inner/x"),
        ([{"patterns": [{"regex": "^@A/(?!ui/public)"}]}], "@a/ui/inner/x"),
    ],
)
def test_specifiers_are_matched_as_eslint_does(options, expected):
    assert refused(*options) == set(expected.split())


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({}, "a b all type"),
        ({"allowTypeImports": True}, "a b all"),
        ({"importNames": ["a"]}, "a all type"),
        ({"allowImportNames": ["a"]}, "b all"),
        ({"importNamePattern": "^b"}, "b all"),
    ],
)
def test_names_and_types(entry, expected):
    forms = {"a": "{ a as x }", "b": "{ b as x }", "all": "* as x", "type": "type { a as x }"}
    files = {f"{name}.ts": f"import {form} from 'kit'; x;" for name, form in forms.items()} | {
        "lazy.ts": "import('kit')"
    }
    options = {"patterns": [{"group": ["kit"], "message": "Use ours."} | entry]}
    outcome = printed({"@typescript-eslint/no-restricted-imports": ["warn", options]}, files)
    assert {source[:-3] for source, _ in outcome.pairs} == set(expected.split())
    assert [(rule["why"], rule["mode"]) for rule in outcome.config["forbid"]] == [("Use ours.", "warn")]


def test_one_spelling_of_a_builtin_is_left_out():
    outcome = printed({"no-restricted-imports": [2, "fs", "path", "node:path"], "import/no-cycle": [2], "semi": [2]})
    assert list(outcome.untranslated) == ["no-restricted-imports:fs", "import/no-cycle"]
    assert printed({"no-restricted-imports": [0, "lodash"]}).config == {"version": 1}


@pytest.mark.parametrize(
    ("zone", "expected"),
    [
        ({"target": "./src/a", "from": "./src", "except": ["./a", "./b/index.ts"]}, {"src/b/impl.ts", "src/main.ts"}),
        ({"target": ["lib", "src/a"], "from": "src/*"}, {"src/main.ts"}),
        ({"target": "src/!(b)/**", "from": "src/b/**/*", "except": ["**/index.ts"]}, {"src/b/impl.ts"}),
        ({"target": "src/*", "from": "src/b"}, set()),
    ],
)
def test_zones(zone, expected):
    files = each_importing_all("src/a/x.ts", "src/a/y.ts", "src/b/index.ts", "src/b/impl.ts", "src/main.ts")
    assert printed({"import-x/no-restricted-paths": [2, {"zones": [zone]}]}, files).targets_of("src/a/x.ts") == expected


def test_zones_start_at_the_base_path_and_stay_in_the_project():
    zones = [{"target": "a", "from": "b"}, {"target": "c", "from": "../../x"}, {"target": "d", "from": ["b", "b/*"]}]
    rules = {"import/no-restricted-paths": [2, {"zones": zones, "basePath": "./src"}]}
    outcome = printed(rules, each_importing_all("src/a/x.ts", "src/b/x.ts"))
    assert outcome.pairs == {("src/a/x.ts", "src/b/x.ts")}
    assert [name.partition(":")[2] for name in outcome.untranslated] == ["c", "d"]
