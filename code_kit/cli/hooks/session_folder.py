"""A session's folder in the cache. A fact that cannot be written or read counts as not known."""

import contextlib
import json
import os
import time
from typing import Any
lazy import shutil

from code_kit.files import write_atomically
from code_kit.index.project import Project, short_name

SAMPLE_SESSION = "code-kit-doctor"
_KEPT_SECONDS = 30 * 24 * 3600


class SessionFolder:
    """All worktrees and projects of a repository share it."""

    def __init__(self, project: Project, session: str) -> None:
        self._sessions = os.path.join(project.cache_dir(), "sessions")
        self.path = self._of(session)

    def names(self) -> list[str]:
        return sorted(os.listdir(self.path)) if os.access(self.path, os.R_OK) else []

    def read(self, name: str) -> Any:
        with contextlib.suppress(ValueError):
            return json.loads(self.read_bytes(name))
        return None

    def read_bytes(self, name: str) -> bytes:
        with contextlib.suppress(OSError), open(f"{self.path}/{name}", "rb") as file:
            return file.read()
        return b""

    def write(self, name: str, value: object) -> bool:
        return self.write_bytes(name, json.dumps(value).encode())

    def write_bytes(self, name: str, data: bytes) -> bool:
        with contextlib.suppress(OSError):
            write_atomically(f"{self.path}/{name}", data)
            return True
        return False

    def remove(self, name: str) -> None:
        with contextlib.suppress(OSError):
            os.remove(f"{self.path}/{name}")

    def is_repeat(self, payload: str, source: str) -> bool:
        """Whether another source, such as the plugin beside the project's settings, has sent this payload.

        Such calls come at once, so each appends a line, and the order of the lines says which was first.
        """
        key, own = (short_name(text).encode() for text in (payload, source))
        with contextlib.suppress(OSError):
            os.makedirs(self.path, exist_ok=True)
            with open(f"{self.path}/calls", "a+b", buffering=0) as log:
                log.write(key + own + b"\n")
                end = log.tell()
                log.seek(0)
                sources = [rest.partition(b"\n")[0] for rest in log.read(end).split(key)[1:]]
            return any(sources.count(other) >= sources.count(own) for other in set(sources) - {own})
        return False

    def share_with(self, agent_id: str) -> None:
        """Some hosts give only the parent's id as the session of a subagent's subagent."""
        with contextlib.suppress(OSError):
            os.symlink(os.path.basename(os.path.realpath(self.path)), self._of(agent_id), target_is_directory=True)

    def forget_old_sessions(self) -> None:
        with contextlib.suppress(OSError):
            for entry in os.scandir(self._sessions):
                if entry.stat(follow_symlinks=False).st_mtime < time.time() - _KEPT_SECONDS:
                    (os.remove if entry.is_symlink() else shutil.rmtree)(entry.path)

    def _of(self, session: str) -> str:
        return os.path.join(self._sessions, short_name(ascii(session)))


def note_call(project: Project, host: str) -> None:
    with contextlib.suppress(OSError):
        try:
            os.utime(_call_mark(project, host))
        except FileNotFoundError:
            write_atomically(_call_mark(project, host), b"")


def last_call(project: Project, host: str) -> float | None:
    """When a host last called the hook in this repository."""
    return os.path.getmtime(mark) if os.path.exists(mark := _call_mark(project, host)) else None


def _call_mark(project: Project, host: str) -> str:
    return os.path.join(project.cache_dir(), "last-call", host)
