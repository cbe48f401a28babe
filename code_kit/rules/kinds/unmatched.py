"""The selectors that match nothing, and so may be mistyped."""

from collections.abc import Iterable

from code_kit.analyzer.languages import SOURCES
from code_kit.analyzer.resolution.builtins import BARE_BUILTINS
from code_kit.index.queries.places import Places, path_at, place_of
from code_kit.index.queries.selectors import Selector
from code_kit.rules.kinds.scope import Scope


def unmatched_selectors(scope: Scope, selectors: Iterable[Selector]) -> list[str]:
    """A package counts if it is in the workspace, built in, listed in a package.json or imported."""
    graph = scope.graph
    left = [selector for selector in selectors if str(selector) != "package:*"]

    def exists(place: str) -> bool:
        return not (path := path_at(place)) or graph.has_file(path)

    # What was matched for judging settles most of them at no cost.
    if known := scope.known_places:
        left = [selector for selector in left if not any(map(exists, known.selected(_taking(selector))))]
    left = left and _without_match(scope.places(graph.listing.files()), left)
    for names in (lambda: BARE_BUILTINS | scope.manifests.dependencies(), graph.packages):
        if any(selector.kind == "package" for selector in left):
            left = _without_match(scope.places([place_of(None, name) for name in names()]), left)
    return list(dict.fromkeys(map(str, left)))


def without_source(scope: Scope, selectors: Iterable[Selector]) -> list[Selector]:
    """Of those that choose what a rule holds for, the ones that match no source file."""
    choosing = [selector for selector in selectors if not selector.removes]
    if not choosing:
        return []
    listing = scope.graph.listing
    sources = {path for path in listing.files() if path.endswith(SOURCES)}
    places = scope.places(sources)
    return [selector for selector in choosing if sources.isdisjoint(places.selected(_taking(selector)))]


def _without_match(places: Places, selectors: Iterable[Selector]) -> list[Selector]:
    return [selector for selector in selectors if not places.selected(_taking(selector))]


def _taking(selector: Selector) -> tuple[Selector]:
    return (selector._replace(removes=False).with_captures(()),)
