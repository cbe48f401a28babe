"""Maps build output, which a fresh clone lacks, back to the source that would produce it."""

import re
from collections.abc import Iterator

from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.packages import Package
from code_kit.analyzer.resolution.tsconfig import TsConfig, TsConfigs
from code_kit.globs import split_glob
from code_kit.paths import below, join, parent

_OUTPUT_FOLDER = (
    r"(?:\.?(?:dist|build|out|output|lib|libs|types|typings|dts|bundles?|compiled|es|esm|cjs|mjs|umd|commonjs|module"
    r"|modern|legacy|node|browser|dev|development|prod|production|f?esm?\d+|esnext)(?:[-_.].+)?)"
)
_OUTPUT_EXTENSION = (
    r"(?:\.(?:esm?|esm-\w+|cjs|mjs|umd|min|modern|module|dev|prod|development|production))*(?:\.d\.[cm]?ts|\.[cm]?js)$"
)
_SOURCE_FOLDERS = ("src", "source", "src/lib", "lib", "")
_ENTRIES = ("index", "main", "public-api", "public_api")


class Unbuilt:
    def __init__(self, finder: Finder, tsconfigs: TsConfigs) -> None:
        self._finder = finder
        self._tsconfigs = tsconfigs
        self._layouts: dict[str, list[tuple[str, str]]] = {}

    def compiled_from(self, package: Package, output: str) -> str | None:
        """The source of a path below the `outDir` of one of the package's tsconfigs."""
        if package.folder not in self._layouts:
            configs = self._tsconfigs.building(package.folder)
            layouts = {(out, root): None for config in configs for out in config.out_dirs for root in _roots(config)}
            self._layouts[package.folder] = sorted(layouts, key=lambda layout: -len(layout[0]))
        for out_dir, root_dir in self._layouts[package.folder]:
            rest = "" if output == out_dir else below(output, out_dir)
            if rest is not None and (found := self._source(root_dir, re.sub(r"\.d\.([cm]?)ts$", r".\1js", rest))):
                return found
        return None

    def bundled_from(self, package: Package, output: str) -> str | None:
        """The source that has the path of the output, less folders such as `dist/esm` and endings such as `.min.js`."""
        rest = below(output, package.folder) or ""
        rest = re.sub(_OUTPUT_EXTENSION, "", rest)
        while re.fullmatch(_OUTPUT_FOLDER, rest.partition("/")[0]):
            rest = rest.partition("/")[2]
            if found := self._in_source_folders(package, rest):
                return found
        return None

    def conventional_entry(self, package: Package, subpath: str) -> str | None:
        """The source of a subpath such as `/cli`, or of the package itself, where nothing says how it is built."""
        if subpath:
            return self._in_source_folders(package, re.sub(_OUTPUT_EXTENSION, "", subpath[1:]))
        names = (*_ENTRIES, package.name.rpartition("/")[2])
        return next(filter(None, (self._in_source_folders(package, name) for name in names)), None)

    def _in_source_folders(self, package: Package, rest: str) -> str | None:
        return next(
            filter(None, (self._source(join(package.folder, folder), rest) for folder in _SOURCE_FOLDERS)), None
        )

    def _source(self, folder: str, rest: str) -> str | None:
        return self._finder.module(join(folder, rest)) if rest else self._finder.index(folder)


def _roots(config: TsConfig) -> Iterator[str]:
    """Where the compiler's `rootDir` may be. Unless set, it is the common folder of the files that it compiles."""
    if config.root_dir is not None:
        yield config.root_dir
        return
    for pattern in config.include + config.files:
        folder, wild = split_glob(pattern)
        folder = folder.rstrip("/")
        yield parent(folder) if not wild and folder.endswith((".ts", ".tsx", ".js")) else folder
    yield join(config.folder, "src")
    yield config.folder
