"""The config, as the rules use it."""

import os
from functools import cached_property

from code_kit.globs import Globs
from code_kit.index.graph.settings import Settings
from code_kit.paths import join
from code_kit.rules.rule import Document, Layer, Rule

SCHEMA_PATH = os.path.join(os.path.dirname(__file__), "schema.json")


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
        self.has_lead = "lead" in document
        """Whether the rules for a team are on."""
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
