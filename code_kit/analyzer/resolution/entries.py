"""Finds the source file behind a package's name, a subpath of it, or a folder that holds a package.json."""

from collections.abc import Iterable, Iterator

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.packages import Package
from code_kit.analyzer.resolution.stylesheets import find_stylesheet
from code_kit.analyzer.resolution.subpaths import mapped
from code_kit.analyzer.resolution.targets import Importer, Target
from code_kit.analyzer.resolution.unbuilt import Unbuilt
from code_kit.analyzer.resolution.variants import browser_files
from code_kit.documents import field
from code_kit.paths import basename, join

_MAIN_FIELDS = ("types", "typings", "main", "module", "svelte", "browser", "react-native")


class Entries:
    def __init__(self, finder: Finder, unbuilt: Unbuilt) -> None:
        self._finder = finder
        self._unbuilt = unbuilt
        self._known: dict[tuple[object, ...], tuple[Target | None, set[str]]] = {}

    def by_name(self, package: Package, subpath: str, importer: Importer, kind: str) -> Target | None:
        """What the package's name, and then a subpath such as `/cli`, leads to."""
        if importer.wants_stylesheet:
            return self._stylesheet(package, subpath, importer)
        # Many packages import the same entries. Each importer still has to learn what was probed for one.
        ignores_exports = bool(importer.tsconfig and importer.tsconfig.ignores_exports)
        conditions = package.has_exports and importer.conditions(kind)
        key = package, subpath, ignores_exports, conditions, importer.loads, importer.is_native
        if key not in self._known:
            earlier, self._finder.probed = self._finder.probed, set()
            self._known[key] = self._entry(package, subpath, importer, kind), self._finder.probed
            self._finder.probed = earlier
        target, probed = self._known[key]
        self._finder.probed |= probed
        return target

    def _entry(self, package: Package, subpath: str, importer: Importer, kind: str) -> Target | None:
        target = None
        if not package.has_exports or (importer.tsconfig and importer.tsconfig.ignores_exports):
            target = self._without_exports(package, subpath.rstrip("/"), importer)
        if package.has_exports and not target:
            target = self.through("exports", package, "." + subpath, importer, kind)
        return target

    def through(self, section: str, package: Package, key: str, importer: Importer, kind: str) -> Target | None:
        """What `exports` or `imports` has for the key."""
        conditions = importer.conditions(kind)
        outputs = package.outputs(section, key, conditions)
        if not outputs:
            return None
        guessed = key[1:] if section == "exports" else None
        target = self._target(package, outputs, importer.loads, guessed)
        others = [
            package.outputs(section, key, conditions - {"node", "types"} | {platform})
            for platform in _platforms(importer)
            if platform in package.conditions
        ]
        return target and self._with_others(package, target, others)

    def of_folder(self, package: Package, importer: Importer) -> Target | None:
        target = self._target(package, self._main(package), importer.loads, None)
        return target and self._with_others(package, target, _platform_fields(package, importer))

    def source_of(self, package: Package, output: str, subpath: str | None) -> str | None:
        """For any path that the manifest names. `subpath` is what it is imported as, if it can be imported."""
        target = self._target(package, [output], True, subpath)
        return target and target.path

    def _without_exports(self, package: Package, subpath: str, importer: Importer) -> Target | None:
        """The lookup that Node had before `exports`. It guesses only where there are no `exports` to try next."""
        outputs = self._versioned(package, subpath[1:]) if subpath else self._main(package)
        target = self._target(package, outputs, importer.loads, None if package.has_exports else subpath)
        return target and self._with_others(package, target, [] if subpath else _platform_fields(package, importer))

    def _stylesheet(self, package: Package, subpath: str, importer: Importer) -> Target | None:
        outputs = package.outputs("exports", "." + subpath, importer.conditions("style"))
        fields = (field(package.manifest, key, str) for key in ("sass", "less", "style", "main"))
        outputs += [subpath[1:]] if subpath else [*filter(None, fields), "."]
        for path in (join(package.folder, output) for output in outputs):
            found = find_stylesheet(self._finder, path, importer.extension)
            if found := found or self._unbuilt.bundled_from(package, path):
                return Target("file", found)
        return None

    def _target(self, package: Package, outputs: list[str], loads: bool, guessed: str | None) -> Target | None:
        """`guessed` is the subpath to look for by convention if no output can be traced."""
        source = field(package.manifest, "source", str) if guessed == "" else ""
        outputs = [*outputs, source] if source else outputs
        # A missing file in the source folder is a broken import, not unbuilt output.
        if join("", outputs[0]).startswith("src/") and not outputs[0].endswith(DECLARATIONS):
            guessed = None
        declared = [output for output in outputs if output.endswith(DECLARATIONS)]
        scripts = [output for output in outputs if output not in declared]
        found = self._running(package, scripts, guessed) if loads else None
        found = found or next(self._sources(package, outputs), None) or self._guess(package, guessed)
        if not found:
            return None
        types = self._types(package, declared[0], scripts) if declared else None
        return Target("file", found, also=(types,) if types and types != found else ())

    def _types(self, package: Package, declared: str, scripts: list[str]) -> str | None:
        """The declaration file if it is written by hand, else its source if that need not be the script's."""
        if written := self._finder.first(join(package.folder, declared), ("",)):
            return written
        name = basename(declared).partition(".")[0]
        is_same_source = scripts and basename(scripts[0]).partition(".")[0] == name
        return None if is_same_source else next(self._sources(package, [declared]), None)

    def _running(self, package: Package, scripts: list[str], guessed: str | None) -> str | None:
        for found in self._sources(package, scripts):
            if running := self._finder.implementation(found) if found.endswith(DECLARATIONS) else found:
                return running
        # A package that names no script may hold nothing but types.
        guess = self._guess(package, guessed) if scripts and scripts != ["."] else None
        return None if not guess or guess.endswith(DECLARATIONS) else guess

    def _guess(self, package: Package, subpath: str | None) -> str | None:
        return None if subpath is None else self._unbuilt.conventional_entry(package, subpath)

    def _with_others(self, package: Package, target: Target, others: list[list[str]]) -> Target:
        """Adds the source of each list of outputs, and what a browser gets in the target's place."""
        also = [found for outputs in others if (found := next(self._sources(package, outputs), None))]
        also += browser_files(self._finder, package, [target.path or ""])
        return target._replace(also=(*target.also, *also)) if also else target

    def _sources(self, package: Package, outputs: Iterable[str]) -> Iterator[str]:
        """The outputs that are files, then the sources of those that can be traced."""
        paths = [join(package.folder, output) for output in dict.fromkeys(outputs)]
        for find in (self._file, self._unbuilt.compiled_from, self._unbuilt.bundled_from):
            for path in paths:
                if found := find(package, path):
                    yield found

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


def _platforms(importer: Importer) -> tuple[str, ...]:
    """The conditions and fields that name another entry for one kind of bundle."""
    if not importer.loads:
        return ()
    return ("browser", "react-native") if importer.is_native else ("browser",)


def _platform_fields(package: Package, importer: Importer) -> list[list[str]]:
    return [[output] for key in _platforms(importer) if (output := field(package.manifest, key, str))]
