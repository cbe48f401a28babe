"""Entries go into the approval log before their commit runs. They are taken back if it does not."""

import contextlib
import json
import os
import time

from code_kit.files import read_user_file, write_atomically, write_user_file
from code_kit.index import git
from code_kit.index.git.checkout import changed_by
from code_kit.index.project import Project, locate, short_name
from code_kit.rules.team import log
from code_kit.rules.team.ownership import LOG_PATH

_FOLDER = "code-kit-pending"


def enter(project: Project, records: list[log.Record], agent: str) -> None:
    """Appends to the log, stages it, and notes the new lines as those of a commit that `agent` is about to make."""
    known = [record | {"at": None} for record in log.uncommitted_diff(project).records]
    lines, at = [], log.timestamp(time.time())
    for record in records:
        if record | {"at": None} not in known:
            known.append(record | {"at": None})
            lines.append(log.as_line({"at": at} | record).encode(errors="replace").decode())
    head = git.find_commit(project.top, "HEAD")
    note = {"root": project.root, "agent": agent, "head": head, "at": at, "lines": lines}
    write_atomically(_note_path(project), json.dumps(note).encode())
    old = log.log_on_disk(project)
    if old and not old.endswith(b"\n"):
        old += b"\n"
    _stage(project, old + "".join(line + "\n" for line in lines).encode())


def settle(project: Project) -> None:
    """Takes the checkout's noted lines out of the log again, but for those whose commit was made."""
    path = _note_path(project)
    if not (data := read_user_file(path)):
        return
    note, head = json.loads(data), git.find_commit(project.top, "HEAD")
    if note["lines"] and not _is_committed(project, note["at"], head, note["head"]):
        # A script that unstages everything before it commits makes the commit without its lines.
        made = changed_by(project, head) if head and head != note["head"] else []
        unused = {line.encode() for line in note["lines"] if json.loads(line)["file"] not in made}
        lines = log.log_on_disk(project).splitlines(keepends=True)
        _stage(project, b"".join(line for line in lines if line.rstrip() not in unused))
    with contextlib.suppress(FileNotFoundError):
        os.remove(path)


def settle_those_of(agent: str, project: Project) -> None:
    """In every checkout of the repository. Another agent's commit may still be waiting for the person's consent."""
    folder = os.path.dirname(_note_path(project))
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        note = json.loads(read_user_file(os.path.join(folder, name)) or "{}") if name.endswith(".json") else {}
        if note.get("agent") == agent and (checkout := locate(note["root"])).root == note["root"]:
            settle(checkout)


def _is_committed(project: Project, at: str, head: str | None, since: str | None) -> bool:
    """Whether a new commit on any branch holds the lines with that time."""
    commits = ["--branches", *filter(None, [head, since and f"^{since}"])]
    options = ("--ignore-missing", "--full-history", "-m", "-s", "--no-textconv", "--format=%H", f"-S{at}")
    return bool(git.run(project.root, "log", *options, *commits, "--", LOG_PATH))


def _stage(project: Project, content: bytes) -> None:
    if content or git.attempt(project.root, "ls-tree", "HEAD", "--", LOG_PATH):
        write_user_file(project.absolute(LOG_PATH), LOG_PATH, content)
    else:
        with contextlib.suppress(FileNotFoundError):
            os.remove(project.absolute(LOG_PATH))
    git.run(project.root, "update-index", "--add", "--remove", "--", LOG_PATH)


def _note_path(project: Project) -> str:
    """Not in the cache folder, which may be deleted at any time."""
    assert project.common_dir
    return os.path.join(project.common_dir, _FOLDER, f"{short_name(project.root)}.json")
