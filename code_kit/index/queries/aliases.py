"""Guesses the `importAliases` entry that would resolve imports behind an unknown alias."""

from collections import Counter, defaultdict
from posixpath import commonprefix

from code_kit.analyzer.resolution.finder import Finder
from code_kit.index.graph.model import Import
from code_kit.index.snapshots.listing import Listing
from code_kit.paths import basename, join, parent

_UNKNOWN_FOLDER = "path/to/its/folder"


def guess_aliases(snapshot: Listing, unknown: list[Import]) -> dict[Import, tuple[str, str]]:
    """For each import, its alias and the path under which the most imports of that alias would be found."""
    by_name = defaultdict(set)
    for path in snapshot.below(snapshot.project.prefix):
        module = parent(path) if basename(path).startswith("index.") else path
        by_name[_name(module)].add(module)
    finder = Finder(snapshot)
    split = {found: _split(found.specifier) for found in unknown}
    places = {}
    for alias, rest in set(split.values()):
        modules = by_name[_name(rest or alias.lstrip("@~#$/"))]
        roots = {"/".join(module.split("/")[: -rest.count("/") - 1]) if rest else module for module in modules}
        places[alias, rest] = [root for root in roots if finder.module(join(root, rest))]
    votes = Counter((alias, root) for (alias, _), roots in places.items() for root in roots)
    roots_of = defaultdict(list)
    for alias, root in votes:
        roots_of[alias].append(root)
    guesses = {}
    for found, (alias, rest) in split.items():
        source = snapshot.project.from_top(found.source)
        choices = places[alias, rest] or roots_of[alias]
        ranked = ((len(commonprefix([parent(root), source])), votes[alias, root], root) for root in choices)
        best = max(ranked, default=None)
        guesses[found] = (
            alias,
            (snapshot.project.from_root(best[2] + "/").rstrip("/") or ".") if best else _UNKNOWN_FOLDER,
        )
    return guesses


def _split(specifier: str) -> tuple[str, str]:
    request = specifier.partition("?")[0]
    slash = request.find("/", 1)
    return (request, "") if slash < 0 else (request[:slash], request[slash + 1 :])


def _name(path: str) -> str:
    return basename(path.removesuffix("/index")).partition(".")[0]
