"""Reads tsconfig and jsconfig files, and tells which source files each includes."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from code_kit.analyzer.languages import JAVASCRIPT
from code_kit.analyzer.resolution.emit import emit_of, is_verbatim_base
from code_kit.analyzer.resolution.finder import NO_SUFFIXES, Finder
from code_kit.analyzer.resolution.frameworks import is_generated
from code_kit.analyzer.resolution.packages import Packages, split_name
from code_kit.documents import field, strings
from code_kit.globs import Globs
from code_kit.paths import basename, below, join, parent

MAX_EXTENDS_DEPTH = 50
TSCONFIGS = ["tsconfig.json", "jsconfig.json"]
_CONFIG_DIR = "${configDir}"
_Setting = tuple[Any, str]
"""A value, and the folder of the config that set it."""


class TsConfig:
    """A config with all that it extends merged in, and every path relative to the top of the repository."""

    def __init__(self, path: str, settings: dict[str, _Setting], references: list[str]) -> None:
        self.path = path
        self.folder = parent(path)
        self.references = references
        self._settings = settings
        values = {key: value for key, (value, _) in settings.items() if value is not None}
        self.base_url = next(iter(self._paths("baseUrl")), None)
        self.root_dir = next(iter(self._paths("rootDir")), None)
        self._root_dirs = self._paths("rootDirs")
        self.out_dirs = self._paths("outDir") + self._paths("declarationDir")
        self.files = self._paths("files")
        self.include = self._paths("include") if "include" in values or "files" in values else [self.folder]
        self.suffixes = tuple(strings(values.get("moduleSuffixes"))) or NO_SUFFIXES
        self.conditions = frozenset(strings(values.get("customConditions")))
        resolution = (field(values, "moduleResolution", str) or field(values, "module", str)).lower()
        self.ignores_exports = resolution in ("node", "node10") or values.get("resolvePackageJsonExports") is False
        self.follows_node = resolution.startswith("node") and resolution not in ("node", "node10")
        self.emits_commonjs = field(values, "module", str).lower() == "commonjs"
        self._allows_js = values.get("allowJs", values.get("checkJs", basename(path).startswith("jsconfig")))
        self.aliases: dict[str, Any] = field(values, "paths", dict)
        self._patterns = sorted(
            (key.split("*") for key in self.aliases if key.count("*") == 1), key=lambda parts: -len(parts[0])
        )
        self.emit = emit_of(values)
        self._exclude = self._paths("exclude") if "exclude" in values else self.out_dirs

    @cached_property
    def _globs(self) -> tuple[Globs, Globs]:
        # In `exclude`, a pattern that ends in a wildcard matches folders too.
        return Globs(map(_glob, self.include)), Globs(_glob(pattern) + "/" for pattern in self._exclude)

    def includes(self, path: str) -> bool:
        if path in self.files:
            return True
        if path.endswith(JAVASCRIPT) and not self._allows_js:
            return False
        # Wildcards pass over hidden folders.
        if "/." in "/" + path and not any("/." in "/" + glob for glob in self.include):
            return False
        included, excluded = self._globs
        return included(path) and not excluded(path)

    def lookup(self, specifier: str) -> tuple[list[str], bool]:
        """Where `paths` or `baseUrl` sends a bare specifier, and whether an alias says that it must be there."""
        key, paths = self._alias(specifier) or ("*", [])
        if paths and key != "*":
            return paths, True
        if not paths and self.base_url is not None:
            paths = [join(self.base_url, specifier.lstrip("/"))]
        # A catch-all often lists node_modules, where builtins and workspace packages are not.
        return [path for path in paths if "node_modules/" not in path], False

    def overlaid(self, path: str) -> list[str]:
        """The same path in each of the `rootDirs`."""
        rests = [rest for root in self._root_dirs if (rest := below(path, root)) is not None]
        return [join(root, min(rests, key=len)) for root in self._root_dirs] if rests else []

    def _alias(self, specifier: str) -> tuple[str, list[str]] | None:
        """The key of `paths` that matches, and its targets in order."""
        key, star = specifier, ""
        if specifier not in self.aliases:
            for prefix, suffix in self._patterns:
                if specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
                    key, star = f"{prefix}*{suffix}", specifier[len(prefix) : len(specifier) - len(suffix)]
                    break
            else:
                return None
        base = self._settings["paths"][1] if self.base_url is None else self.base_url
        return key, [self._path(base, target.replace("*", star, 1)) for target in strings(self.aliases[key])]

    def _paths(self, key: str) -> list[str]:
        value, folder = self._settings.get(key, (None, ""))
        return [self._path(folder, item) for item in strings(value)]

    def _path(self, folder: str, value: str) -> str:
        value = value.replace("\\", "/")
        if value.startswith(_CONFIG_DIR):
            return join(self.folder, "." + value.removeprefix(_CONFIG_DIR))
        return join(folder, value)


class TsConfigs:
    def __init__(self, finder: Finder, packages: Packages) -> None:
        self._finder = finder
        self._packages = packages
        self._configs: dict[str, TsConfig | None] = {}
        self._bases: dict[str, list[str]] = {}

    def check(self, path: str) -> None:
        """Reads a config and those that it references, so that the finder has their problems."""
        if config := self.load(path):
            list(self._with_references(config))

    def building(self, package: str) -> list[TsConfig]:
        """The configs that may say where a package's output goes."""
        own = map(self.load, self._finder.settings_files(join(package, "tsconfig*.json")))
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
                self._configs[path] = TsConfig(path, self._merged(path), references)
        return self._configs[path]

    def projects_at(self, folder: str) -> list[TsConfig]:
        """The folder's own config, then the projects that it references."""
        paths = self._finder.settings_named(folder, TSCONFIGS)
        own = next(filter(None, map(self.load, paths)), None)
        return list(self._with_references(own)) if own else []

    def _with_references(self, config: TsConfig) -> Iterator[TsConfig]:
        """The config and those that it references in its own folder or below. Others are dependencies."""
        pending, seen = [config], {config}
        for found in pending:
            yield found
            for reference in found.references:
                if not below(reference, config.folder):
                    continue
                if not (loaded := self.load(reference)):
                    self._note_missing(found.path, "references", below(reference, found.folder) or reference)
                elif loaded not in seen:
                    pending.append(loaded)
                    seen.add(loaded)

    def _merged(self, path: str) -> dict[str, _Setting]:
        """Visits the config and its bases from the strongest to the weakest, so the first value of a key stays."""
        settings: dict[str, _Setting] = {}
        assumed: dict[str, _Setting] = {}
        seen = set()
        pending: list[tuple[str, ...]] = [(path,)]
        while pending:
            *chain, current = pending.pop()
            if current in chain or len(chain) > MAX_EXTENDS_DEPTH:
                self._finder.problems[path] = f"its `extends` goes in a circle or over {MAX_EXTENDS_DEPTH} levels deep"
            elif current not in seen:
                seen.add(current)
                document = self._finder.settings(current) or {}
                own = field(document, "compilerOptions", dict)
                own = own | {key: document[key] for key in ("files", "include", "exclude") if key in document}
                folder = parent(current)
                settings = {key: (value, folder) for key, value in own.items()} | settings
                pending += ((*chain, current, base) for base in self._bases_of(current, document))
                if any(map(is_verbatim_base, strings(document.get("extends")))):
                    assumed["verbatimModuleSyntax"] = (True, folder)
        return assumed | settings

    def _bases_of(self, path: str, document: dict[str, Any]) -> list[str]:
        if path not in self._bases:
            self._bases[path] = []
            for specifier in (specifier.replace("\\", "/") for specifier in strings(document.get("extends"))):
                if base := self.extended(parent(path), specifier):
                    self._bases[path].append(base)
                elif self._places(parent(path), specifier):
                    self._note_missing(path, "extends", specifier)
        return self._bases[path]

    def _note_missing(self, config: str, key: str, named: str) -> None:
        if not is_generated(named):
            self._finder.problems[config] = f"its `{key}` names {named}, which is missing or ignored by git"

    def extended(self, folder: str, specifier: str) -> str | None:
        """None for a config that is missing or comes from an outside package."""
        paths = self._places(folder, specifier)
        candidates = (candidate for path in paths for candidate in (path, path + ".json", join(path, "tsconfig.json")))
        return next((path for path in candidates if self._finder.settings(path) is not None), None)

    def _places(self, folder: str, specifier: str) -> list[str]:
        """Where in the repository an `extends` may lead."""
        _, installed, package_path = specifier.rpartition("node_modules/")
        is_relative = specifier.startswith(".") and not installed
        return [join(folder, specifier)] if is_relative else self._in_package(folder, package_path)

    def _in_package(self, folder: str, specifier: str) -> list[str]:
        name, subpath = split_name(specifier)
        package = self._packages.named(folder, name)
        if not package:
            return []
        exported = package.outputs("exports", "." + subpath, frozenset({"require", "node", "types"}))
        outputs = [output for output in exported if output.endswith(".json")]
        outputs.append(subpath[1:] or field(package.manifest, "tsconfig", str))
        return [join(package.folder, output) for output in outputs]


def _glob(pattern: str) -> str:
    """The compiler has no braces, and `**` inside a name is just `*`."""
    names = pattern.replace("{", "?").split("/")
    return "/".join(re.sub(r"\*+", "*", name) if "**" in name and name != "**" else name for name in names)
