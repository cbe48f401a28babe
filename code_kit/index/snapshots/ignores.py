"""Applies .gitignore files outside git."""

import os
from collections.abc import Iterator
from functools import cache

from pathspec import GitIgnoreSpec

from code_kit.index.project import as_text, on_disk
from code_kit.paths import below, join, parent, upwards


def walk(top: str, folder: str = "") -> Iterator[str]:
    """The files below a folder that are not ignored."""
    pending = [folder]
    while pending:
        folder = pending.pop()
        try:
            entries = list(os.scandir(on_disk(top, folder)))
        except OSError:
            continue
        for entry in entries:
            path = join(folder, as_text(os.fsencode(entry.name)))
            is_folder = entry.is_dir(follow_symlinks=False)
            if entry.name in ("node_modules", ".git") or _is_listed(top, path, is_folder):
                continue
            if is_folder:
                pending.append(path)
            else:
                yield path


def is_ignored(top: str, path: str) -> bool:
    return any(_is_listed(top, part, part != path) for part in upwards(path) if part)


def _is_listed(top: str, path: str, is_folder: bool) -> bool:
    for folder, patterns in _patterns_above(top, parent(path)):
        verdict = patterns.check_file(f"{below(path, folder)}{'/' * is_folder}").include
        if verdict is not None:
            return verdict
    return False


@cache
def _patterns_above(top: str, folder: str) -> list[tuple[str, GitIgnoreSpec]]:
    above = _patterns_above(top, parent(folder)) if folder else []
    try:
        with open(on_disk(top, join(folder, ".gitignore")), encoding="utf-8-sig", errors="replace") as file:
            return [(folder, GitIgnoreSpec.from_lines(file)), *above]
    except (OSError, ValueError):
        return above
