"""Reads tsconfig and jsconfig files, and finds the one that owns a source file."""

from collections.abc import Callable, Iterator
from typing import Any

from code_kit.analyzer.documents import field, strings
from code_kit.analyzer.globs import Globs
from code_kit.analyzer.languages import JAVASCRIPT
from code_kit.analyzer.paths import basename, join, parent, upwards
from code_kit.analyzer.resolution.finder import NO_SUFFIXES, Finder

MAX_EXTENDS_DEPTH = 50
_CONFIG_DIR = "${configDir}"
_Setting = tuple[Any, str]
"""A value, and the folder of the config that set it."""


class TsConfig:
    """A config with all that it extends merged in, and every path relative to the top of the repository."""

    def __init__(self, path: str, settings: dict[str, _Setting], references: list[str]) -> None:
        self.folder = parent(path)
        self.references = references
        self._settings = settings
        values = {key: value for key, (value, _) in settings.items()}
        self.base_url = next(iter(self._paths("baseUrl")), None)
        self.root_dir = next(iter(self._paths("rootDir")), None)
        self.root_dirs = self._paths("rootDirs")
        self.out_dirs = self._paths("outDir") + self._paths("declarationDir")
        self.files = self._paths("files")
        self.include = self._paths("include") if "include" in values or "files" in values else [self.folder]
        self.suffixes = tuple(strings(values.get("moduleSuffixes"))) or NO_SUFFIXES
        self.conditions = frozenset(strings(values.get("customConditions")))
        resolution = (field(values, "moduleResolution", str) or field(values, "module", str)).lower()
        self.ignores_exports = resolution in ("node", "node10")
        self.follows_node = resolution.startswith("node") and not self.ignores_exports
        self._allows_js = values.get("allowJs", values.get("checkJs", basename(path).startswith("jsconfig")))
        self._aliases: dict[str, Any] = field(values, "paths", dict)
        self._patterns = sorted(
            (key.split("*") for key in self._aliases if key.count("*") == 1), key=lambda parts: -len(parts[0])
        )
        self._included = _globs(self.include)
        self._excluded = _globs(self._paths("exclude") if "exclude" in values else self.out_dirs)

    def includes(self, path: str) -> bool:
        if path in self.files:
            return True
        if path.endswith(JAVASCRIPT) and not self._allows_js:
            return False
        # Wildcards pass over hidden folders.
        if "/." in "/" + path and not any("/." in "/" + glob for glob in self.include):
            return False
        return self._included(path) and not self._excluded(path)

    def alias(self, specifier: str) -> tuple[str, list[str]] | None:
        """The key of `paths` that matches, and its targets in order."""
        key, star = specifier, ""
        if specifier not in self._aliases:
            for prefix, suffix in self._patterns:
                if specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
                    key, star = f"{prefix}*{suffix}", specifier[len(prefix) : len(specifier) - len(suffix)]
                    break
            else:
                return None
        base = self._settings["paths"][1] if self.base_url is None else self.base_url
        return key, [self._path(base, target.replace("*", star, 1)) for target in strings(self._aliases[key])]

    def _paths(self, key: str) -> list[str]:
        value, folder = self._settings.get(key, (None, ""))
        return [self._path(folder, item) for item in strings(value)]

    def _path(self, folder: str, value: str) -> str:
        value = value.replace("\\", "/")
        if value.startswith(_CONFIG_DIR):
            return join(self.folder, "." + value.removeprefix(_CONFIG_DIR))
        return join(folder, value)


class TsConfigs:
    def __init__(self, finder: Finder, locate_in_package: Callable[[str, str], list[str]]) -> None:
        """`locate_in_package(folder, specifier)` lists the paths that an `extends` of a package may mean."""
        self._finder = finder
        self._locate_in_package = locate_in_package
        self._configs: dict[str, TsConfig | None] = {}
        self._merged: dict[str, dict[str, _Setting]] = {}
        self._candidates: dict[str, list[TsConfig]] = {}

    def owner(self, path: str) -> TsConfig | None:
        """The nearest project that includes the file, through references too; else the nearest config."""
        candidates = self.candidates(parent(path))
        if len(candidates) > 1:
            for config in candidates:
                if config.includes(path):
                    return config
        return candidates[0] if candidates else None

    def candidates(self, folder: str) -> list[TsConfig]:
        """The configs that may own a file in the folder, nearest first."""
        if folder not in self._candidates:
            above = self.candidates(parent(folder)) if folder else []
            own = self.load(join(folder, "tsconfig.json")) or self.load(join(folder, "jsconfig.json"))
            self._candidates[folder] = [*self._with_references(own), *above] if own else above
        return self._candidates[folder]

    def building(self, package: str) -> list[TsConfig]:
        """The configs that may say where a package's output goes."""
        paths = self._finder.files.json_files(join(package, "tsconfig*.json"))
        own = [self.load(path) for path in sorted(paths) if parent(path) == package]
        return [found for config in own if config for found in self._with_references(config)]

    def load(self, path: str) -> TsConfig | None:
        if path not in self._configs:
            document = self._finder.settings(path)
            self._configs[path] = None
            if document is not None:
                targets = [join(parent(path), field(item, "path", str)) for item in field(document, "references", list)]
                references = [
                    target if target.endswith(".json") else join(target, "tsconfig.json") for target in targets
                ]
                self._configs[path] = TsConfig(path, self._settings(path, ()), references)
        return self._configs[path]

    def _with_references(self, config: TsConfig) -> Iterator[TsConfig]:
        """The config and those that it references in its own folder or below. Others are dependencies."""
        pending = [config]
        for found in pending:
            yield found
            for reference in found.references:
                if config.folder in upwards(parent(reference)) and (loaded := self.load(reference)):
                    pending += [loaded] if loaded not in pending else []

    def _settings(self, path: str, chain: tuple[str, ...]) -> dict[str, _Setting]:
        if path in chain or len(chain) > MAX_EXTENDS_DEPTH:
            self._finder.problems[chain[0]] = f"its `extends` goes in a circle or over {MAX_EXTENDS_DEPTH} levels deep"
            return {}
        if path not in self._merged:
            document = self._finder.settings(path) or {}
            folder = parent(path)
            settings: dict[str, _Setting] = {}
            for specifier in strings(document.get("extends")):
                if base := self._extended(folder, specifier.replace("\\", "/")):
                    settings |= self._settings(base, (*chain, path))
            own = field(document, "compilerOptions", dict)
            own = own | {key: document[key] for key in ("files", "include", "exclude") if key in document}
            self._merged[path] = settings | {key: (value, folder) for key, value in own.items()}
        return self._merged[path]

    def _extended(self, folder: str, specifier: str) -> str | None:
        """None for a config that is generated or comes from a package that is not installed."""
        _, installed, package_path = specifier.rpartition("node_modules/")
        if specifier.startswith(".") and not installed:
            paths = [join(folder, specifier)]
        else:
            paths = self._locate_in_package(folder, package_path)
        candidates = (candidate for path in paths for candidate in (path, path + ".json", join(path, "tsconfig.json")))
        return next((path for path in candidates if self._finder.settings(path) is not None), None)


def _globs(patterns: list[str]) -> Globs:
    # The compiler has no braces, and a pattern that ends in a wildcard matches folders too.
    return Globs(pattern.replace("{", "?") + "/" for pattern in patterns)
