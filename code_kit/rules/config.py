"""The config, as the rules use it."""

import os
from functools import cached_property
from typing import Any

from code_kit.analyzer.documents import strings
from code_kit.analyzer.globs import Globs
from code_kit.analyzer.paths import join
from code_kit.errors import UserError
from code_kit.index.memo import remembered
from code_kit.index.project import CONFIG_PATH, Project
from code_kit.index.settings import Settings

Document = dict[str, Any]
SCHEMA_PATH = os.path.join(os.path.dirname(__file__), "config.schema.json")


class ConfigError(UserError):
    def __init__(self, name: str, problems: list[str]) -> None:
        super().__init__("\n  ".join([f"{name} is not a valid config:", *problems]))


class Rule:
    """What every rule has: the files that it covers, its reason and its mode."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.paths = Globs(document.get("paths", ["**"]))
        self.exclude = Globs(document.get("exclude", ()))
        self.why: str | None = document.get("why")
        self.mode: str = document.get("mode", "block")

    def covers(self, path: str) -> bool:
        return self.paths(path) and not self.exclude(path)


class Layer(Rule):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name: str = document["name"]
        self.may_import: list[str] = [name for name in document["mayImport"] if name != self.name]
        self.may_import_types: list[str] = document.get("mayImportTypes", [])
        self.deny_packages = Globs(document.get("denyPackages", ()), below=False)
        reach = document.get("mustNotReach", {})
        self.must_not_reach = Rule(document | reach) if reach.get("layers") or reach.get("packages") else None


class Config:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.ignore = Globs(document.get("ignore", ()))
        self.layers = {layer["name"]: Layer(layer) for layer in document.get("layers", ())}
        self.modules = [Rule(module) for module in document.get("modules", ())]
        self.cycles = Rule(document["cycles"]) if "cycles" in document else None
        self.undeclared = Rule(document["undeclaredPackages"]) if "undeclaredPackages" in document else None
        self.has_reach_rules = any(layer.must_not_reach for layer in self.layers.values())
        self.has_transitive_rules = bool(self.cycles) or self.has_reach_rules
        self.has_import_rules = bool(self.layers or self.modules or self.cycles or self.undeclared)
        self._layer_by_path: dict[str, str | None] = {}

    def layer_of(self, path: str) -> str | None:
        if path not in self._layer_by_path:
            self._layer_by_path[path] = None
            for layer in () if path.startswith("../") else self.layers.values():
                if layer.paths(path) and not layer.exclude(path):
                    self._layer_by_path[path] = layer.name
                    break
        return self._layer_by_path[path]

    def covers(self, path: str) -> bool:
        """Whether a rule judges the imports of this file."""
        in_scope = any(rule and rule.covers(path) for rule in (self.cycles, self.undeclared))
        return bool(self.layer_of(path) or self.modules or in_scope) and not self.ignore(path)

    @cached_property
    def settings(self) -> Settings:
        aliases = {
            prefix.removesuffix("*").removesuffix("/"): join("", path.replace("\\", "/").removesuffix("*").lstrip("/"))
            for prefix, path in self.document.get("importAliases", {}).items()
        }
        layers = [(name, layer.paths.patterns, layer.exclude.patterns) for name, layer in self.layers.items()]
        return Settings(ascii((aliases, layers)), aliases, self.layer_of)


NO_RULES = Config({"version": 1})


def load_config(project: Project, path: str | None = None) -> Config | None:
    """The config at `path`, or else the project's own, if it has one. Raises ConfigError."""
    location = path or os.path.join(project.root, CONFIG_PATH)
    try:
        with open(location, "rb") as file:
            return parse_config(project, file.read(), path or CONFIG_PATH)
    except OSError as error:
        if path or os.path.lexists(location):
            raise ConfigError(path or CONFIG_PATH, [f"it cannot be read: {error.strerror}"]) from None
        return None


def parse_config(project: Project, data: bytes, name: str = CONFIG_PATH) -> Config:
    def valid_config(data: bytes) -> Any:
        from code_kit.rules.validation import validate

        document, problems = validate(data)
        if problems:
            raise ConfigError(name, problems)
        return document

    return Config(remembered(project, valid_config, data, reads=(SCHEMA_PATH,)))


def globs_of(document: Document, key: str) -> Globs:
    """A field that holds one glob or a list of them."""
    return Globs(strings(document.get(key)))
