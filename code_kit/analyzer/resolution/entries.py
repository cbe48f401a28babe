"""Finds the source file behind a package's name, a subpath of it, or a folder that holds a package.json."""

from collections.abc import Iterable

from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.packages import Package
from code_kit.analyzer.resolution.subpaths import mapped
from code_kit.analyzer.resolution.unbuilt import Unbuilt
from code_kit.documents import field
from code_kit.paths import join

_MAIN_FIELDS = ("types", "typings", "main", "module", "svelte", "browser", "react-native")


class Entries:
    def __init__(self, finder: Finder, unbuilt: Unbuilt) -> None:
        self._finder = finder
        self._unbuilt = unbuilt

    def through_exports(self, package: Package, subpath: str, conditions: frozenset[str]) -> str | None:
        outputs = package.outputs("exports", "." + subpath, conditions)
        return self._entry(package, subpath, outputs) if outputs else None

    def without_exports(self, package: Package, subpath: str) -> str | None:
        """The lookup that Node had before `exports`. It guesses only where there are no `exports` to try next."""
        subpath = subpath.rstrip("/")
        outputs = self._versioned(package, subpath[1:]) if subpath else self._main(package)
        return self.first_source(package, outputs) if package.has_exports else self._entry(package, subpath, outputs)

    def of_folder(self, package: Package) -> str | None:
        return self.first_source(package, self._main(package))

    def first_source(self, package: Package, outputs: Iterable[str]) -> str | None:
        """The first of the outputs that is a file, else the source of the first that can be traced."""
        paths = [join(package.folder, output) for output in dict.fromkeys(outputs)]
        for find in (self._file, self._unbuilt.compiled_from, self._unbuilt.bundled_from):
            for path in paths:
                if found := find(package, path):
                    return found
        return None

    def _entry(self, package: Package, subpath: str, outputs: list[str]) -> str | None:
        source = "" if subpath else field(package.manifest, "source", str)
        found = self.first_source(package, [*outputs, source] if source else outputs)
        # A missing file in the source folder is a broken import, not unbuilt output.
        if found or join("", outputs[0]).startswith("src/"):
            return found
        return self._unbuilt.conventional_entry(package, subpath)

    def _file(self, package: Package, path: str) -> str | None:
        if path == package.folder:
            return self._finder.index(path)
        # A script comes before the declarations beside it.
        for declaration, script in ((".d.ts", ".js"), (".d.mts", ".mjs"), (".d.cts", ".cjs")):
            if path.endswith(declaration):
                path = path.removesuffix(declaration) + script
        if found := self._finder.file(path):
            return found
        main = field(self._finder.settings(join(path, "package.json")), "main", str)
        return (main and self._finder.module(join(path, main))) or self._finder.module(path)

    def _main(self, package: Package) -> list[str]:
        fields = (field(package.manifest, key, str) for key in _MAIN_FIELDS)
        return [*filter(None, fields), "."]

    def _versioned(self, package: Package, subpath: str) -> list[str]:
        newest = next(iter(field(package.manifest, "typesVersions", dict).values()), None)
        return [*(mapped(newest, subpath, bool) if isinstance(newest, dict) else []), subpath]
