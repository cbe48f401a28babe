"""What the index relies on: a target depends on nothing but the keys probed for it and the settings files."""

import pytest
from analyzer.memory import CASES, Memory

from code_kit.analyzer.extraction.extract import extract
from code_kit.analyzer.languages import dialect_of
from code_kit.analyzer.resolution.finder import change_keys, is_settings
from code_kit.analyzer.resolution.resolver import Resolver

MORE_CASES = [
    {
        "name": "variants-and-near-misses",
        "files": {
            "package.json": {"dependencies": {"react-native": "1"}, "browser": {"./x.mjs": "./web.js"}},
            "vite.config.js": "export default {resolve: {alias: {data: './db'}}}",
            "a.ts": "import './x';import './menu'; import './card'; import 'data/rows'; import './db'; import './ui/b'",
            **dict.fromkeys(["x.mjs", "x.d.ts", "web.js", "menu.ios.js", "menu.web.js", "Card.ts", "db/rows.ts"], ""),
            "UI/b/index.ts": "",
        },
        "expect": ["a.ts"],
    },
    {
        "name": "extends-a-linked-folder",
        "files": {
            "package.json": {"dependencies": {"configs": "link:./configs", "plain": "file:./plain"}},
            "tsconfig.json": {"extends": "configs/base.json"},
            "configs/base.json": {"compilerOptions": {"baseUrl": "../src"}},
            "src/a.ts": "import 'b'; import 'plain'",
            "src/b.ts": "",
            "plain/index.js": "",
        },
        "expect": ["src/a.ts"],
    },
    {
        "name": "extends-in-a-circle",
        "files": {
            "a/tsconfig.json": {"extends": "../b/tsconfig.json", "compilerOptions": {"paths": {"~": ["./y"]}}},
            "b/tsconfig.json": {"extends": "../a/tsconfig.json", "compilerOptions": {"baseUrl": "."}},
            "a/x.ts": "import 'y'",
            "b/x.ts": "import '~'",
            "b/y.ts": "",
        },
        "expect": ["a/x.ts", "b/x.ts"],
    },
    {
        "name": "framework-config",
        "files": {"package.json": {}, "nuxt.config.ts": "", "a.ts": "import '~/x/b'", "app/x/b.ts": ""},
        "expect": ["a.ts"],
    },
]


def resolve_all(files, links, imports):
    """Each import's target and probed keys, and the settings consulted."""
    resolver = Resolver(Memory(files, links), {})
    results = {}
    for source, specifier, kind in imports:
        importer = resolver.importer(source)
        probed = resolver.finder.probed = set()
        results[source, specifier, kind] = (resolver.resolve(importer, specifier, kind), probed)
    return results, resolver.finder.consulted


@pytest.mark.parametrize("case", CASES + MORE_CASES, ids=lambda case: case["name"])
def test_probes_cover_every_change_in_any_order(case):
    files, links = case["files"], case.get("symlinks")
    imports = [
        (source, *item[1:3])
        for source in case["expect"]
        for item in extract(files[source].encode(), dialect_of(source)).imports
    ]
    before, consulted = resolve_all(files, links, imports)
    for item in imports:
        assert resolve_all(files, links, [item])[0][item] == before[item]
    for path in (path for path in files if not is_settings(path)):
        after, consulted_after = resolve_all({name: files[name] for name in files if name != path}, links, imports)
        for item in (item for item in imports if before[item][0] != after[item][0]):
            assert path in consulted or change_keys(path) & before[item][1], "deleting it goes unnoticed"
            assert path in consulted_after or change_keys(path) & after[item][1], "adding it goes unnoticed"
