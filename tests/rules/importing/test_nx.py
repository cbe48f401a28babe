import pytest
from importing_support import printed
from rule_support import importing, pairs

RULE = "@nx/enforce-module-boundaries"
PROJECTS = {
    "shop": ["type:app", "scope:shop"],
    "cart": ["type:feature", "scope:shop"],
    "ui": ["type:ui", "scope:shared"],
    "loose": [],
}
FILES = {"tsconfig.base.json": {}, "tsconfig.json": {"compilerOptions": {"paths": {"@x/*": ["./*/index.ts"]}}}}
for name, tags in PROJECTS.items():
    libraries = [f"@x/{other}" for other in PROJECTS if other not in (name, "shop")]
    FILES[f"{name}/project.json"] = {"tags": tags, "projectType": "application" if name == "shop" else "library"}
    FILES[f"{name}/index.ts"] = importing("./own", *libraries, "react", "@angular/core/testing")
    FILES[f"{name}/own.ts"] = ""
ANYTHING = {"sourceTag": "*", "onlyDependOnLibsWithTags": ["*"]}


def refused(*constraints, files=FILES, kind="forbid", **options):
    outcome = printed({RULE: [2, {"depConstraints": list(constraints), **options}]}, files)
    entries = (found.entry for found in outcome.violations if found.entry.rule == kind)
    return {f"{it.source.split('/')[0]}>{it.target.removesuffix('/index.ts') or it.package}" for it in entries}


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        (
            {"sourceTag": "scope:shop", "onlyDependOnLibsWithTags": ["scope:shop"]},
            "shop>ui shop>loose cart>ui cart>loose",
        ),
        ({"sourceTag": "type:app", "onlyDependOnLibsWithTags": ["type:f*", "/:ui$/"]}, "shop>loose"),
        ({"sourceTag": "type:ui", "onlyDependOnLibsWithTags": []}, "ui>cart"),
        ({"sourceTag": "scope:shop", "notDependOnLibsWithTags": ["type:feature"]}, "shop>cart"),
        ({"allSourceTags": ["scope:shop", "type:feature"], "onlyDependOnLibsWithTags": ["type:ui"]}, "cart>loose"),
        ({"sourceTag": "type:ui", "bannedExternalImports": ["@angular/*"]}, "ui>@angular/core"),
        ({"sourceTag": "type:ui", "allowedExternalImports": ["*testing"]}, "ui>react"),
        ({"sourceTag": "type:ui", "allowedExternalImports": []}, "ui>react ui>@angular/core"),
    ],
)
def test_constraints(constraint, expected):
    assert refused(ANYTHING, constraint) == set(expected.split())


def test_a_project_that_no_constraint_matches_imports_no_other():
    constraints = [{"sourceTag": "type:app"}, {"allSourceTags": ["scope:shop", "type:feature"]}]
    assert refused(*constraints) == {"ui>cart", "ui>loose", "loose>cart", "loose>ui"}


def test_apps_and_relative_paths_are_refused_unless_allowed():
    files = FILES | {"ui/own.ts": importing("@x/shop", "../cart/own")}
    assert refused(ANYTHING, files=files) == {"ui>shop", "ui>cart/own.ts"}
    assert refused(ANYTHING, files=files, allow=["@x/*", "^\\.\\./cart"]) == set()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, {"libs/a/x.ts", "apps/b/x.ts"}), ({"workspaceLayout": {"libsDir": "packages"}}, {"packages/c/x.ts"})],
)
def test_a_path_from_the_root_is_refused(settings, expected):
    files = {"nx.json": settings, "tsconfig.json": {"compilerOptions": {"baseUrl": "."}}}
    for folder in ("libs/a", "apps/b", "packages/c"):
        files |= {f"{folder}/project.json": {}, f"{folder}/x.ts": ""}
    files["libs/a/y.ts"] = importing("./x", "libs/a/x", "apps/b/x", "packages/c/x")
    assert printed({RULE: [2, {"depConstraints": [ANYTHING]}]}, files).targets_of("libs/a/y.ts") == expected


def test_a_project_that_is_added_later_is_held_to_its_tags():
    constraint = {"sourceTag": "type:app", "onlyDependOnLibsWithTags": ["type:ui"]}
    config = printed({RULE: [2, {"depConstraints": [ANYTHING, constraint]}]}, FILES).config
    added = {
        "new/project.json": {"tags": ["type:app"]},
        "new/a.ts": importing("./b", "@x/ui", "@x/cart"),
        "new/b.ts": "",
    }
    assert {target for source, target in pairs(FILES | added, **config) if source == "new/a.ts"} == {"cart/index.ts"}


def test_projects_form_cycles_by_any_import():
    files = FILES | {"ui/index.ts": "import type {} from '@x/loose';", "loose/index.ts": "import('@x/ui');"}
    assert refused(ANYTHING, files=files, kind="cycle") == {"ui>loose", "loose>ui"}


def test_the_other_checks_are_listed():
    outcome = printed({RULE: [1, {"enforceBuildableLibDependency": True, "depConstraints": [ANYTHING]}]}, FILES)
    assert f"{RULE}:enforceBuildableLibDependency" in outcome.untranslated
    assert {rule["mode"] for rule in outcome.config["forbid"]} == {"warn"}
    assert "No Nx project" in printed({RULE: [2]}).untranslated[RULE]
