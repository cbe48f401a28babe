"""Looks things up by name: paths, imported names and packages, and the files that nothing imports."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from code_kit.index.graph.graph import Graph, Import


class Origin(NamedTuple):
    """Where a name comes from, and the imports that take it from there, directly or through re-exports."""

    path: str | None
    package: str | None
    """Set instead of the path for an outside package or a builtin. Neither is set for unresolved imports."""
    uses: list[Import]


def origins_of(graph: Graph, name: str) -> list[Origin]:
    """One for each place that the name is imported from, the most used first."""
    named = graph.imports("instr(',' || names || ',', ?) OR instr(names || ',', ?)", [f",{name},", f"type {name},"])
    declaration = cache(lambda path: _declaration(graph, path, name))
    uses = defaultdict(list)
    for found in named if "," not in name else ():
        uses[declaration(found.target) if found.state == "file" else _outside(found)].append(found)
    origins = [Origin(*place, imports) for place, imports in uses.items()]
    return sorted(origins, key=lambda origin: (-len(origin.uses), origin.path or "", origin.package or ""))


def imports_of_package(graph: Graph, name: str) -> list[Import]:
    return graph.imports("package IN (?, ?)", [name, "node:" + name])


def imported_names(graph: Graph) -> list[str]:
    """Every name and package that something imports, sorted."""
    lists = graph.column("SELECT DISTINCT names FROM imports")
    names = {name.removeprefix("type ") for listed in lists for name in listed.split(",")}
    return sorted(names.union(graph.column("SELECT DISTINCT package FROM imports WHERE package IS NOT NULL")))


def orphans(graph: Graph) -> list[str]:
    """The source files that no other file imports, sorted."""
    imported = "SELECT target FROM imports WHERE state = 'file' AND target != source"
    return sorted(graph.column(f"SELECT source FROM files WHERE source NOT IN ({imported})"))


def _declaration(graph: Graph, path: str, name: str) -> tuple[str | None, str | None]:
    """Follows re-exports to the file that declares a name. Where the trail is lost, the last file that named it."""
    last_known: tuple[str | None, str | None] = (path, None)
    pending = [(path, name)]
    seen = set(pending)
    while pending:
        path, name = pending.pop()
        exports = graph.exports(path)
        if name in exports.own:
            return path, None
        passed_on = {found.specifier: found for found in graph.imports("source = ? AND passes_on", [path])}
        if name in exports.forwarded:
            specifier, name, _ = exports.forwarded[name]
            found = passed_on.get(specifier)
            if not found or found.state != "file":
                return _outside(found) if found else (path, None)
            last_known, pending, steps = (found.target, None), [], [found]
        else:
            steps = [passed_on[specifier] for specifier, _ in reversed(exports.stars) if specifier in passed_on]
        following = [(found.target or "", name) for found in steps if found.state == "file" and name != "*"]
        pending += (step for step in following if step not in seen)
        seen.update(following)
    return last_known


def _outside(found: Import) -> tuple[None, str | None]:
    return None, None if found.state == "unresolved" else found.package
