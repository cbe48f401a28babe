"""Resolves a specifier to its target, in the order of steps that the compiler takes."""

from code_kit.analyzer.languages import SCRIPTS
from code_kit.analyzer.resolution.builtins import BARE_BUILTINS, BUILTIN_SCHEMES
from code_kit.analyzer.resolution.entries import Entries
from code_kit.analyzer.resolution.finder import Files, Finder
from code_kit.analyzer.resolution.local import Local
from code_kit.analyzer.resolution.packages import Packages, split_name
from code_kit.analyzer.resolution.targets import BROKEN_ALIAS, UNKNOWN_ALIAS, Importer, Target
from code_kit.analyzer.resolution.tsconfig import TsConfigs
from code_kit.analyzer.resolution.unbuilt import Unbuilt
from code_kit.paths import basename, below, join, parent

__all__ = ["UNKNOWN_ALIAS", "Importer", "Resolver", "Target", "depends_on_folder"]

MAX_SPECIFIER_DEPTH = 200
_RELATIVE = ("./", "../", ".\\", "..\\")


class Resolver:
    def __init__(self, files: Files, aliases: dict[str, str]) -> None:
        """`aliases` maps a prefix to a path, and wins over all other resolution."""
        self.finder = Finder(files)
        self.packages = Packages(self.finder)
        self._aliases = sorted(aliases.items(), key=lambda alias: -len(alias[0]))
        self.tsconfigs = TsConfigs(self.finder, self.packages)
        unbuilt = Unbuilt(self.finder, self.tsconfigs)
        self._entries = Entries(self.finder, unbuilt)
        self._local = Local(self.finder, self.packages, self._entries, unbuilt)

    def importer(self, path: str) -> Importer:
        folder = parent(path)
        tsconfig = self.tsconfigs.owner(path)
        nearest = self.tsconfigs.candidates(folder)[0] if tsconfig else None
        return Importer(folder, path[path.rfind(".") :], tsconfig, nearest, self.packages.nearest(folder))

    def check_settings(self, path: str) -> None:
        """Reads a settings file, so that the finder has its problems even if no import depends on it."""
        if basename(path).startswith(("tsconfig", "jsconfig")):
            self.tsconfigs.load(path)
        else:
            self.finder.settings(path)
            self.packages.workspaces.globs(parent(path))

    def resolve(self, importer: Importer, specifier: str, kind: str) -> Target:
        if specifier.startswith(("data:", "http://", "https://")):
            return Target("package", package="data:" if specifier[0] == "d" else specifier.partition("?")[0])
        # Bundlers put loaders before a specifier and options after it.
        request = specifier.rpartition("!")[2].partition("?")[0] or specifier
        if request.count("/") + request.count("\\") > MAX_SPECIFIER_DEPTH:
            return Target("unresolved", reason=f"over {MAX_SPECIFIER_DEPTH} folders deep")
        if kind == "url" and self._is_folder_url(join(importer.folder, request.lstrip("/"))):
            return Target("folder")
        if request.startswith(_RELATIVE) or request in (".", ".."):
            return self._local.relative(importer, request.replace("\\", "/"))
        if kind == "url" or (kind == "reference" and request.endswith(SCRIPTS)):  # Relative even without `./`.
            target = self._local.relative(importer, request)
            aliased = self._bare(importer.widened(), request, kind) if target.state == "unresolved" else target
            return aliased if aliased.state == "file" else target
        return self._bare(importer.widened(), request, kind)

    def _is_folder_url(self, path: str) -> bool:
        return not self.finder.file(path) and ("." not in basename(path) or self.finder.is_folder(path))

    def _bare(self, importer: Importer, request: str, kind: str) -> Target:
        name = split_name(request)[0]
        for prefix, folder in self._aliases:
            if (rest := "." if request == prefix else below(request, prefix)) is not None:
                path = join(folder, rest)
                return self._aliased(importer, request, [path]) or self._alias_miss(importer, name, path)
        if request.startswith(BUILTIN_SCHEMES):
            return Target("builtin", package=name)
        paths, is_alias = importer.tsconfig.lookup(request) if importer.tsconfig else ([], False)
        if paths and (target := self._aliased(importer, request, paths)):
            return target
        if request in BARE_BUILTINS:
            return Target("builtin", package="node:" + name)
        through_manifest = self._private if request.startswith("#") else self._in_workspace
        target = through_manifest(importer, request, kind)
        if is_alias and (not target or target.state == "unresolved"):
            return self._alias_miss(importer, name, paths[0])
        return target or self._outside(importer, request, name)

    def _aliased(self, importer: Importer, request: str, paths: list[str]) -> Target | None:
        target = self._local.first(importer, paths, request.endswith("/"))
        package = self.packages.nearest(parent(target.path)) if target and target.path else None
        if target and package and package.name == split_name(request)[0]:
            return target._replace(package=package.name)
        return target

    def _alias_miss(self, importer: Importer, name: str, path: str) -> Target:
        if self.packages.declaring(importer.folder, name) and not self.packages.sibling(importer.folder, name):
            return Target("package", package=name)
        return self._local.missing(importer, path, BROKEN_ALIAS)

    def _private(self, importer: Importer, request: str, kind: str) -> Target | None:
        """A `#name` from the `imports` of the importer's package."""
        own = importer.package
        outputs = own.outputs("imports", request, importer.conditions(kind)) if own else []
        if not own or not outputs:
            return None
        if not outputs[0].startswith((".", "#")):
            return self._bare(importer, outputs[0], kind)
        found = self._entries.first_source(own, outputs)
        return Target("file", found) if found else self._local.missing(importer, join(own.folder, outputs[0]))

    def _in_workspace(self, importer: Importer, request: str, kind: str) -> Target | None:
        """A workspace package, or the importer's own package by its name."""
        name, subpath = split_name(request)
        own = importer.package
        package = own if own and own.name == name and own.has_exports else self.packages.sibling(importer.folder, name)
        if not package:
            return None
        found = None
        if not package.has_exports or (importer.tsconfig and importer.tsconfig.ignores_exports):
            found = self._entries.without_exports(package, subpath)
        if package.has_exports and not found:
            found = self._entries.through_exports(package, subpath, importer.conditions(kind))
        if found:
            return Target("file", found, name)
        reason = f"{name} {'exports' if package.has_exports else 'has'} no source file for it"
        return Target("unresolved", join(package.folder, "package.json"), name, reason)

    def _outside(self, importer: Importer, request: str, name: str) -> Target:
        """What the compiler would look for in node_modules."""
        if declaring := self.packages.declaring(importer.folder, name):
            if declaring.wants(name).startswith("workspace:"):
                return Target("unresolved", package=name, reason=f"no workspace package is called {name}")
            return Target("package", package=name)
        from code_kit.analyzer.resolution.undeclared import Undeclared

        return Undeclared(self.finder, self.packages, self.tsconfigs, self._local).resolve(importer, request)


def depends_on_folder(specifier: str, kind: str) -> bool:
    """False if every importer with the same `widened()` gets the same target."""
    return specifier.startswith(".") or "!" in specifier or kind in ("url", "reference")
