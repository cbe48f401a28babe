"""Looks things up by name: paths, imported names and packages, and the files that nothing imports."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from code_kit.errors import UserError
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.graph.re_exports import file_behind
from code_kit.index.queries.arguments import Selection, nearest_path, select
from code_kit.index.queries.selectors import Selector, parse_selector
from code_kit.paths import basename
from code_kit.wording import suggestion

_SHORTLIST = 2000
_Place = tuple[str | None, str | None]


class Origin(NamedTuple):
    """Where a name comes from, and the imports that take it from there, directly or through re-exports."""

    path: str | None
    package: str | None
    """Set instead of the path for an outside package or a builtin. Neither is set where that is not known."""
    uses: list[Import]


class Matches(NamedTuple):
    files: list[str]
    origins: list[Origin]
    package_uses: list[Import]


def find(graph: Graph, text: str, exclude: tuple[str, ...], *, only_orphans: bool, with_loads: bool = False) -> Matches:
    """Raises UserError if nothing is called that."""
    is_excluded = select(exclude, graph, is_optional=True).has_file
    files = list(filter(_path_test(graph, text), graph.listing.files()))
    origins = [] if only_orphans else _origins_of(graph, text)
    uses = (
        []
        if only_orphans
        else graph.imports(where.ALL, where.one_of("package", [text, "node:" + text]), where.AS_WRITTEN)
    )
    if text and not (files or origins or uses):
        raise UserError(f"Nothing here is called {text}.{_nearest(graph, text, with_names=not only_orphans)}")
    if only_orphans:
        imported = graph.targets(where.ALL, where.OF_A_FILE, where.Condition("target != source"))
        files = sorted(set(files).intersection(graph.sources()) - imported)

    def kept(imports: list[Import]) -> list[Import]:
        left = [found for found in imports if not is_excluded(found.source)]
        return graph.prepare_loads(left) if with_loads else left

    origins = [origin._replace(uses=left) for origin in origins if (left := kept(origin.uses))]
    return Matches([path for path in files if not is_excluded(path)], origins, kept(uses))


def _path_test(graph: Graph, text: str) -> Callable[[str], bool]:
    selector = parse_selector(text or ".")
    if selector.kind != "glob":
        return select([text], graph).has_file
    if any(mark in text for mark in "*?{"):
        return Selection([Selector("glob", text if "/" in text else "**/" + text)], graph).has_file
    part = text.lower().removeprefix("./")
    return lambda path: part in path.lower()


def _origins_of(graph: Graph, name: str) -> list[Origin]:
    """One for each place that the name is imported from, the most used first."""
    declaration = cache(lambda path: _declaration(graph, path, name))
    uses = defaultdict(list)
    for found in graph.imports(where.ALL, where.takes_name(name), where.AS_WRITTEN) if "," not in name else ():
        uses[declaration(found.target) if found.state == "file" else _outside(found)].append(found)
    origins = [Origin(*place, imports) for place, imports in uses.items()]
    return sorted(origins, key=lambda origin: (-len(origin.uses), origin.path or "", origin.package or ""))


def _declaration(graph: Graph, path: str, name: str) -> _Place:
    """The one file or package that declares a name which a file exports."""
    declared, possible = [], set[_Place]()
    pending = [(path, name)]
    seen = set(pending)
    for path, name in pending:
        exports, steps = graph.exports(path), [] if name == "*" else graph.re_exports.steps(path, name)
        if name == "*" or name in exports.own:
            declared.append(path)
        elif not steps and not (exports.complete and (exports.stars or exports.forwarded)):
            possible.add((path, None))
        possible.update(_outside(step.through) for step in steps if not file_behind(step.through))
        following = [(inner, step.name) for step in steps if (inner := file_behind(step.through))]
        pending += (step for step in following if step not in seen)
        seen.update(following)
    return (declared[0], None) if declared else possible.pop() if len(possible) == 1 else (None, None)


def _outside(found: Import) -> _Place:
    return None, None if found.state == "unresolved" else found.package


def _nearest(graph: Graph, text: str, *, with_names: bool) -> str:
    paths = graph.listing.files()
    known = sorted({basename(path).partition(".")[0] for path in paths})
    if with_names:
        names = {name.removeprefix("type ") for (listed,) in graph.rows("DISTINCT names") for name in listed.split(",")}
        known += sorted(names.union(graph.packages()))
    # Comparing letter by letter is too slow for every name of a large repository.
    letters = set(text.lower())
    known.sort(key=lambda name: len(letters.symmetric_difference(name.lower())) + abs(len(name) - len(text)))
    by_path = nearest_path(text, paths) if "/" in text and not text.startswith("@") else ""
    return by_path or suggestion(text, known[:_SHORTLIST])
