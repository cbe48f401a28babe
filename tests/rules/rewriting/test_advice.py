import pytest
from rewriting_support import ask
from rule_support import layer

from code_kit.rules.baseline.file import NO_BASELINE
from code_kit.rules.checks.edit import precheck
from code_kit.rules.checks.proposal import Change
from code_kit.rules.checks.tree import report_on, with_advice

LAYERS = [
    layer("ui", mayImport=["services", "shared"]),
    layer("services", mayImport=["db", "shared"]),
    layer("db", mayImport=["shared"]),
    layer("shared"),
    layer("tests", mayImport=["ui", "db"]),
]
FILES = {
    "db/index.ts": "export * from '../shared/money';\nexport * from './row';",
    "db/row.ts": "import './pool';\nexport class Row {}\nexport const find = 1;",
    "db/pool.ts": "export const size = 1;",
    "services/index.ts": "export { find as findRow } from '../db';",
    "shared/money.ts": "export const money = 1;",
}
GENERAL = "Move this code to a layer that may import db (services), or pass the dependency in."
BARREL = {"ui/index.ts": "export * from './page';\nexport * from './b';", "ui/b.ts": "export const b = 1;"}


@pytest.fixture(params=["of a tree", "of an edit"])
def advice(request, repo):
    """The advice on the first violation of ui/page.ts."""

    def of_tree(workspace, tree, config):
        graph = workspace.graph(config.graph_options, tree)
        return with_advice(report_on(graph, config, NO_BASELINE), workspace, graph, config).violations

    def find(text, files=FILES, **rules):
        repo.configure(**rules or {"layers": LAYERS}).write(files)
        if request.param == "of a tree":
            return ask(repo.write({"ui/page.ts": text}), of_tree)[0].advice
        changes = {"ui/page.ts": Change(None, text.encode())}
        return ask(repo, lambda workspace, _, config: precheck(workspace, config, changes)).violations[0].advice

    return find


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import { money } from '../db';", "Import money from ../shared/money, which is allowed."),
        ("import { find } from '../db/row';", "Import findRow as find from ../services, which is allowed."),
        (
            "import { Row } from '../db'; let a: Row;",
            "Only a type is used: move it to shared, which both ui and db may import.",
        ),
        (
            "import { size } from '../db/pool';",
            f"{GENERAL} Or move db/pool.ts to shared, which both ui and db may import.",
        ),
        ("import { Row } from '../db'; new Row();", GENERAL),
    ],
)
def test_between_layers(advice, text, expected):
    assert advice(text) == expected


def test_a_type_that_is_allowed(advice):
    layers = [LAYERS[0] | {"mayImportTypes": ["db"]}, *LAYERS[1:]]
    assert (
        advice("import { Row } from '../db'; let a: Row;", layers=layers) == "Only a type is used: write `import type`."
    )


def test_the_public_file_of_a_module(advice):
    files = {"m/a/index.ts": "export * from './x';", "m/a/x.ts": "export const x = 1;"}
    found = advice("import { x } from '../m/a/x';", files, modules=[{"paths": ["m/*"], "public": ["index.ts"]}])
    assert found == "Import x from ../m/a, which is allowed."


def test_a_detour_that_would_close_a_cycle_is_not_offered(advice):
    files = FILES | {"services/index.ts": "import '../ui/page';\n" + FILES["services/index.ts"]}
    layers = [LAYERS[0], layer("services", mayImport=["db", "ui"]), *LAYERS[2:]]
    assert advice("import { find } from '../db/row';", files, layers=layers, cycles={}) == GENERAL


def test_a_cycle_through_a_barrel(advice):
    found = advice("import { b } from '.'; b();", BARREL, cycles={})
    assert found.startswith("ui/page.ts:1 goes through a barrel: import b from ./b instead.")


def test_a_cycle_through_a_type_that_the_compiler_keeps(advice):
    files = BARREL | {"tsconfig.json": {"compilerOptions": {"verbatimModuleSyntax": True}}}
    assert (
        advice("import { type b } from '.';", files, cycles={})
        == "Only a type is used at ui/page.ts:1: write `import type`."
    )


@pytest.mark.parametrize(
    ("text", "loads", "expected"),
    [
        ("import { T } from './b'; let t: T;", ["eager", "never"], "load one side with `import()`."),
        ("import('./b');", ["eager", "lazy"], "load one side with `import type`."),
        ("import type { T } from './b';", ["eager", "lazy", "never"], "or pass it in."),
    ],
)
def test_no_way_out_is_advised_that_the_rule_counts(advice, text, loads, expected):
    files = {"ui/b.ts": "import './page'; export type T = 1;"}
    found = advice(text, files, cycles={"loads": loads})
    assert found.endswith(expected) and found.startswith("Move what both sides need")


@pytest.mark.parametrize(
    ("name", "expected"), [("own", "Move what"), ("size", "Move what"), ("money", "import money from ../shared/money")]
)
def test_between_folders_only_a_barrel_that_leads_elsewhere_is_a_detour(advice, name, expected):
    files = FILES | {
        "db/all.ts": "export * from './pool';\nexport { money } from '../shared/money';\nexport const own = 1;"
    }
    files |= {"db/view.ts": "import '../ui/b';", "ui/b.ts": ""}
    assert expected in advice(f"import {{ {name} }} from '../db/all'; {name}();", files, cycles={"by": "folder"})


def test_the_hook_does_not_read_a_large_barrel(repo):
    files = {f"db/f{number}.ts": f"export const f{number} = 1;" for number in range(60)}
    barrel = FILES["db/index.ts"] + "".join(f"export * from './f{number}';" for number in range(60))
    repo.configure(layers=LAYERS).write(FILES | files | {"db/index.ts": barrel})
    changes = {"ui/page.ts": Change(None, b"import { money } from '../db';")}
    assert ask(repo, lambda workspace, _, config: precheck(workspace, config, changes)).violations[0].advice == GENERAL
