"""The selectors that match nothing, and so may be mistyped."""

from collections.abc import Collection, Iterable

from code_kit.analyzer.languages import SOURCES
from code_kit.analyzer.resolution.builtins import BARE_BUILTINS
from code_kit.analyzer.resolution.manifests import may_give_tags
from code_kit.index.queries.places import path_at, place_of
from code_kit.index.queries.selectors import Selector
from code_kit.rules.kinds.scope import Scope


def unmatched_selectors(scope: Scope, selectors: Iterable[Selector]) -> list[str]:
    """A package counts if it is in the workspace, built in, listed in a package.json or imported."""
    graph = scope.graph
    by_text = {str(selector): selector for selector in selectors if str(selector) != "package:*"}

    def among_packages(names: Iterable[str], left: Iterable[Selector]) -> list[Selector]:
        return _without_match(scope, {place_of(None, name) for name in names}, left)

    def exists(place: str) -> bool:
        return bool(path := path_at(place)) and graph.has_file(path)

    def without_file() -> list[str]:
        left = list(by_text.values())
        if known := scope.known_places:  # What was matched for judging settles most of them at no cost.
            left = [selector for selector in left if not any(map(exists, known.selected(_taking(selector))))]
        left = left and _without_match(scope, set(graph.listing.files()), left)
        if any(selector.kind == "package" for selector in left):
            left = among_packages(BARE_BUILTINS | scope.manifests.dependencies(), left)
        return list(map(str, left))

    def fit(stored: list[str], changed: set[str]) -> list[str] | None:
        if not all(map(graph.has_file, changed)) or may_give_tags(changed):
            return None
        inside = {path for path in changed if not path.startswith("../")}
        return stored and list(map(str, _without_match(scope, inside, map(by_text.__getitem__, stored))))

    key = f"unmatched {list(by_text)!a}"
    left = [
        by_text[text]
        for text in (without_file() if scope.borrowed_tags else graph.summaries.get(key, without_file, fit))
    ]
    if any(selector.kind == "package" for selector in left):
        left = among_packages(graph.packages(), left)
    return list(map(str, left))


def without_source(scope: Scope, selectors: Iterable[Selector]) -> list[Selector]:
    """Of those that choose what a rule holds for, the ones that match no source file."""
    choosing = [selector for selector in selectors if not selector.removes]
    if not choosing:
        return []
    return _without_match(scope, {path for path in scope.graph.listing.files() if path.endswith(SOURCES)}, choosing)


def _without_match(scope: Scope, places: Collection[str], selectors: Iterable[Selector]) -> list[Selector]:
    known = scope.places(places)  # It may hold more.
    return [selector for selector in selectors if known.selected(_taking(selector)).isdisjoint(places)]


def _taking(selector: Selector) -> tuple[Selector]:
    return (selector._replace(removes=False).with_captures(()),)
