"""Writes commits through `git fast-import`, which needs no working tree."""

import json
import os
from pathlib import Path

from benchmarks.processes import output_of

DEPTH = 50
"""How far back the base of `verify` lies, and the other branch that is switched to."""


def git(folder: Path, *arguments: str | Path, stdin: bytes = b"") -> str:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0")
    return output_of("git", *identity, *arguments, cwd=folder, stdin=stdin)


def commit(message: str, files: dict[str, str | None], *, parent: str = "", tree: str = "") -> bytes:
    """The next commit on main: `tree`, or else the last commit's, with `files` written or, for None, deleted."""
    parts = [b"commit refs/heads/main\ncommitter Benchmark <benchmark@example.com> 1700000000 +0000\n", _data(message)]
    if parent:
        parts.append(f"from {parent}\n".encode())
    if tree:
        parts.append(f'M 040000 {tree} ""\n'.encode())
    for path, text in files.items():
        quoted = os.fsencode(json.dumps(path, ensure_ascii=False))
        parts += [b"D %b\n" % quoted] if text is None else [b"M 100644 inline %b\n" % quoted, _data(text)]
    return b"".join(parts)


def store(folder: Path, commits: list[bytes]) -> None:
    git(folder, "-c", "pack.compression=1", "fast-import", "--quiet", "--force", "--depth=0", stdin=b"".join(commits))


def _data(text: str) -> bytes:
    data = os.fsencode(text)
    return b"data %d\n%b\n" % (len(data), data)
