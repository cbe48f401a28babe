"""Resolves a bare specifier: through aliases, builtins and workspace packages, in the order that the compiler takes."""

from collections.abc import Mapping
from functools import cache

from code_kit.analyzer.resolution.aliases import Alias
from code_kit.analyzer.resolution.builtins import BARE_BUILTINS, BUILTIN_SCHEMES
from code_kit.analyzer.resolution.entries import Entries
from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.local import Local
from code_kit.analyzer.resolution.packages import Packages, registry_name, split_name
from code_kit.analyzer.resolution.targets import BROKEN_ALIAS, UNKNOWN_ALIAS, Importer, Target
from code_kit.analyzer.resolution.tool_configs import ToolConfigs
from code_kit.analyzer.resolution.tsconfig import TsConfigs
from code_kit.paths import below, join, parent, upwards
lazy from code_kit.analyzer.resolution.undeclared import Undeclared


class Bare:
    def __init__(
        self,
        finder: Finder,
        packages: Packages,
        tsconfigs: TsConfigs,
        tools: ToolConfigs,
        entries: Entries,
        local: Local,
        configured: Mapping[str, dict[str, str]],
    ) -> None:
        """`configured` has the aliases of code-kit's own config, by the folder in which they hold."""
        self._finder = finder
        self._packages = packages
        self._tsconfigs = tsconfigs
        self._tools = tools
        self._entries = entries
        self._local = local
        self._configured = configured
        self._configured_in = cache(self._configured_aliases)

    def resolve(self, importer: Importer, request: str, kind: str) -> Target:
        name = split_name(request)[0]
        for prefix, folder in self._configured_in(importer.folder):
            if (rest := "." if request == prefix else below(request, prefix)) is not None:
                path = join(folder, rest)
                return self._aliased(importer, request, [path]) or self._alias_miss(importer, name, path)
        if request.startswith(BUILTIN_SCHEMES):
            return Target("builtin", package=name)
        paths, is_alias = importer.tsconfig.lookup(request) if importer.tsconfig else ([], False)
        if paths and (target := self._aliased(importer, request, paths)):
            return target
        aliases = self._tools.of(importer)
        declared = self._by_tool(importer, request, kind, aliases) if aliases else None
        if declared and declared.state != "unresolved":
            return declared
        if request in BARE_BUILTINS:
            return self._with_browser_shim(importer, request, Target("builtin", package="node:" + name))
        through_manifest = self._private if request.startswith("#") else self._in_workspace
        target = through_manifest(importer, request, kind)
        if target and target.state != "unresolved":
            return target
        if is_alias:
            return self._alias_miss(importer, name, paths[0])
        return declared or target or self._outside(importer, request, kind)

    def check_aliases(self, importer: Importer) -> None:
        """Notes the aliases that cannot be read, unless the tsconfig or code-kit's own config stands in for them."""
        folders = [importer.folder, *([importer.nearest_tsconfig.folder] if importer.nearest_tsconfig else [])]
        tsconfigs = [tsconfig for folder in folders for tsconfig in self._tsconfigs.projects_at(folder)]
        known = [prefix for prefix, _ in self._configured_in(importer.folder)]
        known += (name.removesuffix("*").rstrip("/") for tsconfig in tsconfigs for name in tsconfig.aliases)
        for alias in self._tools.of(importer):
            if below(alias.config, importer.folder) is None:  # It is checked against its own package's settings.
                continue
            if alias.name is None:
                is_unread = not known
            else:
                is_unread = alias.target is None and alias.name.strip("^$/") not in known
            if is_unread:
                what = "its aliases" if alias.name is None else f"its alias {alias.name}"
                advice = "write it as a literal, or repeat it in localAliases"
                self._finder.problems.setdefault(alias.config, f"{what} cannot be read without running it; {advice}")

    def _configured_aliases(self, folder: str) -> list[tuple[str, str]]:
        """Those of the nearest folder first, and within a folder the longest."""
        tables = (self._configured.get(above, {}) for above in upwards(folder))
        return [alias for table in tables for alias in sorted(table.items(), key=lambda alias: -len(alias[0]))]

    def _aliased(self, importer: Importer, request: str, paths: list[str]) -> Target | None:
        target = self._local.first(importer, paths, request.endswith("/"))
        package = self._packages.nearest(parent(target.path)) if target and target.path else None
        if target and package and package.name == split_name(request)[0]:
            return target._replace(package=package.name)
        return target

    def _alias_miss(self, importer: Importer, name: str, path: str) -> Target:
        if self._packages.declaring(importer.folder, name) and not self._packages.sibling(importer.folder, name):
            return Target("package", package=name)
        return self._local.missing(importer, path, BROKEN_ALIAS)

    def _by_tool(self, importer: Importer, request: str, kind: str, aliases: list[Alias]) -> Target | None:
        """The target of the first alias that has one; else what the first that matches would lead to."""
        name = split_name(request)[0]
        miss = None
        for alias in aliases:
            if not (destination := alias.destination(request)):
                continue
            path, specifier = destination
            is_declared = bool(self._packages.declaring(importer.folder, name))
            if specifier is not None:
                target = self._other_module(importer, specifier, kind)
                # One outside package in the place of another keeps the name that rules know it by.
                if target and (target.state == "file" or not (is_declared or request in BARE_BUILTINS)):
                    return target
            elif path is None:
                miss = miss or (None if is_declared else Target("unresolved", reason=UNKNOWN_ALIAS))
            elif target := self._aliased(importer, request, [path]):
                # The same code may also run without the bundler, so rules about the package still hold.
                return target._replace(package=name) if is_declared else target
            elif alias.name != "*" and not is_declared:
                miss = miss or self._local.missing(importer, path, BROKEN_ALIAS)
        return miss

    def _other_module(self, importer: Importer, specifier: str, kind: str) -> Target | None:
        """What an alias leads to that names a module instead of a path."""
        if specifier.startswith(BUILTIN_SCHEMES):
            return Target("builtin", package=specifier)
        name, subpath = registry_name(specifier)
        if target := self._in_workspace(importer, name + subpath, kind):
            return target
        if specifier.startswith(("http://", "https://")):
            return Target("package", package=specifier)
        is_known = specifier.startswith(("npm:", "jsr:")) or self._packages.declaring(importer.folder, name)
        return Target("package", package=name) if is_known else None

    def _with_browser_shim(self, importer: Importer, request: str, target: Target) -> Target:
        shim = importer.package.browser.get(request) if importer.package else None
        found = self._finder.module(join(importer.package.folder, shim)) if importer.package and shim else None
        return target._replace(also=(found,)) if found else target

    def _private(self, importer: Importer, request: str, kind: str) -> Target | None:
        """A `#name` from the `imports` of the importer's package."""
        own = importer.package
        outputs = own.outputs("imports", request, importer.conditions(kind)) if own else []
        if not own or not outputs:
            return None
        if not outputs[0].startswith((".", "#")):
            return self.resolve(importer, outputs[0], kind)
        path = join(own.folder, outputs[0])
        return self._entries.through("imports", own, request, importer, kind) or self._local.missing(importer, path)

    def _in_workspace(self, importer: Importer, request: str, kind: str) -> Target | None:
        """A workspace package, or the importer's own package by its name."""
        name, subpath = registry_name(request) if request.startswith("jsr:") else split_name(request)
        own = importer.package
        package = own if own and own.name == name and own.has_exports else self._packages.sibling(importer.folder, name)
        if not package:
            return None
        if target := self._entries.by_name(package, subpath, importer, kind):
            return Target("file", target.path, name, also=target.also)
        reason = f"{name} {'exports' if package.has_exports else 'has'} no source file for it"
        return Target("unresolved", package.path, name, reason)

    def _outside(self, importer: Importer, request: str, kind: str) -> Target:
        """What the compiler would look for in node_modules."""
        name = split_name(request)[0]
        if declaring := self._packages.declaring(importer.folder, name):
            if declaring.wants(name).startswith("workspace:"):
                return Target("unresolved", package=name, reason=f"no workspace package is called {name}")
            return self._with_browser_shim(importer, request, Target("package", package=name))
        undeclared = Undeclared(self._finder, self._packages, self._tsconfigs, self._tools, self._local)
        target = undeclared.resolve(importer, request)
        if target.state == "file" or target.package not in (None, name):  # The second is a framework's own module.
            return target
        for_tests = self._tools.of(importer, for_tests=True)
        mapped = self._by_tool(importer, request, kind, for_tests)
        if mapped and (mapped.state == "file" or not target.path):
            return mapped
        unnamed = (alias for alias in self._tools.of(importer) + for_tests if alias.name is None)
        may_be_alias = (
            target.package and ":" not in name and not all(self._repeats_paths(importer, it) for it in unnamed)
        )
        return target._replace(reason=UNKNOWN_ALIAS) if may_be_alias else target

    def _repeats_paths(self, importer: Importer, computed: Alias) -> bool:
        """Whether computed aliases are made from the tsconfig's `paths`, which are known."""
        text = self._finder.settings_text(computed.config).lower()
        return bool(importer.tsconfig and importer.tsconfig.aliases) and (b"tsconfig" in text or b"jsconfig" in text)
