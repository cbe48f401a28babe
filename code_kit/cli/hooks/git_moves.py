"""What git did to a file during a tool call, as HEAD's reflog tells it."""

import os
import re
from itertools import pairwise

from code_kit.files import read_existing
from code_kit.index import git
from code_kit.index.git.checkout import arriving
from code_kit.index.project import Project, as_bytes

_MOST_MOVES = 500
_COMMITS = re.compile(r"commit(?! \(merge\))|revert|am\b")
_GOES_TO_A_COMMIT = re.compile(r"checkout|reset|[^:]*\((?:start|abort)\):|.*: Fast-forward$")


class GitMoves:
    def __init__(self, project: Project, name: str, reflogs: dict[str, int], since: float) -> None:
        """`reflogs` has the size of each reflog at the time `since`, which alone is only exact to the second."""
        self._project, self._since = project, since
        self._name = project.relative(name, project.root)
        options = ("-g", f"-{_MOST_MOVES}", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
        lines = (project.git_dir and git.attempt(project.top, "log", *options)) or ""
        entries = [f"{line} ".split(" ", 2) for line in lines.split("\n") if line]
        count = sum(int(time.removeprefix("HEAD@{")[:-1]) >= int(since) for _, time, _ in entries)
        if (log := f"{project.git_dir}/logs/HEAD") in reflogs and os.path.exists(log):
            with open(log, "rb") as file:
                file.seek(reflogs[log])
                count = file.read().count(b"\n")
        moves = reversed(entries[: count + 1])
        self._steps = [(action.strip(), content_at(project, commit, name)) for commit, _, action in moves]
        """Oldest first. The first is where HEAD stood before."""

    def at_first(self) -> bytes | None:
        return self._steps[0][1] if self._steps else None

    def committed(self) -> list[bytes | None]:
        """The contents that the call's own commits gave the file."""
        return [content for action, content in self._changes() if _COMMITS.match(action)]

    def brought(self, *, with_merges: bool) -> list[bytes | None]:
        """The contents that a checkout, a pull or the like gave it, in order. A merge may hold both sides' changes."""
        contents = [
            content
            for action, content in self._changes()
            if _GOES_TO_A_COMMIT.match(action) or (with_merges and not _COMMITS.match(action))
        ]
        return contents + self._from_unfinished_merge() if with_merges else contents

    def _changes(self) -> list[tuple[str, bytes | None]]:
        return [step for before, step in pairwise(self._steps) if step[1] != before[1]]

    def _from_unfinished_merge(self) -> list[bytes | None]:
        project = self._project
        if project.git_dir and git.run(project.root, "ls-files", "--unmerged", "--", as_bytes(self._name)):
            return [read_existing(project.absolute(self._name))]
        if self._name in arriving(project) and os.path.getmtime(f"{project.git_dir}/MERGE_HEAD") >= self._since:
            return [content_at(project, "", self._name)]
        return []


def content_at(project: Project, commit: str, name: str) -> bytes | None:
    """An empty `commit` stands for what is staged."""
    if not project.git_dir:
        return None
    path = project.from_top(project.relative(name, project.root))
    process = git.start(project.top, "cat-file", "blob", as_bytes(f"{commit}:{path}"))
    content = git.finish(process, succeeds=(0, 128))
    return None if process.returncode else content
