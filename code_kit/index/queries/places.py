"""Applies selectors to many files and packages at once, each selector only once.

A *place* is what an import leads to, as one string: a path, or for an import by a package's name, `path//name`.
An outside package has no path.
"""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from functools import cached_property
from itertools import takewhile

from code_kit.analyzer.resolution.builtins import BUILTIN_SCHEMES, spellings
from code_kit.errors import UserError
from code_kit.globs import GlobError
from code_kit.index.graph import where
from code_kit.index.graph.model import GraphOptions, Import
from code_kit.index.queries.captures import (
    Captures,
    Matches,
    at_or_below,
    capture_names,
    filled,
    match_names,
    match_paths,
)
from code_kit.index.queries.selectors import Selector, Selectors, selectors_in
from code_kit.index.queries.tags import Groups, Manifests
from code_kit.patterns import plain_start, searcher
lazy from code_kit.index.graph.graph import Graph

_PLACE = "ifnull(target, '') || ifnull('//' || package, '')"


def place_of(target: str | None, package: str | None) -> str:
    """Empty for an import of which neither is known."""
    return f"{target or ''}//{package}" if package else target or ""


def place_imported(found: Import) -> str:
    return place_of(found.target, found.package)


def path_at(place: str) -> str:
    return place.partition("//")[0]


def package_at(place: str) -> str:
    return place.partition("//")[2]


def leads_to(places: Collection[str]) -> where.Condition:
    return where.one_of(_PLACE, places)


def places_imported(graph: Graph, files: where.Files, *conditions: where.Condition) -> dict[str, list[str]]:
    """What each file imports. It is several times quicker than asking for the imports."""
    imported = defaultdict(list)
    for sources, places in graph.rows(f"json_group_array(source), json_group_array({_PLACE})", files, *conditions):
        for source, place in zip(json.loads(sources), json.loads(places), strict=True):
            imported[source].append(place)
    return dict(imported)


class Places:
    """Some places of a snapshot. The sets that it gives are kept, and must not be changed."""

    def __init__(self, places: Iterable[str], options: GraphOptions, manifests: Manifests) -> None:
        self.all = set(places)
        self.manifests = manifests
        self._options = options
        self._by_path: Groups = defaultdict(set)
        self._by_package: Groups = defaultdict(set)
        """The places that have a package's name, under their path and under that name."""
        self._named = {place for place in self.all if "//" in place}
        for place in self._named:
            self._by_path[path_at(place)].add(place)
            for name in spellings(package_at(place)):
                self._by_package[name].add(place)
        self._paths = sorted((self.all - self._named | self._by_path.keys()) - {""})
        self._matches: dict[tuple[str, str], Matches] = {}
        self._selected: dict[Selectors, Set[str]] = {}
        self._captured: dict[tuple[Selectors, tuple[str, ...]], dict[Captures, Set[str]]] = {}
        self._tags: Groups | None = None

    def covering(self, places: Collection[str]) -> Places:
        """Itself if it has the places, or else one that has just those."""
        is_known = self.all.issuperset(places)
        return self if is_known else Places(places, self._options, self.manifests)

    def selected(self, selectors: Selectors) -> Set[str]:
        """Raises UserError for a glob that is not valid."""
        if selectors not in self._selected:
            if len(selectors) == 1 and not selectors[0].removes:
                groups = list(self._matching(selectors[0]).values())
                self._selected[selectors] = groups[0] if len(groups) == 1 else set().union(*groups)
            else:
                self._selected[selectors] = self.among(selectors, self.all)
        return self._selected[selectors]

    def among(self, selectors: Selectors, places: Set[str]) -> Set[str]:
        """Those of some places that are selected. It takes time by their number."""
        if not places:
            return places
        taken = [places & self.selected((selector,)) for selector in selectors if not selector.removes]
        found = taken[0] if len(taken) == 1 else set().union(*taken) if taken else places
        return found - removed if (removed := self.removed(selectors, found)) else found

    def removed(self, selectors: Selectors, places: Set[str]) -> Set[str]:
        """Those of some places that a `!` names."""
        removing = tuple(selector._replace(removes=False) for selector in selectors if selector.removes)
        return self.among(removing, places) if removing else set()

    def captured(self, selectors: Selectors, names: tuple[str, ...]) -> Mapping[Captures, Set[str]]:
        """What is selected under each set of values that some captures take."""
        if not names:
            return {(): self.selected(tuple(selector.with_captures(()) for selector in selectors))}
        if (selectors, names) not in self._captured:
            groups: Matches = defaultdict(set)
            for selector in selectors:
                for captures, places in () if selector.removes else self._matching(selector).items():
                    groups[tuple(capture for capture in captures if capture[0] in names)] |= places
            self._captured[selectors, names] = {
                captures: places - self.removed(tuple(one.with_captures(captures) for one in selectors), places)
                for captures, places in groups.items()
            }
        return self._captured[selectors, names]

    def tags(self) -> Groups:
        """The paths with each tag. A definition may select by the manifests' tags, and by those defined before it."""
        if self._tags is None:
            self._tags = self.manifests.tags(self._paths)
            for template, value in self._options.tags.items():
                for captures, places in self.captured(selectors_in(value), tuple(capture_names(template))).items():
                    tag = filled(template, dict(captures).__getitem__)
                    self._tags[tag] |= set(map(path_at, places)) - {""}
                # What was found for `tag:` selectors so far lacks this definition.
                self._matches = {key: matches for key, matches in self._matches.items() if key[0] != "tag"}
                self._selected.clear()
                self._captured.clear()
        return self._tags

    @cached_property
    def packages(self) -> Groups:
        """The paths in each package of the repository."""
        return self.manifests.packages(self._paths)

    @cached_property
    def _layers(self) -> Groups:
        layers: Groups = defaultdict(set)
        for path in self._paths:
            if layer := self._options.layer_of(path):
                layers[layer].add(path)
        return layers

    def _matching(self, selector: Selector) -> Matches:
        if (key := selector[:2]) not in self._matches:
            try:
                matches = self._paths_matching(*key)
            except GlobError as error:
                raise UserError(f"The glob {selector.value} {error}.") from None
            for places in matches.values():
                places.update(*(self._by_path[path] for path in self._by_path.keys() & places))
            if selector.kind == "package":
                for captures, places in self._packages_matching(selector.value).items():
                    matches.setdefault(captures, set()).update(places)
            self._matches[key] = matches
        return self._matches[key]

    def _paths_matching(self, kind: str, value: str) -> Matches:
        if kind == "path":
            return {(): set(at_or_below(value, self._paths))}
        if kind == "glob":
            return match_paths(value, self._paths)
        if kind == "regex":
            return _match_regex(value, self._paths)
        if kind == "package":
            return {} if value == "*" or value.startswith(BUILTIN_SCHEMES) else _in_groups(value, self.packages)
        return _in_groups(value, self.tags() if kind == "tag" else self._layers)

    def _packages_matching(self, glob: str) -> Matches:
        if glob != "*":
            return _in_groups(glob, self._by_package)
        return {(): {place for place in self._by_path.get("", ()) if not package_at(place).startswith(BUILTIN_SCHEMES)}}


def _in_groups(glob: str, groups: Groups) -> Matches:
    if glob in groups or not any(mark in glob for mark in "*?{<"):
        return {(): set(groups.get(glob, ()))}
    matches = match_names(glob, groups)
    return {captures: set().union(*(groups[name] for name in names)) for captures, names in matches.items()}


def _match_regex(pattern: str, paths: list[str]) -> Matches:
    start = plain_start(pattern)
    if not (paths := list(takewhile(lambda path: path.startswith(start), paths[bisect_left(paths, start) :]))):
        return {}
    search = searcher(pattern)
    matches: Matches = defaultdict(set)
    numbers = sorted(search.groups.items())
    for path in paths:
        if groups := search(path):
            matches[tuple((name, groups[number]) for name, number in numbers)].add(path)
    return matches
