"""The config, as the rules use it."""

import os
from collections.abc import Mapping
from functools import cached_property

from code_kit.globs import Globs
from code_kit.index.graph.model import GraphOptions
from code_kit.paths import join
from code_kit.rules.rule import Document, Layer
lazy from code_kit.index.queries.selectors import Selector, selectors_in
lazy from code_kit.rules.kinds.kind import RuleKind
lazy from code_kit.rules.kinds.registry import kind_named, kind_names

SCHEMA_PATH = os.path.join(os.path.dirname(__file__), "schema.json")


class Config:
    def __init__(self, document: Document, placed: Mapping[str, str | None] | None = None) -> None:
        """`placed` puts some files in layers, whatever the globs say."""
        self.document = document
        self.is_draft = False
        """Whether it is another than the project's own, and so not the one that the baseline was recorded under."""
        self.kinds_in_use: list[str] | None = None
        """Their names, if they are known already. The other kinds are then not imported."""
        self.ignore = Globs(document.get("ignore", ()))
        self.layers = {layer["name"]: Layer(layer) for layer in document.get("layers", ())}
        self.has_lead = "lead" in document
        """Whether the rules for a team are on."""
        # `src/*` takes a deeper file only if no layer names it.
        self._claims = [(layer.paths, layer) for layer in self.layers.values()]
        self._claims += ((layer.deeper_paths, layer) for layer in self.layers.values() if layer.deeper_paths)
        self._layer_by_path: dict[str, str | None] = dict(placed or {})

    @cached_property
    def kinds(self) -> list[RuleKind]:
        """Those of which it has rules."""
        names = kind_names() if self.kinds_in_use is None else self.kinds_in_use
        return [found for kind in map(kind_named, names) if (found := kind(self.document, self.layers)).rules]

    @cached_property
    def for_edits(self) -> Config:
        """With only the rules by which a single write is judged."""
        parts = [part for kind in self.kinds for part in kind.for_edits()]
        if parts == self.kinds:
            return self
        config = Config(self.document)
        config.kinds = parts
        return config

    @cached_property
    def selectors(self) -> list[Selector]:
        """Those of its tags and of its rules."""
        of_tags = (selector for value in self.document.get("tags", {}).values() for selector in selectors_in(value))
        return list(dict.fromkeys([*of_tags, *(selector for kind in self.kinds for selector in kind.selectors())]))

    @property
    def packages_as_files(self) -> list[Selector]:
        """The `package:` selectors that stand for importers or for tagged files, which an outside package has not."""
        fields = [*self.document.get("tags", {}).values(), *(it.get("from") for it in self.document.get("forbid", ()))]
        return [one for value in fields for one in selectors_in(value) if one.kind == "package" and not one.removes]

    @property
    def uses_tags(self) -> bool:
        return any(selector.kind == "tag" for selector in self.selectors)

    @property
    def package_globs(self) -> list[str]:
        """Those of its `package:` selectors that may take the files of a package in the repository."""
        return [one.value for one in self.selectors if one.kind == "package" and one.value != "*"]

    @property
    def groupings(self) -> set[str]:
        return {by for kind in self.kinds for by in kind.groupings()}

    @property
    def has_import_rules(self) -> bool:
        return bool(self.layers or self.kinds)

    @property
    def needs_whole_graph(self) -> bool:
        return any(kind.needs_whole_graph for kind in self.kinds)

    @cached_property
    def edits_need_loads(self) -> bool:
        """Whether the verdict on a write may depend on when an import loads."""
        return any(kind.sees_loads for kind in self.for_edits.kinds)

    @cached_property
    def edits_need_whole_graph(self) -> bool:
        return self.for_edits.needs_whole_graph

    def layer_of(self, path: str) -> str | None:
        if path not in self._layer_by_path:
            self._layer_by_path[path] = None
            for paths, layer in () if path.startswith("../") else self._claims:
                if paths(path) and not layer.exclude(path):
                    self._layer_by_path[path] = layer.name
                    break
        return self._layer_by_path[path]

    def covers(self, path: str) -> bool:
        """Whether a rule judges the imports of this file."""
        in_scope = self.layer_of(path) or any(kind.covers(path) for kind in self.kinds if not kind.is_part_of_layers)
        return bool(in_scope) and not self.ignore(path)

    @cached_property
    def graph_options(self) -> GraphOptions:
        aliases: dict[str, dict[str, str]] = {}
        for folder, table in [
            ("", self.document.get("importAliases", {})),
            *self.document.get("localAliases", {}).items(),
        ]:
            plain = {prefix.removesuffix("*").removesuffix("/"): _plain_path(path) for prefix, path in table.items()}
            aliases.setdefault(_plain_path(folder), {}).update(plain)
        layers = [(name, layer.paths.patterns, layer.exclude.patterns) for name, layer in self.layers.items()]
        tags = self.document.get("tags", {})
        return GraphOptions(ascii((aliases, layers, tags)), aliases, list(self.layers), self.layer_of, tags)


def _plain_path(path: str) -> str:
    return join("", path.replace("\\", "/").rstrip("*").lstrip("/"))


NO_RULES = Config({"version": 1})
