import pytest
from rule_support import importing, layer, pairs, violations


def test_a_layer_imports_itself_what_it_lists_and_files_in_no_layer():
    files = {"a/x.ts": importing("./y", "../b/x", "../c/x", "../free/x"), "free/x.ts": importing("../c/x")}
    layers = [layer("a", mayImport=["b"]), layer("b"), layer("c")]
    assert pairs(files | dict.fromkeys(["a/y.ts", "b/x.ts", "c/x.ts"], ""), layers=layers) == {("a/x.ts", "c/x.ts")}


def test_a_missing_target_is_judged_where_it_would_be():
    assert pairs({"a/x.tsx": importing("../b/new")}, layers=[layer("a"), layer("b")]) == {("a/x.tsx", "b/new.tsx")}


def test_the_first_layer_owns_a_file_unless_it_excludes_it():
    files = dict.fromkeys(["a/x.ts", "a/x.test.ts", "a/gen/x.ts"], importing("@b")) | {"b/index.ts": ""}
    layers = [layer("a", exclude=["**/*.test.ts"]), layer("tests", paths=["a/**"], mayImport=["b"]), layer("b")]
    assert pairs(files, layers=layers, ignore=["**/gen/**"], importAliases={"@b": "b"}) == {("a/x.ts", "b/index.ts")}


@pytest.mark.parametrize("glob", ["a/**", "./a/**", "a/", "a", "a\\**", "{a,z}/**/*.ts"])
def test_globs_as_people_type_them(glob):
    assert pairs({"a/(x)/[id].ts": importing("../../b/x")}, layers=[layer("a", paths=[glob]), layer("b")])


def test_types_count_unless_they_are_allowed():
    files = {
        "a/types.ts": "import type { X } from '../b/x';",
        "a/both.ts": "import type { X } from '../b/x';\nimport '../b/x';",
    }
    found = violations(files, layers=[layer("a"), layer("b")])
    assert [(item.entry.source, item.line, item.entry.type_only) for item in found] == [
        ("a/both.ts", 2, False),
        ("a/types.ts", 1, True),
    ]
    (runtime,) = violations(files, layers=[layer("a", mayImportTypes=["b"]), layer("b")])
    assert runtime.advice.startswith("Use `import type`")


@pytest.mark.parametrize("glob", ["src/feature-*", "src/*-a", "src/*"])
def test_a_glob_that_matches_a_folder_owns_its_files(glob):
    files = {"src/feature-a/deep/a.ts": importing("../../db/c"), "src/db/c.ts": ""}
    layers = [layer("feature", paths=[glob]), layer("db", paths=["src/db"])]
    assert pairs(files, layers=layers) == {("src/feature-a/deep/a.ts", "src/db/c.ts")}


def test_a_star_alone_owns_only_the_files_in_the_root():
    files = {"main.ts": importing("./db/c"), "scripts/a.ts": importing("../db/c"), "db/c.ts": ""}
    assert pairs(files, layers=[layer("root", paths=["*"]), layer("db")]) == {("main.ts", "db/c.ts")}
