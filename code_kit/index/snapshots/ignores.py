"""Tells which paths are ignored: by asking git, or outside git by reading the .gitignore files."""

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from code_kit.files import read_existing
from code_kit.index import git
from code_kit.index.project import Project, as_bytes, as_text, on_disk
from code_kit.paths import below, inherited, join, parent, upwards

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class IgnoreRules:
    """The rules as they are now. Paths are relative to the top, and need not exist. `close` it after use."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._answers: dict[str, bool] = {}
        self._patterns: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}
        self._process: git.Process | None = None

    def ignore(self, path: str) -> bool:
        if path.startswith("../"):
            return False
        if path not in self._answers:
            if self._project.git_dir:
                # Only for a file that a pattern lists is git's index read, which takes long in a large repository.
                is_ignored = self._git_lists(path) and not git.run(self._project.top, "ls-files", "--", as_bytes(path))
            else:
                is_ignored = any(self._file_lists(part, part != path) for part in upwards(path) if part)
            self._answers[path] = is_ignored
        return self._answers[path]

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

    def _git_lists(self, path: str) -> bool:
        """One git process answers for all paths."""
        arguments = ("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
        env = {"GIT_LITERAL_PATHSPECS": "0", "GIT_FLUSH": "1"}
        process = self._process = self._process or git.start(self._project.top, *arguments, env=env)
        assert process.stdin and process.stdout
        process.stdin.write(b"./" + as_bytes(path) + b"\0")
        process.stdin.flush()
        answer = b""
        while answer.count(b"\0") < 4:
            answer += os.read(process.stdout.fileno(), 1 << 16) or git.finish(process, succeeds=())
        _source, _line, pattern, _path = answer.split(b"\0")[:4]
        return bool(pattern) and not pattern.startswith(b"!")

    def _file_lists(self, path: str, is_folder: bool) -> bool:
        for folder, patterns in inherited(parent(path), self._patterns, self._patterns_in):
            verdict = patterns.check_file(f"{below(path, folder)}{'/' if is_folder else ''}").include
            if verdict is not None:
                return bool(verdict)
        return False

    def _patterns_in(self, folder: str) -> list[tuple[str, "GitIgnoreSpec"]]:
        from pathspec import GitIgnoreSpec  # Slow to import, and not needed inside git.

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
