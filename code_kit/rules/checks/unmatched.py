"""The selectors that match nothing, and so may be mistyped."""

from collections.abc import Iterable

from code_kit.analyzer.resolution.builtins import BARE_BUILTINS
from code_kit.index.queries.places import Places, path_at, place_of
from code_kit.index.queries.selectors import Selector
from code_kit.rules.config.model import Config
from code_kit.rules.kinds.scope import Scope


def unmatched_selectors(scope: Scope, config: Config) -> list[str]:
    """A package counts if it is in the workspace, built in, listed in a package.json or imported."""
    graph = scope.graph
    left = [selector for selector in config.selectors if str(selector) != "package:*"]

    def exists(place: str) -> bool:
        return not (path := path_at(place)) or graph.has_file(path)

    # What was matched for judging settles most of them at no cost.
    if known := scope.known_places:
        left = [selector for selector in left if not any(map(exists, known.selected(_taking(selector))))]
    left = left and without_match(scope.places(graph.listing.files()), left)
    for names in (lambda: BARE_BUILTINS | scope.manifests.dependencies(), graph.packages):
        if any(selector.kind == "package" for selector in left):
            left = without_match(scope.places([place_of(None, name) for name in names()]), left)
    return list(dict.fromkeys(map(str, left)))


def without_match(places: Places, selectors: Iterable[Selector]) -> list[Selector]:
    return [selector for selector in selectors if not places.selected(_taking(selector))]


def _taking(selector: Selector) -> tuple[Selector]:
    return (selector._replace(removes=False).with_captures(()),)
