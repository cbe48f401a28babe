"""Follows a path that is gone through git's history, and from there into a snapshot."""

import contextlib
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import partial

from code_kit.analyzer.languages import SCRIPTS, SOURCES
from code_kit.batches import batches
from code_kit.index import git
from code_kit.index.project import as_bytes, as_text
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.snapshots.listing import Listing

_DIFF = ("-z", "--name-status", "--find-renames", "-l0")
_REMOVALS = ("log", "-m", "--no-renames", "--no-follow", "--no-show-signature", "--diff-filter=D", "--format=%H", "-s")
_MAX_RENAMES_IN_A_ROW = 20
_MAX_COMPARED = 40  # In the history, reading each file takes a process.
_PATH_STRING = rb"""(?<=['"])(?:\.|[^'"\n/]*+/)[^'"\n]*+(?=['"])"""
_Read = Callable[[str, bool], bytes]
"""Takes a path, and whether it is an old one."""
_WORD = rb"""'[^'\n]*'|"[^"\n]*"|([A-Za-z_$][\w$]*)"""
_KEYWORDS = frozenset(
    b" import export from require module exports default as type const let var function return".split(b" ")
)


def follow_renames(
    snapshot: Snapshot, gone: Iterable[str], candidates: Iterable[str], before: Snapshot | None = None
) -> dict[str, str]:
    """Where each of the `gone` paths is now, or was last. Paths are relative to the root.

    An uncommitted file is recognised only among `candidates`. `before` may hold the gone ones, uncommitted.
    """
    project = snapshot.project
    places = {path: project.from_top(path) for path in gone}
    present = [path for path in map(project.from_top, set(candidates)) if snapshot.is_file(path)]
    if before:
        places = _moved(places, _pair_contents(before, snapshot, places.values(), present))
    tip = git.find_commit(project.top, getattr(snapshot, "commit", None) or "HEAD") if project.git_dir else None
    if tip and (lost := {place for place in places.values() if not snapshot.is_file(place)}):
        committed = commit_tree(project, tip)
        for _ in range(_MAX_RENAMES_IN_A_ROW):
            steps = _renames_in_history(project.top, tip, sorted(lost - committed.blobs.keys()))
            places = _moved(places, steps)
            lost = {place for place in steps.values() if not snapshot.is_file(place)}
        places = _moved(places, _pair_contents(committed, snapshot, places.values(), present))
    return {path: project.from_root(place) for path, place in places.items()}


def renames_between(old: Listing, new: Listing) -> dict[str, str]:
    """For each file that has moved, its old path by its new, each from its own root. In doubt, a namesake counts."""
    old_paths, new_paths = set(old.files()), set(new.files())
    gone, added = map(old.project.from_top, old_paths - new_paths), map(new.project.from_top, new_paths - old_paths)
    pairs = _pair_contents(old, new, filter(_is_read, gone), list(filter(_is_read, added)), by_name_alone=True)
    return {new.project.from_root(to): old.project.from_root(source) for source, to in pairs.items()}


def _is_read(path: str) -> bool:
    return path.endswith((*SOURCES, ".json"))


def _moved(places: dict[str, str], steps: dict[str, str]) -> dict[str, str]:
    return {path: steps.get(place, place) for path, place in places.items()}


def _renames_in_history(top: str, tip: str, paths: list[str]) -> dict[str, str]:
    """Where the latest commit that removed each path took it."""
    renames: dict[str, str] = {}
    for batch in batches(paths):
        commits = git.run(top, *_REMOVALS, tip, "--", *map(as_bytes, batch)).split()
        wanted = set(batch)
        for commit in reversed(dict.fromkeys(commits)):
            changes = git.run(top, "diff-tree", "-r", "-m", "--no-commit-id", *_DIFF, commit)
            pairs = _pairs(changes, str, partial(_content_in, top, commit), _share_words)
            renames |= {old: new for old, new in pairs.items() if old in wanted}
    return renames


def _pair_contents(
    old: Snapshot, new: Snapshot, old_paths: Iterable[str], new_paths: Collection[str], *, by_name_alone: bool = False
) -> dict[str, str]:
    """Has git compare the files that only `old` has with those that only `new` has."""
    sides = {
        "old": (old, sorted({path for path in old_paths if old.is_file(path) and not new.is_file(path)})),
        "new": (new, sorted(path for path in new_paths if not old.is_file(path))),
    }
    if not all(paths for _, paths in sides.values()):
        return {}
    names = {}
    contents = {}
    with tempfile.TemporaryDirectory() as folder:
        for side, (snapshot, paths) in sides.items():
            os.mkdir(os.path.join(folder, side))
            for number, path in enumerate(paths):
                name = f"{side}/{side}{number}"
                names[name] = path
                with contextlib.suppress(OSError), open(os.path.join(folder, name), "wb") as file:
                    contents[path] = snapshot.read(path).replace(b"\r\n", b"\n")
                    file.write(contents[path])
        changes = git.finish(git.start(folder, "diff", "--no-index", *_DIFF, "old", "new"), succeeds=(0, 1))
    are_alike = (lambda *_: True) if by_name_alone else _share_words
    return _pairs(as_text(changes), names.__getitem__, lambda path, _: contents.get(path, b""), are_alike)


def _content_in(top: str, commit: str, path: str, is_old: bool) -> bytes:
    commits = git.run(top, "rev-parse", commit + "^@").split() if is_old else [commit]
    texts = (git.attempt(top, "cat-file", "blob", as_bytes(f"{one}:{path}")) for one in commits)
    return next(filter(None, texts), "").encode()


def _share_words(one: bytes, other: bytes) -> bool:
    """Whether two files use mostly the same names. A move changes specifiers, which do not count."""
    fewer, more = sorted((set(re.findall(_WORD, text)) - _KEYWORDS for text in (one, other)), key=len)
    return 2 * len(fewer & more) > len(fewer) or not more


def _pairs(
    changes: str, path_of: Callable[[str], str], read: _Read, are_alike: Callable[[bytes, bytes], bool]
) -> dict[str, str]:
    """The renames in git's output, and moves that it misses because fixing the imports rewrote most of a small file."""
    renames = {}
    unpaired: dict[str, set[str]] = defaultdict(set)
    entries = iter(git.fields(changes))
    for status in entries:
        path = path_of(next(entries))
        if status.startswith("R"):
            renames[path] = path_of(next(entries))
        else:
            unpaired[status].add(path)
    namesakes = _namesakes(unpaired["D"] | renames.keys(), unpaired["A"] | set(renames.values()))
    namesakes = {
        source: to
        for source, to in namesakes.items()
        if renames.get(source) == to or _stem(source) == _stem(to) or are_alike(read(source, True), read(to, False))
    }
    # Among files that are much alike, git may cross the pairs. Then their names know better.
    taken = set(namesakes.values())
    pairs = namesakes | {old: new for old, new in renames.items() if old not in namesakes or new not in taken}
    return pairs | _same_but_for_paths(unpaired["D"] - pairs.keys(), unpaired["A"] - set(pairs.values()), read)


def _same_but_for_paths(removed: set[str], added: set[str], read: _Read) -> dict[str, str]:
    """Pairs the sources that alone are equal without the paths in their strings, as `move` leaves a renamed one."""
    sides = [[path for path in paths if path.endswith(SOURCES)] for paths in (removed, added)]
    by_text: dict[bytes, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    if all(sides) and sum(map(len, sides)) <= _MAX_COMPARED:
        for side, paths in enumerate(sides):
            for path in paths:
                by_text[re.sub(_PATH_STRING, b"", read(path, side == 0)).strip()][side].append(path)
    return {old[0]: new[0] for text, (old, new) in by_text.items() if text and len(old) == len(new) == 1}


def _namesakes(removed: set[str], added: set[str]) -> dict[str, str]:
    """Pairs the paths that alone share an ending, the longest first: `a/cart/index.ts` with `b/cart/index.ts`."""
    pairs: dict[str, str] = {}
    for length in range(max((path.count("/") + 1 for path in removed), default=0), 0, -1):
        by_ending: dict[tuple[str, ...], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, paths in enumerate((removed - pairs.keys(), added - set(pairs.values()))):
            for path in paths:
                by_ending[tuple(_stem(path).split("/")[-length:])][side].append(path)
        pairs |= {old[0]: new[0] for old, new in by_ending.values() if len(old) == len(new) == 1}
    return pairs


def _stem(path: str) -> str:
    """The same for a.js and the a.ts that it is ported to."""
    return path.rpartition(".")[0] + ".*" if path.endswith(SCRIPTS) else path
