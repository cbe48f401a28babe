import random
import subprocess
import sys
from collections import Counter

import pytest
from odd_names import ODD_NAMES, SHOWN_NAMES, with_odd_names
from support import LAYERS, Repo


def edges(repo, *arguments, **options):
    found = repo.json("graph", *arguments, **options)["edges"]
    return {(edge["from"], edge["to"]): (edge["imports"], edge["violations"]) for edge in found}


def nodes(repo, *arguments, **options):
    return {node["id"]: node["files"] for node in repo.json("graph", *arguments, **options)["nodes"]}


def changes(repo, *arguments):
    return [(edge["change"], edge["from"], edge["to"]) for edge in repo.json("graph", *arguments)["edges"]]


@pytest.fixture
def workspace(repo):
    return repo.write(
        {
            "package.json": {"workspaces": ["packages/*"]},
            "build.js": "require('./packages/app/src/main');",
            "packages/app/package.json": {"name": "@shop/app"},
            "packages/app/src/main.ts": "import '@shop/lib';\nimport './view';\nimport 'react';\nimport './gone';",
            "packages/app/src/view.ts": "import type { A } from '@shop/lib';\nimport '../../../assets/site.css';",
            "packages/app/test/main.test.ts": "import '../src/main';\nimport '../../nameless/index';",
            "packages/lib/package.json": {"name": "@shop/lib", "main": "index.ts"},
            "packages/lib/index.ts": "",
            "packages/nameless/package.json": {},
            "packages/nameless/index.ts": "",
            "assets/site.css": "",
        }
    )


def test_rolls_up_by_folder_at_depth_two_without_a_config(workspace):
    assert workspace.json("graph") == {
        "nodes": [
            {"id": ".", "files": 1},
            {"id": "assets", "files": 0},
            {"id": "packages/app", "files": 3},
            {"id": "packages/lib", "files": 1},
            {"id": "packages/nameless", "files": 1},
        ],
        "edges": [
            {"from": ".", "to": "packages/app", "imports": 1, "violations": 0},
            {"from": "packages/app", "to": "assets", "imports": 1, "violations": 0},
            {"from": "packages/app", "to": "packages/lib", "imports": 2, "violations": 0},
            {"from": "packages/app", "to": "packages/nameless", "imports": 1, "violations": 0},
        ],
    }
    assert workspace.run("graph", "--format", "json").stdout == workspace.run("graph", "--json").stdout


def test_a_package_without_a_name_goes_by_its_folder(workspace):
    assert nodes(workspace, "--by", "package") == {".": 1, "@shop/app": 3, "@shop/lib": 1, "packages/nameless": 1}


def test_without_any_package_a_file_goes_by_its_folder(layered):
    assert nodes(layered, "--by", "package") == nodes(layered)


def test_paths_are_relative_to_a_root_below_the_top(repo):
    repo.write({"web/.claude/code-kit.json": {"version": 1}, "web/package.json": {"name": "web"}})
    repo.write({"web/src/a.ts": "import '../../lib/b';", "lib/b.ts": "", "lib/package.json": {"name": "lib"}})
    assert edges(repo, cwd="web") == {("src", "../lib"): (1, 0)}
    assert edges(repo, "--by", "package", cwd="web") == {("web", "lib"): (1, 0)}


def test_agrees_with_counting_imports_one_by_one(repo):
    chance = random.Random(7)
    paths = ["/".join([*chance.choices("abc", k=chance.randrange(4)), f"f{number}.ts"]) for number in range(60)]
    pairs = [(chance.choice(paths), chance.choice(paths)) for _ in range(300)]
    up = {path: "../" * path.count("/") or "./" for path in paths}
    repo.write({path: "".join(f"import '{up[path]}{to}';\n" for at, to in pairs if at == path) for path in paths})
    for depth in (1, 2, 3):
        folder = {path: "/".join(path.split("/")[:-1][:depth]) or "." for path in paths}
        counts = Counter((folder[at], folder[to]) for at, to in pairs if folder[at] != folder[to])
        assert edges(repo, "--depth", depth) == {ends: (count, 0) for ends, count in counts.items()}
        assert nodes(repo, "--depth", depth) == Counter(folder.values())


def test_every_violation_is_on_an_edge_or_a_node(layered):
    layered.configure(layers=[LAYERS[0] | {"denyPackages": ["pg"]}, *LAYERS[1:]]).write(
        {
            "src/domain/bad.ts": "import '../db/client';\nimport '../db/client';\nimport 'pg';\nimport '../ui/gone';",
            "src/ui/sly.ts": "import { client } from '../../barrel';",
            "barrel.ts": "export { client } from './src/db/client';",
        }
    )
    assert len(layered.violations()) == 4
    assert edges(layered, "--by", "layer") == {
        ("(no layer)", "db"): (1, 0),
        ("db", "domain"): (1, 0),
        ("domain", "db"): (2, 1),
        ("domain", "ui"): (1, 1),
        ("ui", "(no layer)"): (1, 1),
        ("ui", "domain"): (1, 0),
    }
    assert {"id": "src", "files": 5, "violations": 3} in layered.json("graph", "--depth", 1)["nodes"]
    assert layered.run("graph", "--exclude", "ui").stdout.endswith(", 2 violations.\n")


def test_text_lists_what_each_node_imports(layered):
    layered.write({"src/ui/bad.ts": "import '../db/client';\nimport '../domain/order';"})
    assert layered.run("graph").stdout.splitlines() == [
        "src/db  (1 file)",
        "  -> src/domain  1 import",
        "src/domain  (1 file)",
        "src/ui  (2 files)",
        "  -> src/domain  2 imports",
        "  -> src/db      1 import, 1 violation",
        "3 folders, 3 dependencies, 1 violation.",
    ]


@pytest.mark.parametrize("focus", ["packages/lib", "packages/lib/index.ts", "@shop/lib", "**/lib/*.ts"])
def test_focus_keeps_the_imports_that_touch_it(workspace, focus):
    assert edges(workspace, "--focus", focus) == {("packages/app", "packages/lib"): (2, 0)}
    assert nodes(workspace, "--focus", focus) == {"packages/app": 3, "packages/lib": 1}


def test_paths_start_at_the_current_folder_and_globs_at_the_root(workspace):
    arguments = ["--focus", "../app", "--exclude", "**/*.test.ts", "--exclude", "*.js", "--exclude", "**/*.none"]
    assert nodes(workspace, *arguments, cwd="packages/lib") == {"assets": 0, "packages/app": 2, "packages/lib": 1}


def test_at_reads_a_commit(layered):
    layered.write({"src/db/client.ts": None})
    assert ("src/db", "src/domain") not in edges(layered)
    assert ("src/db", "src/domain") in edges(layered, "--at", "HEAD")


def test_since_compares_with_the_merge_base(layered):
    base = layered.git("rev-parse", "HEAD")
    layered.write({"src/later/a.ts": "import '../ui/page';"}).commit().git("switch", "-qc", "topic", base)
    layered.write({"src/ui/page.ts": "import '../db/client';", "src/db/more.ts": "import '../domain/order';"}).commit()
    layered.write({"tools/new.ts": "import '../src/ui/page';"})
    committed = [("added", "src/ui", "src/db"), ("removed", "src/ui", "src/domain")]
    assert changes(layered, "--since", "main") == [*committed, ("added", "tools", "src/ui")]
    assert changes(layered, "--since", "main", "--at", "topic") == committed
    assert changes(layered, "--since", "topic", "--at", "main") == [("added", "src/later", "src/ui")]
    assert layered.json("graph", "--since", "main")["base"] == base
    assert layered.run("graph", "--since", "main", "--exclude", "tools").stdout.splitlines() == [
        "+ src/ui -> src/db  1 import, 1 violation",
        "- src/ui -> src/domain  1 import",
        f"1 dependency between folders added and 1 removed since {base[:10]}.",
    ]


def test_since_can_focus_on_what_the_branch_deleted(layered):
    layered.write({"src/db/client.ts": None})
    assert changes(layered, "--since", "main", "--focus", "src/db") == [("removed", "src/db", "src/domain")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--focus", "src/domian"], 'Did you mean "src/domain"?'),
        (["--exclude", "domian"], 'Did you mean "domain"?'),
        (["--focus", "**/*.vue"], "No file matches"),
        (["--focus", "{a,b}" * 11], "alternatives"),
        (["--focus", ""], "is empty"),
        (["--depth", "0"], "--depth"),
        (["--depth", "1", "--by", "file"], "does not go with"),
        (["--json", "--format", "dot"], "does not go with"),
        (["--since", "nowhere"], "git fetch"),
        (["--at", "nowhere"], "no commit called"),
    ],
)
def test_bad_input_is_explained(layered, arguments, message):
    done = layered.run("graph", *arguments, code=2)
    assert message in done.stderr
    assert not done.stdout


def test_by_layer_needs_layers(repo):
    assert "code-kit init" in repo.run("graph", "--by", "layer", code=2).stderr
    assert '"layers"' in repo.configure().run("graph", "--by", "layer", code=2).stderr


def test_works_in_an_empty_folder_outside_git(tmp_path):
    folder = Repo(tmp_path / "plain", git=False)
    assert folder.json("graph") == {"nodes": [], "edges": []}
    assert "git repository" in folder.run("graph", "--since", "main", code=2).stderr


def test_names_stay_text(repo):
    assert list(nodes(with_odd_names(repo), "--by", "file")) == [*ODD_NAMES, "main.ts"]
    lines = repo.run("graph", "--by", "file").stdout.splitlines()
    assert {name.replace("##[", "##\\x5b") for name in SHOWN_NAMES} <= set(lines)


@pytest.mark.parametrize("output", ["text", "json"])
def test_listing_does_not_load_networkx(layered, output):
    command = [sys.executable, "-X", "importtime", "-m", "code_kit", "graph", "--format", output]
    loaded = subprocess.run(command, cwd=layered.root, capture_output=True, text=True, check=True).stderr
    assert "code_kit.index.queries.rollup" in loaded
    assert "networkx" not in loaded
