"""Tells which paths are ignored: by asking git, or outside git by reading the .gitignore files."""

import contextlib
import os
from _thread import start_new_thread
from collections.abc import Callable, Iterable, Iterator
from typing import IO

lazy from pathspec import GitIgnoreSpec

from code_kit.batches import batches
from code_kit.files import read_existing
from code_kit.index import git
from code_kit.index.project import Project, as_bytes, as_text, on_disk
from code_kit.paths import below, inherited, join, parent, upwards

_PIPE_BYTES = 4096  # Every pipe holds so much.


class IgnoreRules:
    """The rules as they are now. Paths are relative to the top, and need not exist. `close` it after use."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.answers: dict[str, bool] = {}
        self._patterns: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}
        self._process: git.Process | None = None

    def ignore(self, path: str) -> bool:
        if path not in self.answers:
            self.ask_about([path])
        return self.answers[path]

    def ask_about(self, paths: Iterable[str], meanwhile: Callable[[], object] = tuple) -> None:
        """Adds them to `answers`. If git has to be asked, `meanwhile` runs while it works."""
        new = [path for path in paths if path not in self.answers]
        inside = [path for path in new if not path.startswith("../")]
        if self._project.git_dir:
            ignored = self._untracked(self._listed_by_git(inside, meanwhile)) if inside else set()
        else:
            ignored = {path for path in inside if any(self._file_lists(it, it != path) for it in upwards(path) if it)}
        self.answers |= {path: path in ignored for path in new}

    def walk(self, folder: str = "") -> Iterator[str]:
        """The files below a folder that are not ignored, outside git."""
        pending = [folder]
        while pending:
            folder = pending.pop()
            try:
                entries = list(os.scandir(on_disk(self._project.top, folder)))
            except OSError:
                continue
            for entry in entries:
                path = join(folder, as_text(os.fsencode(entry.name)))
                is_folder = entry.is_dir(follow_symlinks=False)
                if entry.name in ("node_modules", ".git") or self._file_lists(path, is_folder):
                    continue
                if is_folder:
                    pending.append(path)
                else:
                    yield path

    def close(self) -> None:
        if self._process:
            git.stop(self._process)
            self._process = None

    def _untracked(self, paths: list[str]) -> set[str]:
        """This reads git's index, which takes long in a large repository."""
        listings = (git.run(self._project.top, "ls-files", "-z", "--", *map(as_bytes, it)) for it in batches(paths))
        return set(paths).difference(*(upwards(path) for listing in listings for path in git.fields(listing)))

    def _listed_by_git(self, paths: list[str], meanwhile: Callable[[], object]) -> list[str]:
        """Those that a pattern lists. One git process answers for all."""
        arguments = ("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
        env = {"GIT_LITERAL_PATHSPECS": "0", "GIT_FLUSH": "1"}
        process = self._process = self._process or git.start(self._project.top, *arguments, env=env)
        assert process.stdin and process.stdout
        _send(process.stdin, b"".join([b"./" + as_bytes(path) + b"\0" for path in paths]))
        meanwhile()
        answers, awaited = [], 4 * len(paths)  # For each: a file of rules, a line, a pattern and the path.
        while awaited:
            answers.append(os.read(process.stdout.fileno(), 1 << 16) or git.finish(process, succeeds=()))
            awaited -= answers[-1].count(b"\0")
        patterns = b"".join(answers).split(b"\0")[2::4]
        return [path for path, pattern in zip(paths, patterns, strict=True) if pattern and pattern[:1] != b"!"]

    def _file_lists(self, path: str, is_folder: bool) -> bool:
        for folder, patterns in inherited(parent(path), self._patterns, self._patterns_in):
            verdict = patterns.check_file(f"{below(path, folder)}{'/' if is_folder else ''}").include
            if verdict is not None:
                return bool(verdict)
        return False

    def _patterns_in(self, folder: str) -> list[tuple[str, GitIgnoreSpec]]:
        data = read_existing(on_disk(self._project.top, join(folder, ".gitignore")))
        try:
            return (
                [(folder, GitIgnoreSpec.from_lines(data.decode("utf-8-sig", "replace").splitlines()))] if data else []
            )
        except ValueError:
            return []


def is_ignored(project: Project, path: str) -> bool:
    """For one path from the root. One that git cannot answer for, as behind a symbolic link, is not."""
    with contextlib.closing(IgnoreRules(project)) as rules, contextlib.suppress(git.GitError):
        return rules.ignore(project.from_top(path))
    return False


def _send(pipe: IO[bytes], questions: bytes) -> None:
    """git stops reading while its answers are not read, so a thread writes what the pipe may not hold."""

    def write() -> None:
        with contextlib.suppress(OSError, ValueError):  # git has failed, which the reader reports.
            pipe.write(questions)
            pipe.flush()

    if len(questions) <= _PIPE_BYTES:
        write()
    else:
        start_new_thread(write, ())
