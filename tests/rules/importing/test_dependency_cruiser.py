import shutil

import pytest
from importing_support import each_importing_all, translated
from rule_support import importing, violations

from code_kit.errors import UserError

NAME = ".dependency-cruiser.json"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="A config that is a script needs Node.")
MANIFEST = {"dependencies": {"pg": "1", "@aws/s3": "1"}, "devDependencies": {"vitest": "1"}}
EVERY_SORT = {
    "package.json": MANIFEST | {"imports": {"#*": "./src/*.ts"}},
    "src/a.ts": importing("./near", "#far", "pg", "@aws/s3", "vitest", "node:fs", "path")
    + "import type { T } from './type';\nimport { U } from './dropped';\nlet u: U;\nimport('./lazy');\n",
    **dict.fromkeys([f"src/{name}.ts" for name in ("near", "far", "type", "dropped", "lazy")], ""),
}


def cruised(to, files=EVERY_SORT, source=None, **options):
    rule = {"name": "rule", "severity": "error", "from": source or {}, "to": to}
    return translated(NAME, {"forbidden": [rule], "options": options}, files)


def short(targets):
    return {target.removeprefix("src/").removesuffix(".ts").removeprefix("node:") for target in targets}


def test_names_severities_and_comments_carry_over():
    rule = {"from": {"path": "^a"}, "to": {"path": "^b"}}
    rules = [rule | {"name": "hard", "severity": "error", "comment": "Why."}, rule | {"severity": "info"}, rule]
    unused = [rule | {"name": "off", "severity": "ignore"}, rule | {"name": "typo", "severity": "Error"}]
    outcome = translated(NAME, {"forbidden": rules + unused, "Allowed": []})
    assert [(rule["name"], rule.get("mode"), rule.get("why")) for rule in outcome.config["forbid"]] == [
        ("hard", None, "Why."),
        ("unnamed", "warn", None),
        ("unnamed-2", "warn", None),
    ]
    assert list(outcome.untranslated) == ["off", "typo", "Allowed"]


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ({"path": "^src/"}, "near far type dropped lazy"),
        ({"pathNot": ["^src/", "node_modules/@aws/", "^path$"]}, "pg vitest fs"),
        ({"path": "node_modules/(pg|@aws)/"}, "pg @aws/s3"),
        ({"path": "test"}, "vitest"),
        ({"path": "^fs$"}, "fs"),
        ({"dependencyTypes": ["core"]}, "fs path"),
        ({"dependencyTypes": ["npm-dev"]}, "vitest"),
        ({"dependencyTypes": ["type-only"]}, "type"),
        ({"dependencyTypes": ["aliased-subpath-import"]}, "far"),
        ({"dependencyTypesNot": ["npm", "core", "type-only", "type-import", "aliased"]}, "near dropped lazy vitest"),
        ({"dynamic": True}, "lazy"),
        ({"path": "^src", "dynamic": False}, "near far type dropped"),
        ({"preCompilationOnly": True}, "type dropped"),
    ],
)
def test_what_to_takes(to, expected):
    assert short(cruised(to, tsPreCompilationDeps="specify").targets_of("src/a.ts")) == set(expected.split())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "near far lazy pg @aws/s3 vitest fs path"),
        ({"includeOnly": "^src/(a|near)"}, "near"),
        ({"exclude": {"path": ["far", "node_modules", "^path$"], "dynamic": True}}, "near fs"),
        ({"doNotFollow": {"path": "node_modules|a[.]ts"}}, ""),
    ],
)
def test_options_narrow_every_rule(options, expected):
    assert short(cruised({}, **options).targets_of("src/a.ts")) == set(expected.split())


def test_a_builtin_is_told_from_its_subpath():
    assert cruised({"path": "^fs$"}, {"a.ts": importing("node:fs/promises")}).pairs == set()


def test_groups_are_numbered_within_each_alternative():
    files = each_importing_all("apps/a/x.ts", "apps/a/y.ts", "libs/b/x.ts")
    outcome = cruised({"pathNot": "/$1/"}, files, {"path": ["^apps/([^/]+)/", "^libs/([^/]+)/"]})
    assert outcome.targets_of("apps/a/x.ts") == {"libs/b/x.ts"}
    assert outcome.targets_of("libs/b/x.ts") == {"apps/a/x.ts", "apps/a/y.ts"}


def test_a_barrel_is_not_seen_through():
    files = {"ui/a.ts": "import { x } from '../lib'; x();", "lib/index.ts": "export * from './inner';"}
    files |= {"lib/inner.ts": "export const x = 1;", "ui/b.ts": importing("../lib/inner")}
    assert cruised({"path": "^lib/inner"}, files, {"path": "^ui"}).pairs == {("ui/b.ts", "lib/inner.ts")}


def test_the_declaration_beside_a_script_is_not_its_target():
    files = {"a.js": importing("./b.js", "./only.d.ts"), "b.js": "", "b.d.ts": "", "only.d.ts": ""}
    files["c.js"] = importing("./b.d.ts")
    outcome = cruised({"path": "[.]d[.]ts$", "dependencyTypesNot": ["type-only"]}, files, tsPreCompilationDeps=True)
    assert outcome.pairs == {("a.js", "only.d.ts"), ("c.js", "b.d.ts")}


def test_paths_start_at_the_package_of_the_config():
    files = each_importing_all("web/src/a.ts", "web/lib/b.ts", "src/a.ts", "lib/b.ts") | {"web/package.json": {}}
    rule = {"from": {"path": "^src"}, "to": {"path": "(^|/)lib/"}}
    assert translated(f"web/{NAME}", {"forbidden": [rule]}, files).pairs == {("web/src/a.ts", "web/lib/b.ts")}


def test_reachable_in_both_directions():
    files = {"a.ts": importing("./b"), "b.ts": importing("./c"), "c.ts": "", "d.ts": ""}
    assert cruised({"path": "^c", "reachable": True}, files, {"path": "^a"}).targets_of("a.ts") == {"b.ts"}
    assert cruised({"pathNot": "^a", "reachable": False}, files, {"path": "^a"}).pairs == {("d.ts", "")}


def test_each_rule_about_whole_files_is_drafted():
    def unreachable(name, source, path):
        return {"name": name, "from": {"path": source}, "to": {"path": path, "reachable": False}}

    rules = [
        unreachable("tested", "spec", "^src"),
        unreachable("indexed", "^src/([^/]+)/index", "^src/$1/"),
        {"name": "orphan", "from": {"orphan": True, "path": "^src"}, "to": {}},
    ]
    files = {
        "package.json": {"main": "src/a/index.ts"},
        "a.spec.ts": importing("./mocks/a", "./src/a/one") + "import type {} from './src/a/two';",
        "mocks/a.ts": importing("../src/a/two"),
        "src/a/index.ts": importing("./one"),
        "src/a/one.ts": "",
        "src/a/two.ts": "",
        "src/data.json": {},
    }
    options = {"exclude": "mocks", "extraExtensionsToScan": [".json"]}
    outcome = translated(NAME, {"forbidden": rules, "options": options}, files)
    found = {f"{it.entry.name} {it.entry.source}" for it in violations(files, **outcome.config)}
    assert found == {
        *(f"tested src/{name}" for name in ("a/index.ts", "a/two.ts", "data.json")),
        *("indexed src/a/two.ts", "orphan src/a/two.ts", "orphan src/data.json"),
    }


def test_cycles_are_drafted():
    files = each_importing_all("src/a.ts", "src/b.ts") | each_importing_all("test/a.ts", "test/b.ts")
    outcome = cruised({"circular": True}, files, {"pathNot": "^(test|e2e)/"}, tsPreCompilationDeps=True)
    assert outcome.pairs == {("src/a.ts", "src/b.ts"), ("src/b.ts", "src/a.ts")}
    assert outcome.untranslated == {}


CYCLES = {
    "hub.ts": importing("./eager", "./lazy", "./dropped", "./type"),
    "eager.ts": importing("./hub"),
    "lazy.ts": "import('./hub');",
    "dropped.ts": "import { T } from './hub'; let t: T;",
    "type.ts": "import type { T } from './hub';",
}


@pytest.mark.parametrize(
    ("to", "sees_types", "importers", "left_out"),
    [
        ({}, False, "eager lazy", []),
        ({}, True, "eager lazy dropped type", []),
        ({"viaOnly": {"dependencyTypesNot": ["dynamic-import"]}}, False, "eager", []),
        ({"viaOnly": {"dependencyTypesNot": ["type-only"]}}, True, "eager lazy dropped", []),
        ({"dependencyTypesNot": ["type-only"]}, True, "eager lazy dropped", []),
        ({"dependencyTypesNot": ["dynamic-import"]}, False, "eager", ["rule, for cycles through import()"]),
    ],
)
def test_a_cycle_is_made_of_the_imports_that_the_tool_sees(to, sees_types, importers, left_out):
    outcome = cruised({"circular": True} | to, CYCLES, tsPreCompilationDeps=sees_types)
    assert short(source for source, _ in outcome.pairs) == {"hub", *importers.split()}
    assert ("type.ts" in outcome.targets_of("hub.ts")) == (sees_types and "viaOnly" not in to)
    assert list(outcome.untranslated) == left_out


@pytest.mark.parametrize(
    ("source", "to"),
    [({"pathNot": "node_modules"}, {"pathNot": "node_modules"}), ({"path": "^src"}, {"path": "^src"})],
)
def test_a_cycle_may_repeat_its_paths_for_the_target(source, to):
    outcome = cruised({"circular": True} | to, each_importing_all("src/a.ts", "src/b.ts"), source)
    assert outcome.targets_of("src/a.ts") == {"src/b.ts"}
    assert ("every import of a cycle" in str(outcome.notes)) == ("path" in source)


@pytest.mark.parametrize("to", [{"circular": True}, {"reachable": True}])
def test_a_way_through_excluded_files_is_noted(to):
    assert "pass through" in str(cruised(to, exclude="^generated").notes)
    assert "pass through" not in str(cruised(to, doNotFollow="node_modules").notes)


def test_a_path_that_spells_a_package_is_listed():
    files = {"package.json": MANIFEST, "pg/a.ts": importing("vscode", "vscode-uri", "vitest")}
    outcome = cruised({"path": ["^vscode$", "^@aws/", "^pg/", "^vi"]}, files)
    assert list(outcome.untranslated) == ["rule, for vscode", "rule, for @aws/s3"]
    assert '"package:vscode"' in outcome.untranslated["rule, for vscode"]
    assert "files inside" in str(cruised({"path": "[.]js$"}).notes)


def test_packages_that_are_listed_twice_or_not_at_all():
    files = {"package.json": MANIFEST | {"peerDependencies": {"vitest": "1"}}, "a.ts": importing("ghost", "pg")}
    files["a.ts"] += importing("vitest", "node:fs", "@aws/s3")
    files["package.json"] |= {"devDependencies": {"vitest": "1", "pg": "1"}}
    for to, expected in (
        ({"dependencyTypes": ["npm-dev"]}, "vitest pg"),
        ({"dependencyTypes": ["npm-dev"], "dependencyTypesNot": ["npm"]}, "vitest"),
        ({"dependencyTypesNot": ["npm", "core"]}, "vitest ghost"),
        ({"dependencyTypesNot": ["npm-peer", "npm-no-pkg", "core"]}, "pg @aws/s3"),
        ({"moreThanOneDependencyType": True}, "vitest pg"),
    ):
        outcome = cruised(to, files)
        assert (outcome.targets_of("a.ts"), outcome.untranslated) == (set(expected.split()), {})
    assert cruised({"dependencyTypes": ["npm-no-pkg", "npm-unknown"]}, files).pairs == {("a.ts", "ghost")}


def test_allowed_refuses_all_else():
    files = each_importing_all("src/a/x.ts", "src/a/y.ts", "src/b/x.ts", "lib/x.ts", "main.ts")
    allowed = [{"from": {"path": "^src/([^/]+)/"}, "to": {"path": "^src/$1/"}}, {"from": {}, "to": {"path": "^lib/"}}]
    outcome = translated(NAME, {"allowed": allowed}, files)
    assert outcome.targets_of("src/a/x.ts") == {"src/b/x.ts", "main.ts"}
    assert outcome.targets_of("main.ts") == {"src/a/x.ts", "src/a/y.ts", "src/b/x.ts"}
    overlapping = translated(NAME, {"allowed": [*allowed, {"from": {"path": "^src/a"}, "to": {"path": "^main"}}]})
    assert "may match both" in overlapping.untranslated["not-in-allowed"]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"to": {"licenseNot": "MIT"}}, "installed packages"),
        ({"to": {"moreUnstable": True}}, '"moreUnstable"'),
        ({"to": {"circular": True, "via": "^a"}}, '"via"'),
        ({"to": {"circular": True, "path": "^a"}}, "not by a target"),
        ({"to": {"circular": True, "viaOnly": {"pathNot": "^a"}}}, "by all its files"),
        ({"to": {"circular": True}, "source": {"path": "node_modules"}}, "installed packages"),
        ({"to": {"dependencyTypes": ["npm-no-pkg"]}, "source": {"path": "node_modules"}}, "installed packages"),
        ({"to": {"path": "^node_modules/pg/"}, "exclude": "node_modules"}, '"exclude"'),
        ({"to": {"dependencyTypes": ["require"]}}, '"require"'),
        ({"to": {"path": "node_modules/pg/lib/"}}, "inside a package"),
        ({"to": {"path": "lodash[.]js$"}}, "inside an installed package"),
        ({"to": {"path": "^a(?"}}, "regular expression"),
        ({"to": {"path": 5}}, '"path" is 5'),
        ({"to": {"path": "$1"}, "source": {"path": "^(x)?src/(a)"}}, "lacks a group"),
        ({"to": {}, "source": {"orphan": False}}, "not orphans"),
        ({"to": {}, "source": {"path": "^node_modules/a"}}, "installed packages"),
        ({"to": {"preCompilationOnly": True}}, '"specify"'),
        ({"to": {}, "maxDepth": 1}, '"maxDepth"'),
        ({"to": {}, "focus": "^src"}, '"focus"'),
        ({"to": {}, "moduleSystems": ["es6"]}, '"moduleSystems"'),
    ],
)
def test_what_cannot_be_said_is_left_out(arguments, reason):
    outcome = cruised(**arguments)
    assert outcome.config == {"version": 1}
    assert reason in outcome.untranslated["rule"]


def test_extends_merges_by_name():
    base = {"forbidden": [{"name": name, "from": {}, "to": {"path": f"^{name}"}} for name in "abc"]}
    own = {
        "extends": "./rules/base",
        "forbidden": [{"name": "a", "severity": "ignore"}, {"name": "b", "severity": "error"}],
    }
    files = each_importing_all("a.ts", "b.ts", "c.ts", "x.ts") | {
        "rules/base.json": base | {"options": {"exclude": "^c"}}
    }
    outcome = translated(NAME, own, files)
    assert outcome.targets_of("x.ts") == {"b.ts"}
    assert [(rule["name"], rule.get("mode")) for rule in outcome.config["forbid"]] == [("b", None), ("c", "warn")]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"extends": f"./{NAME}"}, "extends itself"),
        ({"extends": "./gone"}, "no such file"),
        ({"forbidden": {}}, "a list"),
    ],
)
def test_a_broken_config_is_an_error(document, message):
    with pytest.raises(UserError, match=message):
        translated(NAME, document)


@needs_node
def test_a_script_is_evaluated_and_may_extend_a_package():
    script = "console.log('noise'); export default { extends: ['preset', 'absent'], forbidden: [] };"
    preset = "module.exports = { forbidden: [{ name: 'no-' + 'b', from: {}, to: { path: '^b' } }] };"
    files = {"node_modules/preset/index.js": preset, "a.ts": importing("./b"), "b.ts": ""}
    outcome = translated(".dependency-cruiser.mjs", script, files)
    assert outcome.pairs == {("a.ts", "b.ts")}
    assert list(outcome.untranslated) == ["extends absent"]


@needs_node
def test_a_script_that_throws_is_an_error():
    with pytest.raises(UserError, match="in Node, Error: no luck"):
        translated(".dependency-cruiser.cjs", "throw new Error('no luck');")
