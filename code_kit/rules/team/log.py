"""The approval log: a line of JSON for each committed change to a protected path. It only grows."""

import json
import time
from typing import Any

from code_kit.files import read_user_file
from code_kit.index import git
from code_kit.index.project import Project
from code_kit.rules.team.ownership import LOG_PATH

Record = dict[str, Any]
BY_LEAD, BY_DEPENDENCY = "lead", "dependency"
"""What a record has as its `approval` where no approval of a protected path was used."""


class LogDiff:
    """How a log differs from an earlier one. A union merge may put new lines between the old."""

    def __init__(self, old: bytes | None, new: bytes | None) -> None:
        self.records: list[Record] = []
        self.malformed: list[int] = []
        """The numbers of the new lines that are no record."""
        kept = [(number, line) for number, line in enumerate((old or b"").splitlines(), 1) if line.strip()][::-1]
        for number, line in enumerate((new or b"").splitlines(), 1):
            if kept and line == kept[-1][1]:
                kept.pop()
            elif record := _record_in(line):
                self.records.append(record)
            elif line.strip():
                self.malformed.append(number)
        self.first_lost = kept[-1][0] if kept else 0
        """The number of the first old line that is changed or gone, or 0."""

    def rewrite_problem(self) -> str | None:
        if not self.first_lost:
            return None
        return (
            f"{LOG_PATH} only grows, but its line {self.first_lost} was changed or removed. A person must restore it."
        )


def log_at(project: Project, commit: str) -> bytes:
    """Read from git directly: a snapshot gives only the start of a large file."""
    return git.finish(git.start(project.root, "cat-file", "blob", f"{commit}:./{LOG_PATH}"), succeeds=(0, 128))


def log_on_disk(project: Project) -> bytes:
    return read_user_file(project.absolute(LOG_PATH), LOG_PATH) or b""


def uncommitted_diff(project: Project) -> LogDiff:
    return LogDiff(log_at(project, "HEAD"), log_on_disk(project))


def as_line(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1000):03}Z"


def _record_in(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except ValueError:
        return None
    return record if isinstance(record, dict) and isinstance(record.get("file"), str) else None
