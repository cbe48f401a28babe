"""After any move the graph is the same but for the names, and moving back restores it."""

import random
from posixpath import dirname, relpath, splitext

import pytest
from rewriting_support import edges, move
from support import Repo

from code_kit.rules.rewriting.relocation import Relocation

FOLDERS = ["app/src", "app/src/a", "app/src/a/b", "app/src/b c", "app/tools", "lib/src", "lib/src/a"]
NAMES = ["a.ts", "a.tsx", "b.ts", "index.ts", "c.js", "d.e.ts", "f.vue", "g.mts", "h.json"]
FORMS = [
    *("import {{ x }} from '{}';", 'export * from "{}"', "import type {{ T }} from '{}';", "require('{}');"),
    *("import(`{}`);", "vi.mock('{}');", "/* é */ import '{}';"),
]
SETTINGS = {
    "package.json": {"workspaces": ["app", "lib"]},
    "app/package.json": {"name": "app", "dependencies": {"lib": "*"}, "imports": {"#tools/*": "./tools/*"}},
    "app/tsconfig.json": {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}},
    "lib/package.json": {"name": "lib", "exports": {"./*": "./src/*"}},
}


def specifier(chance, source, target):
    stem = splitext(target)[0]
    path = chance.choice([target, stem, stem + ".js", stem.removesuffix("/index")])
    ways = [f"./{relpath(path, dirname(source))}".replace("./../", "../", 1)]
    for folder, prefix in (("app/src/", "@/"), ("app/tools/", "#tools/"), ("lib/src/", "lib/")):
        if source.startswith("app/") and path.startswith(folder):
            ways.append(prefix + path.removeprefix(folder))
    return chance.choice(ways)


def content(chance, path, paths):
    lines = [chance.choice(FORMS).format(specifier(chance, path, target)) for target in chance.sample(paths, 4)]
    lines = ["<script lang='ts'>", *lines, "</script>"] if path.endswith(".vue") else lines
    return "{}" if path.endswith(".json") else chance.choice(["", "\ufeff"]) + chance.choice(["\n", "\r\n"]).join(lines)


@pytest.mark.parametrize("seed", range(12))
def test_a_move_keeps_the_graph(tmp_path, seed):
    chance = random.Random(seed)
    places = [f"{folder}/{name}" for folder in FOLDERS for name in NAMES]
    paths = chance.sample(places, 20)
    repo = Repo(tmp_path.resolve(), git=False).write(SETTINGS | {path: content(chance, path, paths) for path in paths})
    for _ in range(3):
        old = chance.choice(paths)
        free = [path for path in places if path not in paths and splitext(path)[1] == splitext(old)[1]]
        new = chance.choice(free)
        if old.count("/") > 2 and chance.random() < 0.5:
            old, new = dirname(old), chance.choice(["app/src/new", "app/tools/a", "lib/src/new/a"])
        before, relocate = edges(repo), Relocation({old: new})
        plan = move(repo, old, new)
        # Only the manifest can mend an import by a package's name of a file that it no longer exports.
        assert not [note for note in plan.left if note.kind == "import"]
        after = edges(repo)
        expected = [(relocate(source), line, kind, relocate(target)) for source, line, kind, target in before]
        # An import that led nowhere may come to lead to the moved file.
        places_before = {edge[:2] for edge in expected}
        assert [edge for edge in after if edge[:2] in places_before] == sorted(expected)
        move(repo, new, old)
        assert [edge for edge in edges(repo) if edge[:2] in {it[:2] for it in before}] == before
