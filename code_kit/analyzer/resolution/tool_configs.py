"""Finds the tools' configs that apply to a file, and reads their aliases. No config is ever run."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cache
from typing import Any

from code_kit.analyzer.resolution.aliases import CONFIG_FOLDER, ROOT_FOLDER, Alias, aliases_in
from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.packages import Packages
from code_kit.analyzer.resolution.targets import Importer
from code_kit.analyzer.resolution.tools import CONFIG_EXTENSIONS, TOOLS, Tool, file_names, is_config_of, is_tool_config
from code_kit.documents import field, strings
from code_kit.paths import join, parent, upwards
lazy from code_kit.analyzer.resolution.config_keys import read_keys

_file_names = cache(file_names)


class ToolConfigs:
    def __init__(self, finder: Finder, packages: Packages) -> None:
        self._finder = finder
        self._packages = packages
        self.at = cache(self._at)
        self.around = cache(self._around)

    def of(self, importer: Importer, for_tests: bool = False) -> list[Alias]:
        """The aliases that hold in a file, nearest first."""
        project = importer.nearest_tsconfig.folder if importer.nearest_tsconfig else None
        return self.around(importer.folder, project, for_tests)

    def values(self, config: str, keys: tuple[str, ...]) -> list[tuple[str, Any]]:
        """Each of the keys, written as in a Tool, that the config sets, with its value."""
        source = self._finder.settings_text(config).removeprefix(BOM_UTF8)
        names = sorted({key.partition(".")[2] for key in keys})
        # Most configs set none of them, and are not parsed.
        if not any(name.encode() in source for name in names):
            return []
        if config.endswith((".json", ".jsonc", ".babelrc")):
            source = b"(%b\n)" % source
        try:
            found = self._finder.remembered(_read_keys, "|".join(names).encode() + b"\n" + source)
        except TimeoutError as error:
            self._finder.problems[config] = str(error)
            return []
        # An object that no key holds, such as one in a variable, may end up under any.
        return [
            (key, value)
            for holder, name, value in found
            if (key := next((key for key in keys if key.endswith(f"{holder}.{name}")), None))
        ]

    def configs(self, folder: str, tool: Tool) -> list[str]:
        """Those in the folder, those that its package's scripts name, and those that any of these import."""
        found = self._finder.settings_named(folder, _file_names(tool))
        found += [path for path in self._in_scripts(folder) if is_config_of(tool, path)]
        for config in found:
            for specifier in re.findall(rb"""['"](\.\.?/[^'"\n]+)['"]""", self._finder.settings_text(config)):
                path = join(parent(config), specifier.decode(errors="replace"))
                stem = path.removesuffix(".js")
                names = filter(is_tool_config, [path, *(stem + extension for extension in CONFIG_EXTENSIONS)])
                found += [base for base in self._finder.settings_named("", list(names))[:1] if base not in found]
        return list(dict.fromkeys(found))

    def _in_scripts(self, folder: str) -> list[str]:
        package = self._packages.at(folder)
        return [join(folder, word) for word in package.configs_in_scripts] if package else []

    def _around(self, folder: str, project: str | None, for_tests: bool) -> list[Alias]:
        aliases = []
        is_own = True
        for above in upwards(folder):
            package = self._packages.at(above)
            if package or above in (folder, project) or not self._packages.around(above):
                aliases += [alias for alias in self.at(above, for_tests) if is_own or alias.tool.covers_members]
            is_own = is_own and not (package and package.is_project)
        # A project can lie inside the package that a widened importer stands at.
        if project and project not in upwards(folder):
            return self.at(project, for_tests) + aliases
        return aliases

    def _at(self, folder: str, for_tests: bool) -> list[Alias]:
        aliases: list[Alias] = []
        package = self._packages.at(folder)
        for tool in TOOLS:
            if tool.is_for_tests == for_tests:
                configs = self.configs(folder, tool)
                if package and tool.manifest_key and tool.manifest_key in package.manifest:
                    configs.append(package.path)
                aliases += (alias for config in configs for alias in self._read(tool, config, folder))
        return aliases

    def _read(self, tool: Tool, config: str, folder: str) -> Iterator[Alias]:
        if tool.syntax == "import map":
            yield from self._import_map(tool, config)
            return
        values = self.values(config, (*tool.aliases, *tool.roots, *filter(None, [tool.root_key])))
        for root in strings([value for key, value in values if key == tool.root_key][:1]):
            folder = join(parent(config), "./" + root.removeprefix(CONFIG_FOLDER).removeprefix(ROOT_FOLDER))
        for value in (value for key, value in values if key in tool.aliases):
            yield from aliases_in(value, tool, config, folder)
        for root in (root for key, value in values if key in tool.roots for root in strings(value)):
            if "node_modules" not in root:
                yield Alias("*", False, f"{root if root.startswith('<') else './' + root}/*", tool, config, folder)

    def _import_map(self, tool: Tool, config: str) -> list[Alias]:
        if separate := field(self._finder.settings(config), "importMap", str):
            config = join(parent(config), separate)
        imports = field(self._finder.settings(config), "imports", dict)
        return sorted(aliases_in(imports, tool, config, parent(config)), key=lambda alias: -len(alias.name or ""))


def _read_keys(request: bytes) -> list[tuple[str, str, Any]]:
    """Loads tree-sitter only when the answer is not remembered."""
    return read_keys(request)
