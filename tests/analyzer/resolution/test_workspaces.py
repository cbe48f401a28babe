"""Which folders an install links."""

import pytest
from analyzer.memory import resolved


def is_linked(root, folder="db", **more):
    files = {"package.json": root, "ui/package.json": {"name": "ui", "dependencies": {"@shop/db": "^1.0.0"}}}
    files |= {f"{folder}/package.json": {"name": "@shop/db", "version": "1.0.0"}, f"{folder}/index.js": ""}
    return resolved(files | more, "ui/a.ts", "@shop/db").state == "file"


@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        *(("@(ui|db2)", True), ("@(ui|db)", False), ("!!db2", True), ("/db2/", True), ("db{1..3}", True)),
        *(("[a-d]b?", True), ("[^d]*", False), ("+(d|b)2", True), ("d?(x)b*(2)", True), ("./!(ui)", True)),
        *(("**/!(db*)", False), ("* !d*", False), ("!d* db2", True), ("* !@(db2|x)", False), ("* !db2/**", False)),
    ],
)
def test_the_glob_forms_of_npm(globs, expected):
    assert is_linked({"workspaces": globs.split()}, "db2") == expected


def test_in_pnpm_a_negation_stands():
    assert not is_linked({}, **{"pnpm-workspace.yaml": "packages: ['!d*', db]"})


def test_nested_workspaces():
    assert is_linked({"workspaces": ["ui", "be"]}, "be/db", **{"be/package.json": {"workspaces": ["db", ".", ".."]}})


@pytest.mark.parametrize(
    ("root", "expected"),
    [
        ({"resolutions": {"@shop/db": "portal:./db"}}, True),
        ({"resolutions": {"**/@shop/db": "link:db"}}, True),
        ({"resolutions": {"ui/@shop/db@npm:^1.0.0": "file:./db"}}, True),
        ({"resolutions": {"other/@shop/db": "link:./db"}}, False),
        ({"pnpm": {"overrides": {"ui@1>@shop/db@>=1": "link:./db"}}}, True),
        ({"overrides": {"ui": {"@shop/db": "file:db"}}}, True),
        ({"overrides": {"@shop/db": {".": "file:db"}}}, True),
        ({"overrides": {"@shop/db": "file:db.tgz"}}, False),
    ],
)
def test_overrides_that_link(root, expected):
    assert is_linked(root) == expected
