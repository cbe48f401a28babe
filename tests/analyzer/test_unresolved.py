"""`code-kit imports --unresolved`, and the `importAliases` entry that it suggests."""


def test_each_import_comes_with_its_reason(repo):
    files = {
        "package.json": {"workspaces": ["lib"]},
        "lib/package.json": {"name": "lib", "exports": {}},
        "tsconfig.json": {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}},
        "src/a.ts": "import './b';\nimport '@/c';\nimport 'lib';\nimport 'react';\nimport(name);",
    }
    found = repo.write(files).json("imports", "--unresolved")
    assert [(item["reason"], item["wouldBe"]) for item in found["imports"]] == [
        ("no such file", "src/b.ts"),
        ("no such file behind the alias", "src/c.ts"),
        ("lib exports no source file for it", "lib/package.json"),
    ]
    assert len(found["computed"]) == 1


def test_the_suggested_aliases_resolve_the_imports(repo):
    files = {
        "web/src/main.js": "import '@/ui/button';\nimport '@/store';\nimport '~config?raw';\nimport '@/gone';",
        **dict.fromkeys(["web/src/ui/button.vue", "web/src/store/index.js", "api/store.js", "web/config.js"], ""),
    }
    assert '"importAliases": {"@": "web/src"}' in repo.write(files).run("imports", "--unresolved").stdout
    suggested = [item["importAliases"] for item in repo.json("imports", "--unresolved")["imports"]]
    aliases = {alias: path for entry in suggested for alias, path in entry.items()}
    assert aliases == {"@": "web/src", "~config": "web/config.js"}
    left = repo.configure(importAliases=aliases).json("imports", "--unresolved")["imports"]
    assert [item["wouldBe"] for item in left] == ["web/src/gone.js"]


def test_an_alias_that_fits_no_file_gets_a_placeholder(repo):
    (item,) = repo.write({"a.js": "import '~/nothing'"}).json("imports", "--unresolved")["imports"]
    assert item["importAliases"] == {"~": "path/to/its/folder"}
