"""Finds the source file behind a package's name, a subpath of it, or a folder that holds a package.json."""

from collections.abc import Callable, Iterable

from code_kit.analyzer.documents import field
from code_kit.analyzer.paths import join
from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.packages import Package
from code_kit.analyzer.resolution.subpaths import exported, mapped
from code_kit.analyzer.resolution.unbuilt import Unbuilt

# The compiler skips these, but a package that offers nothing else is still loaded by them.
_BUNDLER_CONDITIONS = frozenset({"node", "module", "browser", "svelte", "astro", "solid", "style", "sass"})


class Entries:
    def __init__(self, finder: Finder, unbuilt: Unbuilt) -> None:
        self._finder = finder
        self._unbuilt = unbuilt

    def through_exports(self, package: Package, subpath: str, conditions: frozenset[str]) -> str | None:
        def targets(accepts: Callable[[str], bool]) -> list[str]:
            return exported(package.manifest["exports"], "." + subpath, accepts)

        outputs = targets(conditions.__contains__) or targets((conditions | _BUNDLER_CONDITIONS).__contains__)
        if not outputs:
            return None
        sources = targets(
            lambda condition: condition in conditions or "source" in condition or condition == "development"
        )
        return self.first_source(package, outputs + sources) or self._conventional(package, subpath, outputs)

    def without_exports(self, package: Package, subpath: str, *, guess: bool) -> str | None:
        """The lookup that Node had before `exports`. With `guess`, the conventional source stands in for a miss."""
        outputs = self._versioned(package, subpath[1:]) if subpath.strip("/") else self._main(package)
        found = self.first_source(package, outputs)
        return found or (self._conventional(package, subpath.rstrip("/"), outputs) if guess else None)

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
        fields = (field(package.manifest, key, str) for key in ("types", "typings", "main", "module", "svelte"))
        return [*filter(None, fields), "."]

    def _versioned(self, package: Package, subpath: str) -> list[str]:
        newest = next(iter(field(package.manifest, "typesVersions", dict).values()), None)
        return [*(mapped(newest, subpath, bool) if isinstance(newest, dict) else []), subpath]

    def _conventional(self, package: Package, subpath: str, outputs: list[str]) -> str | None:
        # A missing file in the source folder is a broken import, not unbuilt output.
        if join("", outputs[0]).startswith("src/"):
            return None
        return self._unbuilt.conventional_entry(package, subpath)
