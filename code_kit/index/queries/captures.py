"""Matches a glob against many sorted paths at once, and fills in what `<name>` has captured."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from code_kit.globs import expand, glob_regex, split_glob

Captures = tuple[tuple[str, str], ...]
"""Each name with its value, sorted."""
Matches = dict[Captures, set[str]]

# `(?<name>` and `\k<name>` belong to a regular expression.
_CAPTURE = r"(?<!\(\?)(?<!\\k)<(\w+)>"


def capture_names(text: str) -> list[str]:
    return re.findall(_CAPTURE, text) if "<" in text else []


def filled(text: str, value_of: Callable[[str], str | None]) -> str:
    """A capture without a value stays as it is."""

    def value(capture: re.Match[str]) -> str:
        return capture[0] if (found := value_of(capture[1])) is None else found

    return re.sub(_CAPTURE, value, text) if "<" in text else text


def match_paths(glob: str, paths: Sequence[str], *, below: bool = True) -> Matches:
    """`paths` are sorted. With `below`, a glob that matches a folder takes all in it. Raises GlobError."""
    matches: Matches = defaultdict(set)
    for folder, rest, plain in _alternatives(glob):
        candidates = at_or_below(folder[:-1], paths)
        if rest == "**" or not rest:
            matches[()].update(candidates if rest or below else {folder[:-1]}.intersection(candidates[:1]))
            continue
        candidates = [path for path in candidates if plain in path]
        for captures, found in _matched(folder, rest, candidates, below=below) if candidates else ():
            matches[captures].update(found)
    return matches


def match_names(glob: str, names: Iterable[str]) -> Matches:
    """For the names of layers, tags and packages, in which a slash is like any other character."""
    plain = sorted(name.replace("/", "\0") for name in names)
    matches = match_paths(glob.replace("/", "\0"), plain, below=False)
    return {
        tuple((key, value.replace("\0", "/")) for key, value in captures): {name.replace("\0", "/") for name in found}
        for captures, found in matches.items()
    }


def at_or_below(folder: str, paths: Sequence[str]) -> list[str]:
    """Of some sorted paths, that of the folder itself and those inside it."""
    if not folder:
        return list(paths)
    own = bisect_left(paths, folder)
    inside = paths[bisect_left(paths, folder + "/", own) : _past(folder, paths, own)]
    return [folder, *inside] if own < len(paths) and paths[own] == folder else list(inside)


def folders_of(glob: str) -> list[str]:
    """Prefixes, of which every match, with a slash appended, has one."""
    return [folder for folder, _, _ in _alternatives(glob)]


@cache
def _alternatives(glob: str) -> list[tuple[str, str, str]]:
    """Each as its leading folders, the rest, and the longest text that the rest must hold."""
    found = []
    for alternative in expand(glob):
        folder, wild = split_glob(filled(alternative, lambda _: "*"))
        plain = max(wild.replace("*", "/").replace("?", "/").split("/"), key=len)
        found.append((folder, alternative[len(folder) :], plain))
    return found


def _past(folder: str, paths: Sequence[str], start: int) -> int:
    return bisect_left(paths, folder + "0", start)  # The character after the slash.


def _matched(folder: str, rest: str, paths: list[str], *, below: bool) -> Iterator[tuple[Captures, list[str]]]:
    """Once a folder matches, the paths in it need no test of their own."""
    match = _compiled(rest, below)
    position = 0
    while position < len(paths):
        start, path = position, paths[position]
        position += 1
        if found := match(path + "/", len(folder)):
            if len(folder) < found.end() <= len(path):
                position = _past(path[: found.end() - 1], paths, position)
            captured = ((name[1:], value) for name, value in found.groupdict().items())
            yield tuple(sorted(captured)), paths[start:position]


@cache
def _compiled(glob: str, below: bool) -> Callable[[str, int], re.Match[str] | None]:
    seen = set()

    def group(name: str) -> str:
        is_repeated = name in seen
        seen.add(name)
        return f"(?P=_{name})" if is_repeated else f"(?P<_{name}>[^/]+?)"

    return re.compile(filled(glob_regex(glob, "" if below else r"\Z"), group)).match
