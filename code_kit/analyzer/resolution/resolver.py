"""Resolves a specifier to its target."""

from collections.abc import Mapping
from typing import NamedTuple

from code_kit.analyzer.languages import SCRIPTS
from code_kit.analyzer.resolution.bare import Bare
from code_kit.analyzer.resolution.entries import Entries
from code_kit.analyzer.resolution.finder import Files, Finder
from code_kit.analyzer.resolution.frameworks import NUXT
from code_kit.analyzer.resolution.local import Local
from code_kit.analyzer.resolution.packages import MANIFESTS, Package, Packages
from code_kit.analyzer.resolution.targets import NO_FILE, UNKNOWN_ALIAS, WRONG_CASE, Importer, Target
from code_kit.analyzer.resolution.tool_configs import ToolConfigs
from code_kit.analyzer.resolution.tools import CONFIG_EXTENSIONS, is_tool_config
from code_kit.analyzer.resolution.tsconfig import TSCONFIGS, TsConfig, TsConfigs
from code_kit.analyzer.resolution.unbuilt import Unbuilt
from code_kit.analyzer.resolution.variants import with_variants
from code_kit.paths import basename, join, parent, upwards

__all__ = ["UNKNOWN_ALIAS", "WRONG_CASE", "Importer", "Resolver", "Target", "depends_on_folder"]

MAX_SPECIFIER_DEPTH = 200
_RELATIVE = ("./", "../", ".\\", "..\\")
_PROJECT_FILES = [*MANIFESTS, *TSCONFIGS]
_NUXT_CONFIGS = [NUXT.config + extension for extension in CONFIG_EXTENSIONS]


class _Surroundings(NamedTuple):
    """What all the files of a folder share. Most fields are an Importer's."""

    tsconfigs: list[TsConfig]
    """Those that may own a file, in the order in which they may."""
    nearest_tsconfig: TsConfig | None = None
    package: Package | None = None
    home: str | None = None
    is_native: bool = False
    has_layers: bool = False
    """Whether a folder can be a Nuxt layer."""


class Resolver:
    def __init__(
        self, files: Files, aliases: dict[str, str], local_aliases: Mapping[str, dict[str, str]] | None = None
    ) -> None:
        """`aliases` maps a prefix to a path, and wins over all other resolution; `local_aliases` does so by folder."""
        self.finder = Finder(files)
        self.packages = Packages(self.finder)
        self.tsconfigs = TsConfigs(self.finder, self.packages)
        self.tools = ToolConfigs(self.finder, self.packages)
        self._local_aliases = local_aliases or {}
        unbuilt = Unbuilt(self.finder, self.tsconfigs)
        self.entries = entries = Entries(self.finder, unbuilt)
        self._local = Local(self.finder, self.packages, entries, unbuilt)
        configured = {"": aliases, **self._local_aliases}
        self._bare = Bare(self.finder, self.packages, self.tsconfigs, self.tools, entries, self._local, configured)
        self._known: dict[str, _Surroundings] = {}

    def importer(self, path: str) -> Importer:
        folder = parent(path)
        surroundings = self._known.get(folder) or self._surroundings(folder)
        tsconfig = surroundings.nearest_tsconfig
        if len(surroundings.tsconfigs) > 1:
            tsconfig = next((config for config in surroundings.tsconfigs if config.includes(path)), tsconfig)
        return Importer(folder, path[path.rfind(".") :], tsconfig, *surroundings[1:-1])

    def check_settings(self, path: str) -> None:
        """Reads a settings file, so that the finder has its problems even if no import depends on it."""
        name = basename(path)
        if name.startswith(("tsconfig", "jsconfig")):
            self.tsconfigs.check(path)
        elif is_tool_config(path) and not name.startswith("deno."):
            self._bare.check_aliases(self.importer(path).widened())
        else:
            self.finder.settings(path)
            self.packages.workspaces.globs(parent(path))
            if name.startswith("deno."):
                self.tools.at(parent(path), False)

    def resolve(self, importer: Importer, specifier: str, kind: str, type_only: bool = False) -> Target:
        if specifier.startswith(("data:", "http://", "https://")):
            return Target("package", package="data:" if specifier[0] == "d" else specifier.partition("?")[0])
        # Bundlers put loaders before a specifier and options after it.
        request = specifier.rpartition("!")[2].partition("?")[0] or specifier
        if request.count("/") + request.count("\\") > MAX_SPECIFIER_DEPTH:
            return Target("unresolved", reason=f"over {MAX_SPECIFIER_DEPTH} folders deep")
        if type_only or kind == "style":
            importer = importer._replace(loads=not type_only, wants_stylesheet=kind == "style")
        if request.startswith(_RELATIVE) and kind != "url":
            target = self._local.relative(importer, request.replace("\\", "/"))
        else:
            target = self._stylesheet(importer, request) if kind == "style" else self._other(importer, request, kind)
        if target.state == "file":
            return with_variants(self.finder, importer, target, request)
        is_missing = target.state == "unresolved" and not request.endswith(NO_FILE)
        if is_missing and target.path and (real := self.finder.in_other_case(target.path)):
            return target._replace(path=real, reason=WRONG_CASE)
        return target

    def _other(self, importer: Importer, request: str, kind: str) -> Target:
        if kind == "url" and self._is_folder_url(join(importer.folder, request.lstrip("/"))):
            return Target("folder")
        if request.startswith(_RELATIVE) or request in (".", ".."):
            return self._local.relative(importer, request.replace("\\", "/"))
        if kind == "url" or (kind == "reference" and request.endswith(SCRIPTS)):  # Relative even without `./`.
            target = self._local.relative(importer, request)
            aliased = self._bare.resolve(importer.widened(), request, kind) if target.state == "unresolved" else target
            return aliased if aliased.state == "file" else target
        return self._bare.resolve(importer.widened(), request, kind)

    def _stylesheet(self, importer: Importer, request: str) -> Target:
        """A name without `./` is looked up beside the file, then as a module, then in the usual load paths."""
        if request.startswith("sass:"):
            return Target("builtin", package=request)
        if request.startswith("//"):
            return Target("package", package="https:" + request)
        module = request if request.startswith("~/") else request.removeprefix("pkg:").removeprefix("~")
        if module == request and (beside := self._local.first(importer, [join(importer.folder, "./" + request)])):
            return beside
        target = self._bare.resolve(importer.widened(), module, "style")
        is_guess = target.state == "builtin" or (
            target.state == "package" and not self.packages.declaring(importer.folder, target.package or "")
        )
        if not is_guess or module != request or request.startswith("@"):
            return target
        paths = [join(importer.home or "", folder + request) for folder in ("", "src/", "src/styles/", "styles/")]
        return self._local.first(importer, paths) or self._local.missing(importer, join(importer.folder, request))

    def _is_folder_url(self, path: str) -> bool:
        return not self.finder.file(path) and ("." not in basename(path) or self.finder.is_folder(path))

    def _surroundings(self, folder: str) -> _Surroundings:
        unknown = []
        for above in upwards(folder):
            if above in self._known:
                break
            unknown.append(above)
        found = self._known.get(above) or _Surroundings([])
        for inner in reversed(unknown):
            found = self._known[inner] = self._entered(inner, found)
        return found

    def _entered(self, folder: str, outside: _Surroundings) -> _Surroundings:
        if self.finder.settings_named(folder, _PROJECT_FILES):
            if projects := self.tsconfigs.projects_at(folder):
                # As in the compiler, a referenced project owns a file before the config that references it.
                outside = _Surroundings([*projects[1:], projects[0], *outside.tsconfigs], projects[0], *outside[2:])
            if package := self.packages.at(folder):
                is_native = outside.is_native or package.is_native
                has_layers = outside.has_layers or NUXT.package in package.dependencies
                return _Surroundings(*outside[:2], package, folder, is_native, has_layers)
        if not outside.package:
            return outside
        is_layer = outside.has_layers and self.finder.settings_named(folder, _NUXT_CONFIGS)
        return outside._replace(home=folder) if is_layer or folder in self._local_aliases else outside


def depends_on_folder(specifier: str, kind: str) -> bool:
    """False if every importer with the same `widened()` gets the same target."""
    return specifier.startswith(".") or "!" in specifier or kind in ("url", "reference", "style")
