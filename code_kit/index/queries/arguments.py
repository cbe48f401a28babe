"""Selectors as commands take them: a path may start at the current folder, and a name needs no prefix."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from code_kit.errors import UserError
from code_kit.index.graph.graph import Graph
from code_kit.index.queries.places import Places, place_of
from code_kit.index.queries.selectors import Selector, parse_selector
from code_kit.index.queries.tags import Manifests
from code_kit.paths import basename, upwards
from code_kit.wording import suggestion

_SHORTLIST = 50


class Selection:
    """Tests files and targets against some selectors. A file may be selected in any of the graphs."""

    def __init__(self, selectors: Iterable[Selector], *graphs: Graph) -> None:
        self.selectors = tuple(selectors)
        self._places = list(map(_listed, graphs)) if self.selectors else []
        self.has_file = cache(self._has)

    def has_target(self, target: str | None, package: str | None) -> bool:
        return bool(place := place_of(target, package)) and self.has_file(place)

    def _has(self, place: str) -> bool:
        known = [places.covering([place]) for places in self._places]
        is_taken = any(place in places.selected(self.selectors) for places in known)
        return is_taken and not any(places.removed(self.selectors, {place}) for places in known)


def select(arguments: Iterable[str], *graphs: Graph, is_optional: bool = False) -> Selection:
    """Raises UserError for an argument that selects nothing, but for a pattern that `is_optional`."""
    return Selection((_selector(argument, graphs, is_optional) for argument in arguments), *graphs)


def select_files(
    graph: Graph, arguments: Iterable[str], if_missing: Callable[[str], list[str]] | None = None
) -> list[str]:
    """The files, in the order of the arguments. `if_missing` may give those of a plain path that does not exist."""
    project, listing = graph.project, graph.listing
    taken: list[str] = []
    selectors = []
    for argument in arguments:
        is_missing = not _path_in(argument, [graph]) and _is_plain(parse_selector(argument))
        if is_missing and if_missing and not argument.startswith("!") and (files := if_missing(argument)):
            taken += files
            continue
        selectors.append(selector := _selector(argument, [graph], is_optional=argument.startswith("!")))
        if selector.kind == "path" and not selector.removes:
            place = project.from_top(selector.value)
            taken += map(project.from_root, [place] if listing.is_file(place) else listing.below(place and place + "/"))
        elif not selector.removes:
            files = sorted(_listed(graph).selected((selector,)))
            if not files:
                raise UserError(f"{argument} has no file in this project. See who imports it with: code-kit find")
            taken += files
    removed = Selection((selector._replace(removes=False) for selector in selectors if selector.removes), graph)
    return [path for path in dict.fromkeys(taken or listing.files()) if not removed.has_file(path)]


def _selector(argument: str, graphs: Sequence[Graph], is_optional: bool) -> Selector:
    """A path wins, then a layer, then a package."""
    if found := _path_in(argument, graphs):
        return found
    selector = parse_selector(argument)
    if not _is_plain(selector):
        candidates = [selector]
    elif found := _path_in(selector.value, graphs):
        return found._replace(removes=selector.removes)
    else:
        candidates = [selector._replace(kind=kind) for kind in ("layer", "package")]
    if is_optional and selector.kind in ("glob", "regex") and len(candidates) == 1:
        return selector
    for candidate in candidates:
        if any(_selects_something(candidate, graph) for graph in graphs):
            return candidate
    raise UserError(_not_found(selector, graphs[0]))


def _path_in(argument: str, graphs: Sequence[Graph]) -> Selector | None:
    project = graphs[0].project
    path = project.relative(argument)
    listed = project.from_top(path)
    exists = argument and any(graph.listing.is_file(listed) or graph.listing.is_folder(listed) for graph in graphs)
    return Selector("path", path) if exists else None


def _is_plain(selector: Selector) -> bool:
    return selector.kind == "glob" and not any(mark in selector.value for mark in "*?{")


def _selects_something(selector: Selector, graph: Graph) -> bool:
    if selector.kind == "layer" and selector.value in graph.options.layers:
        return True
    places, taking = _listed(graph), (selector._replace(removes=False),)
    if selector.kind == "package" and not places.selected(taking):
        places = places.covering([place_of(None, name) for name in graph.packages()])
    return bool(places.selected(taking))


def _listed(graph: Graph) -> Places:
    return Places(graph.listing.files(), graph.options, Manifests(graph.snapshot, graph.resolver.finder.kept))


def _not_found(selector: Selector, graph: Graph) -> str:
    kind, value, _ = selector
    if kind == "layer":
        return f'There is no layer "{value}".{suggestion(value, graph.options.layers)}'
    if kind == "tag":
        return f'No file has the tag "{value}".{suggestion(value, _listed(graph).tags())}'
    if kind != "package" and not _is_plain(selector):
        return f"No file matches {value}. Patterns start at the project's root, as in **/*.test.ts."
    packages = [*_listed(graph).packages, *graph.packages()]
    if kind == "package":
        return f'There is no package "{value}" here, and nothing imports one.{suggestion(value, packages)}'
    path = nearest_path(graph.project.relative(value), graph.listing.files())
    name = suggestion(value, [*graph.options.layers, *packages])
    nearest = (path or name) if "/" in value and not value.startswith("@") else (name or path)
    return f"{value} is no file or folder of this project, nor a layer or a package.{nearest}"


def nearest_path(path: str, files: list[str]) -> str:
    """` Did you mean "x"?` for the nearest file or folder, or nothing."""
    known = sorted({place for file in files for place in upwards(file) if place})
    if ends_alike := [place for place in known if place.endswith("/" + path)]:
        return f' Did you mean "{min(ends_alike, key=len)}"?'
    segments = set(path.split("/"))
    name = basename(path)

    def likeness(place: str) -> tuple[int, int]:
        shared = len(segments.intersection(place.split("/"))) + basename(place).startswith(name[:3])
        return shared, -abs(len(place) - len(path))

    # Comparing letter by letter is too slow for every path of a large repository.
    return suggestion(path, heapq.nlargest(_SHORTLIST, known, key=likeness))
