"""The packages and files of a generated monorepo, and its settings files."""

import json
from itertools import count, cycle, islice
from random import Random
from typing import NamedTuple

from benchmarks.generator.bodies import WORDS

MAY_IMPORT = {
    "shared": [],
    "domain": ["shared"],
    "data": ["shared", "domain"],
    "services": ["shared", "domain", "data"],
    "ui": ["shared", "domain"],
    "apps": ["shared", "domain", "services", "ui"],
}
OUTSIDE_PACKAGES = ("zod", "lodash", "date-fns", "rxjs", "react")

_FILES_PER_PACKAGE = 125
_FILES_PER_FOLDER = 12


class Module(NamedTuple):
    """A source file other than a barrel. It exports the value `symbol` and the type `symbol` + "Shape"."""

    root: str
    subpath: str
    """Below `src`, without the extension."""
    extension: str
    symbol: str

    @property
    def path(self) -> str:
        return f"{self.root}/src/{self.subpath}{self.extension}"


class Package(NamedTuple):
    name: str
    layer: str
    root: str
    folders: dict[str, list[Module]]
    modules: list[Module]
    dependencies: list[Package]

    @property
    def entry(self) -> str:
        return f"{self.root}/src/index.ts"


def lay_out(random: Random, size: int) -> list[Package]:
    """Packages that hold exactly `size` source files, barrels included. Each depends only on earlier ones."""
    total = max(len(MAY_IMPORT), size // _FILES_PER_PACKAGE)
    layers = sorted(islice(cycle(MAY_IMPORT), total), key=list(MAY_IMPORT).index)
    serials = count()
    packages: list[Package] = []
    for number, layer in enumerate(layers):
        files = size // total + (number < size % total)
        name = f"{random.choice(WORDS)}-{number}"
        root = f"packages/{layer}/{name}"
        folders: dict[str, list[Module]] = {
            f"{word}s": [] for word in random.sample(WORDS, max(1, files // _FILES_PER_FOLDER))
        }
        for folder in islice(cycle(folders), files - len(folders) - 1):
            word, serial = random.choice(WORDS), next(serials)
            extension = ".tsx" if layer in ("ui", "apps") and random.random() < 0.6 else ".ts"
            folders[folder].append(Module(root, f"{folder}/{word}-{serial}", extension, f"{word}{serial}"))
        allowed = [package for package in packages if package.layer in (layer, *MAY_IMPORT[layer])]
        modules = [module for members in folders.values() for module in members]
        dependencies = random.sample(allowed, min(len(allowed), 6))
        packages.append(Package(f"@acme/{name}", layer, root, folders, modules, dependencies))
    return packages


def settings_files(packages: list[Package]) -> dict[str, str]:
    """Entry points name `dist`, which is not built, as in a fresh clone."""
    layers = [{"name": name, "paths": [f"packages/{name}/**"], "mayImport": may} for name, may in MAY_IMPORT.items()]
    options = {"strict": True, "module": "esnext", "moduleResolution": "bundler", "jsx": "react-jsx"}
    documents: dict[str, object] = {
        ".claude/code-kit.json": {"version": 1, "layers": layers},
        "package.json": {"name": "acme", "private": True, "workspaces": ["packages/*/*"]},
        "tsconfig.base.json": {"compilerOptions": options},
    }
    for package in packages:
        documents[f"{package.root}/package.json"] = {
            "name": package.name,
            "version": "1.0.0",
            "main": "dist/index.js",
            "types": "dist/index.d.ts",
            "dependencies": {other.name: "workspace:*" for other in package.dependencies}
            | dict.fromkeys(OUTSIDE_PACKAGES, "*"),
        }
        documents[f"{package.root}/tsconfig.json"] = {
            "extends": "../../../tsconfig.base.json",
            "compilerOptions": {"rootDir": "src", "outDir": "dist", "paths": {"@/*": ["./src/*"]}},
            "include": ["src"],
        }
    files = {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}
    return files | {".gitignore": "node_modules/\ndist/\n"}
