"""An approval is a file in which a person has written a reason. It lasts an hour."""

import contextlib
import os
import time
from shlex import quote
from typing import NamedTuple

from code_kit.analyzer.resolution.manifests import DEPENDENCY_FILES
from code_kit.files import read_existing
from code_kit.index.project import Project
from code_kit.paths import basename
from code_kit.rules.team.actors import Actor
from code_kit.rules.team.config import Protection
from code_kit.rules.team.ownership import APPROVALS_PATH, Team

MINUTES = 60
DEPENDENCY_PREFIX = "dep-"
_CLOCK_SKEW_SECONDS = 300


class Approval(NamedTuple):
    name: str
    reason: str
    granted: float


class Approvals:
    """Those that serve one actor: its lane's, and those for everyone."""

    def __init__(self, team: Team, actor: Actor) -> None:
        self._team = team
        self._actor = actor
        common = os.path.join(main_root(team.project), APPROVALS_PATH)
        self._folders = [os.path.join(common, actor.lane.name), common] if actor.lane else [common]

    def in_force(self, name: str) -> Approval | None:
        return next((found for found in self._read(name) if isinstance(found, Approval)), None)

    def covering_install(self, path: str) -> list[Approval]:
        """The approvals of packages that let the actor change this manifest or lockfile."""
        if self._actor.is_read_only or not is_changed_by_install(self._team, self._actor, path):
            return []
        names: set[str] = set()
        for folder in self._folders:
            with contextlib.suppress(OSError):
                names.update(name for name in os.listdir(folder) if name.startswith(DEPENDENCY_PREFIX))
        return [approval for approval in map(self.in_force, sorted(names)) if approval]

    def missing_for(self, path: str, protection: Protection | None) -> str | None:
        """Why the actor may not change a protected path, if it may not."""
        if not protection or self._actor.is_lead or self.in_force(protection.approval) or self.covering_install(path):
            return None
        how_to = self.how_to_get([protection.approval])
        return f"{described(path, protection)}, so changing it needs a person's approval.\n{how_to}"

    def how_to_get(self, names: list[str]) -> str:
        folder = self._folders[0]
        flaws = [found for name in names for found in self._read(name) if isinstance(found, str)]
        commands = [
            f'  mkdir -p {quote(folder)} && echo "the reason" > {quote(os.path.join(folder, name))}' for name in names
        ]
        ask = "Ask the person to run" if self._actor.is_lead else "Stop, and have the lead ask the person to run"
        return "\n".join([*flaws, f"{ask} this in their own terminal. It holds for {MINUTES} minutes:", *commands])

    def _read(self, name: str) -> list[Approval | str]:
        """Each approval of that name, or what is wrong with it."""
        paths = (os.path.join(folder, name) for folder in self._folders)
        return [_approval_at(path) for path in paths if os.path.isfile(path)]


def _approval_at(path: str) -> Approval | str:
    granted = os.stat(path).st_mtime
    try:
        reason = (read_existing(path) or b"").decode("utf-8-sig").strip()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return f"{path}:{line} is not UTF-8 text, so it approves nothing."
    age = time.time() - granted
    if not reason:
        return f"{path}:1 gives no reason, so it approves nothing."
    if age < -_CLOCK_SKEW_SECONDS:
        return f"{path} is dated in the future, so it approves nothing."
    return Approval(os.path.basename(path), reason, granted) if age < MINUTES * 60 else f"{path} has expired."


def is_changed_by_install(team: Team, actor: Actor, path: str) -> bool:
    """Whether the path is a manifest or a lockfile, and no other lane's."""
    lane = team.lane_of(path)
    return basename(path) in DEPENDENCY_FILES and lane in (None, actor.lane)


def described(path: str, protection: Protection) -> str:
    return f"{path} is protected" + (f" ({protection.why.rstrip('.')})" if protection.why else "")


def main_root(project: Project) -> str:
    """The root in the main checkout, which all worktrees take their approvals from."""
    top, name = os.path.split(project.common_dir or "")
    return top + project.root[len(project.top) :] if name == ".git" else project.root
