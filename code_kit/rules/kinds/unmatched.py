"""The selectors that match nothing, and so may be mistyped."""

from collections.abc import Collection, Iterable

from code_kit.analyzer.languages import SOURCES
from code_kit.analyzer.resolution.builtins import BARE_BUILTINS
from code_kit.analyzer.resolution.manifests import may_give_tags
from code_kit.index.project import short_name
from code_kit.index.queries.places import path_at, place_of
from code_kit.index.queries.selectors import Selector
from code_kit.rules.kinds.scope import Scope


def unmatched_selectors(scope: Scope, selectors: Iterable[Selector]) -> list[str]:
    """A package counts if it is in the workspace, built in, listed in a package.json or imported."""
    graph = scope.graph

    left = _without_file(scope, [selector for selector in selectors if str(selector) != "package:*"], ("",))
    packages = [selector for selector in left if selector.kind == "package"]

    def unknown_packages() -> list[str]:
        names = BARE_BUILTINS.union(scope.manifests.dependencies(), imported)
        return list(map(str, _without_match(scope, {place_of(None, name) for name in names}, packages)))

    def unless_manifests_changed(stored: list[str], changed: set[str]) -> list[str] | None:
        return None if may_give_tags(changed) else stored

    unknown: list[str] = []
    if packages:
        imported = graph.packages()
        key = f"unknown packages {[*map(str, packages), short_name(ascii(imported))]!a}"
        unknown = graph.summaries.get(key, unknown_packages, unless_manifests_changed)
    return [str(selector) for selector in left if selector.kind != "package" or str(selector) in unknown]


def without_source(scope: Scope, selectors: Iterable[Selector]) -> list[Selector]:
    """Of those that choose what a rule holds for, the ones that match no source file."""
    return _without_file(scope, [selector for selector in selectors if not selector.removes], SOURCES)


def _without_file(scope: Scope, selectors: list[Selector], endings: tuple[str, ...]) -> list[Selector]:
    graph, by_text = scope.graph, {str(selector): selector for selector in selectors}

    def counts(path: str) -> bool:
        return bool(path) and path.endswith(endings) and not path.startswith("../")

    def among(paths: Iterable[str], texts: list[str]) -> list[str]:
        return texts and list(
            map(str, _without_match(scope, set(filter(counts, paths)), map(by_text.__getitem__, texts)))
        )

    def in_the_tree() -> list[str]:
        left = list(by_text)
        if known := scope.known_places:  # What was matched for judging settles most of them at no cost.
            matched = {text: map(path_at, known.selected(_taking(by_text[text]))) for text in left}
            left = [text for text in left if not any(counts(path) and graph.has_file(path) for path in matched[text])]
        return among(graph.listing.files(), left)

    def fit(stored: list[str], changed: set[str]) -> list[str] | None:
        return among(changed, stored) if all(map(graph.has_file, changed)) and not may_give_tags(changed) else None

    if not by_text or scope.borrowed_tags:
        return [by_text[text] for text in by_text and in_the_tree()]
    return [by_text[text] for text in graph.summaries.get(f"unmatched {[*by_text, *endings]!a}", in_the_tree, fit)]


def _without_match(scope: Scope, places: Collection[str], selectors: Iterable[Selector]) -> list[Selector]:
    known = scope.places(places)  # It may hold more.
    return [selector for selector in selectors if known.selected(_taking(selector)).isdisjoint(places)]


def _taking(selector: Selector) -> tuple[Selector]:
    return (selector._replace(removes=False).with_captures(()),)
