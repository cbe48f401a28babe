"""Resolves a specifier to its target."""

import re
from typing import NamedTuple

from code_kit.analyzer.documents import field, parse_json, parse_yaml
from code_kit.analyzer.languages import SCRIPTS
from code_kit.analyzer.paths import basename, below, join, parent
from code_kit.analyzer.resolution.builtins import BARE_BUILTINS, BUILTIN_SCHEMES
from code_kit.analyzer.resolution.entries import Entries
from code_kit.analyzer.resolution.finder import NO_SUFFIXES, Files, Finder
from code_kit.analyzer.resolution.frameworks import FRAMEWORKS
from code_kit.analyzer.resolution.packages import Package, Packages, split_name
from code_kit.analyzer.resolution.subpaths import exported, mapped
from code_kit.analyzer.resolution.tsconfig import TsConfig, TsConfigs
from code_kit.analyzer.resolution.unbuilt import Unbuilt


class Target(NamedTuple):
    state: str
    """`file`, `package`, `builtin` or `unresolved`; or `folder` for a URL that is no import after all."""
    path: str | None = None
    """The file, or for an unresolved import the file that it would be."""
    package: str | None = None
    """The name that was imported, also where it is a workspace package's."""
    reason: str | None = None


class Importer(NamedTuple):
    """All that resolution needs to know about the importing file."""

    folder: str
    extension: str
    tsconfig: TsConfig | None
    nearest_tsconfig: TsConfig | None
    package: Package | None
    is_commonjs: bool

    def widened(self) -> "Importer":
        """The same for all the files in which a bare specifier has the same target."""
        return Importer(self.package.folder, *self[1:]) if self.package else self


UNKNOWN_ALIAS = "unknown alias"
_RELATIVE = ("./", "../")


class Resolver:
    def __init__(self, files: Files, aliases: dict[str, str]) -> None:
        """`aliases` maps a prefix to a path, and wins over all other resolution."""
        self.finder = Finder(files)
        self.packages = Packages(self.finder)
        self._aliases = sorted(aliases.items(), key=lambda alias: -len(alias[0]))
        self._tsconfigs = TsConfigs(self.finder, self._locate_tsconfig)
        self._unbuilt = Unbuilt(self.finder, self._tsconfigs)
        self._entries = Entries(self.finder, self._unbuilt)

    def importer(self, path: str) -> Importer:
        folder = parent(path)
        extension = path[path.rfind(".") :]
        tsconfig = self._tsconfigs.owner(path)
        package = self.packages.nearest(folder)
        is_commonjs = extension in (".cts", ".cjs")
        if tsconfig and tsconfig.follows_node and extension in (".ts", ".tsx", ".js", ".jsx"):
            is_commonjs = not package or package.manifest.get("type") != "module"
        nearest = self._tsconfigs.candidates(folder)[0] if tsconfig else None
        return Importer(folder, extension, tsconfig, nearest, package, is_commonjs)

    def check_settings(self, path: str) -> None:
        """Reads a settings file, so that the finder has its problems even if no import depends on it."""
        if basename(path).startswith(("tsconfig", "jsconfig")):
            self._tsconfigs.load(path)
        else:
            self.finder.settings(path, parse_yaml if path.endswith(".yaml") else parse_json)

    def resolve(self, importer: Importer, specifier: str, kind: str) -> Target:
        # Bundlers put loaders before a specifier and options after it.
        request = specifier.rpartition("!")[2].partition("?")[0] or specifier
        if request.startswith(_RELATIVE) or request in (".", "..") or request.startswith((".\\", "..\\")):
            return self._relative(importer, request.replace("\\", "/"), kind)
        if kind == "url" or (kind == "reference" and request.endswith(SCRIPTS)):
            target = self._relative(importer, request, kind)
            aliased = self._bare(importer.widened(), request, kind) if target.state == "unresolved" else target
            return aliased if aliased.state == "file" else target
        return self._bare(importer.widened(), request, kind)

    def _relative(self, importer: Importer, request: str, kind: str) -> Target:
        path = join(importer.folder, request.lstrip("/"))
        if kind == "url":
            found = self.finder.file(path)
            if not found and ("." not in basename(path) or self.finder.is_folder(path)):
                return Target("folder")
        paths = [path]
        root_dirs = importer.tsconfig.root_dirs if importer.tsconfig else []
        for root in sorted(root_dirs, key=len, reverse=True):
            if (rest := below(path, root)) is not None:
                paths += (join(other, rest) for other in root_dirs)
                break
        only_folder = basename(request) in ("", ".", "..")
        if target := self._first(importer, paths, only_folder):
            return target
        if "#" in request[1:] and (target := self._first(importer, [join(importer.folder, request.partition("#")[0])])):
            return target
        return self._missing(importer, join(path, "index") if only_folder else path, "no such file")

    def _bare(self, importer: Importer, request: str, kind: str) -> Target:
        name = split_name(request)[0]
        for prefix, path in self._aliases:
            if (rest := _after(request, prefix)) is not None:
                return self._aliased(importer, name, [join(path, rest)]) or self._alias_miss(
                    importer, name, join(path, rest)
                )
        if request.startswith(BUILTIN_SCHEMES):
            return Target("builtin", package=name)
        tsconfig = importer.tsconfig
        key, paths = (tsconfig and tsconfig.alias(request)) or ("*", [])
        if tsconfig and not paths and tsconfig.base_url is not None:
            paths = [join(tsconfig.base_url, request.lstrip("/"))]
        if key == "*":  # Such a pattern often lists node_modules, where builtins and workspace packages are not.
            paths = [path for path in paths if "node_modules/" not in path]
        if target := self._aliased(importer, name, paths):
            return target
        if request in BARE_BUILTINS:
            return Target("builtin", package="node:" + name)
        target = self._in_package(importer, request, kind)
        if target and (target.state != "unresolved" or key == "*" or not paths):
            return target
        if key != "*" and paths:
            return self._alias_miss(importer, name, paths[0])
        return self._outside(importer, request, name)

    def _in_package(self, importer: Importer, request: str, kind: str) -> Target | None:
        """A `#name` of the importer's package, a reference to that package itself, or a workspace package."""
        own = importer.package
        conditions = _conditions(importer, kind)
        if request.startswith("#"):
            outputs = mapped(field(own.manifest, "imports", dict), request, conditions.__contains__) if own else []
            if not own or not outputs:
                return None
            if not outputs[0].startswith((".", "#")):
                return self._bare(importer, outputs[0], kind)
            found = self._entries.first_source(own, outputs)
            return (
                Target("file", found)
                if found
                else self._missing(importer, join(own.folder, outputs[0]), "no such file")
            )
        name, subpath = split_name(request)
        is_self = own and own.name == name and "exports" in own.manifest
        package = own if is_self else self.packages.sibling(importer.folder, name)
        if not package:
            return None
        has_exports = package.manifest.get("exports") is not None
        found = None
        if not has_exports or (importer.tsconfig and importer.tsconfig.ignores_exports):
            found = self._entries.without_exports(package, subpath, guess=not has_exports)
        if has_exports and not found:
            found = self._entries.through_exports(package, subpath, conditions)
        if found:
            return Target("file", found, name)
        reason = f"{name} exports no source file for it" if has_exports else f"{name} has no source file for it"
        return Target("unresolved", join(package.folder, "package.json"), name, reason)

    def _outside(self, importer: Importer, request: str, name: str) -> Target:
        """What no setting of the repository explains: a framework's alias, an unknown alias, or a package."""
        if self.packages.declaring(importer.folder, name):
            return Target("package", package=name)
        for framework in FRAMEWORKS:
            prefix = request.partition("/")[0]
            is_stock = prefix in framework.aliases or prefix in framework.provides
            if is_stock and (app := self.packages.declaring(importer.folder, framework.package)):
                if prefix in framework.provides:
                    return Target("package", package=framework.package)
                roots = dict.fromkeys(package.folder for package in (importer.package, app) if package)
                rest = request[len(prefix) + 1 :]
                paths = [join(root, join(folder, rest)) for root in roots for folder in framework.aliases[prefix]]
                folders = (path for path in paths if self.finder.is_folder(parent(path)))
                return self._first(importer, paths) or self._missing(importer, next(folders, paths[0]), "no such file")
        if request.startswith(("npm:", "jsr:")):
            return Target("package", package=re.sub(r"(?<=.)@.*", "", split_name(request[4:])[0]))
        if re.fullmatch(r"(?:@[\w.-]+/)?\w[\w.~-]*|[a-z][\w-]*:.*", name):
            return Target("package", package=request if "://" in request else name)
        # Tests are often left out of the project whose aliases they use, and a bundler's root is its package.
        _, paths = (importer.nearest_tsconfig and importer.nearest_tsconfig.alias(request)) or ("", [])
        if request.startswith("/") and importer.package:
            paths += (join(importer.package.folder, folder + request) for folder in (".", "public"))
        return self._first(importer, paths) or Target("unresolved", reason=UNKNOWN_ALIAS)

    def _aliased(self, importer: Importer, name: str, paths: list[str]) -> Target | None:
        target = self._first(importer, paths)
        if target and target.path and (package := self.packages.nearest(parent(target.path))) and package.name == name:
            return target._replace(package=name)
        return target

    def _alias_miss(self, importer: Importer, name: str, path: str) -> Target:
        if self.packages.declaring(importer.folder, name) and not self.packages.sibling(importer.folder, name):
            return Target("package", package=name)
        return self._missing(importer, path, "no such file behind the alias")

    def _first(self, importer: Importer, paths: list[str], only_folder: bool = False) -> Target | None:
        """The first of the paths that is a module, else the source of the first that is build output."""
        suffixes = importer.tsconfig.suffixes if importer.tsconfig else NO_SUFFIXES
        for path in paths:
            if "node_modules/" in path and (installed := re.search(r"(?:.*/|^)node_modules/(.+)", path)):
                return Target("package", package=split_name(installed[1])[0])
            found = None if only_folder else self.finder.file(path, suffixes)
            if not found and (package := self.packages.at(self.finder.files.real(path))):
                found = self._entries.of_folder(package)
            found = (
                found or self.finder.index(path, suffixes) or (None if only_folder else self.finder.other_file(path))
            )
            if found:
                return Target("file", found)
        for path in paths:
            if package := self.packages.nearest(parent(path)):
                found = self._unbuilt.compiled_from(package, path)
                if not found and (below(path, package.folder) or "").startswith(("dist/", "build/")):
                    found = self._unbuilt.bundled_from(package, path)
                if found:
                    return Target("file", found)
        return None

    def _missing(self, importer: Importer, path: str, reason: str) -> Target:
        has_extension = re.search(
            r"\.(?:[cm]?[jt]s|[jt]sx|json|vue|svelte|astro|mdx?|s?css|less|svg|png|jpg|wasm)$", path
        )
        return Target(
            "unresolved", self.finder.files.real(path if has_extension else path + importer.extension), reason=reason
        )

    def _locate_tsconfig(self, folder: str, specifier: str) -> list[str]:
        name, subpath = split_name(specifier)
        package = self.packages.sibling(folder, name)
        if not package:
            return []
        outputs = exported(package.manifest.get("exports"), "." + subpath, {"require", "node", "types"}.__contains__)
        outputs.append(subpath[1:] or field(package.manifest, "tsconfig", str))
        return [join(package.folder, output) for output in outputs]


def depends_on_folder(specifier: str, kind: str) -> bool:
    """False if every importer with the same `widened()` gets the same target."""
    return specifier.startswith(".") or "!" in specifier or kind in ("url", "reference")


def _conditions(importer: Importer, kind: str) -> frozenset[str]:
    requires = kind == "require" or (importer.is_commonjs and kind != "dynamic")
    conditions = {"types", "require" if requires else "import"}
    tsconfig = importer.tsconfig
    if (tsconfig and tsconfig.follows_node) or (requires and not tsconfig):
        conditions.add("node")
    return frozenset(conditions | tsconfig.conditions if tsconfig else conditions)


def _after(specifier: str, prefix: str) -> str | None:
    return "." if specifier == prefix else below(specifier, prefix)
