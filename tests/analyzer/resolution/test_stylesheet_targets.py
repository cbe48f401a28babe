import pytest
from analyzer.memory import resolved

FILES = {
    "package.json": {"workspaces": ["theme"], "dependencies": {"bootstrap": "5"}},
    "tsconfig.json": {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}},
    "theme/package.json": {"name": "theme", "main": "index.js", "sass": "all.scss"},
    **dict.fromkeys(["theme/index.js", "theme/all.scss", "theme/_ink.scss", "src/styles/_base.scss"], ""),
    **dict.fromkeys(["src/_a.scss", "src/a.ts", "src/b/_index.scss", "src/c.less", "src/c.scss", "src/d.css"], ""),
}


@pytest.mark.parametrize(
    ("specifier", "expected"),
    [
        *(("a", "src/_a.scss"), ("./a.scss", "src/_a.scss"), ("_a", "src/_a.scss"), ("b", "src/b/_index.scss")),
        *(("c", "src/c.scss"), ("d", "src/d.css"), ("d.css?v=2", "src/d.css"), ("base", "src/styles/_base.scss")),
        *(("@/a", "src/_a.scss"), ("~@/a", "src/_a.scss"), ("../theme/ink", "theme/_ink.scss")),
        *(("~theme/ink", "theme/_ink.scss"), ("pkg:theme", "theme/all.scss"), ("bootstrap/scss/grid", "bootstrap")),
        *(("~other/a", "other"), ("sass:math", "sass:math"), ("//fonts.example/a", "https://fonts.example/a")),
    ],
)
def test_a_sass_import(specifier, expected):
    target = resolved(FILES, "src/main.scss", specifier, "style")
    assert target.state != "unresolved" and (target.path or target.package) == expected


def test_a_stylesheet_prefers_its_own_language():
    assert resolved(FILES, "src/main.less", "c", "style").path == "src/c.less"


def test_a_missing_stylesheet_is_no_package():
    assert resolved(FILES, "src/main.scss", "gone", "style")[:2] == ("unresolved", "src/gone.scss")
