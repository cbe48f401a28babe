"""What the hook remembers of an agent's session, in the cache folder. Losing it only makes HEAD the start."""

import os
from collections.abc import Iterable
from typing import Any

from code_kit.cli.hooks.events import Event
from code_kit.cli.hooks.session_folder import SessionFolder
from code_kit.index.project import Project, locate, short_name
from code_kit.rules.checks.start import Start

MAX_REPORTS = 3
START_FACT = "start-point"
CLEAN_TREES = ("clean-after-tool", "clean-at-stop")
"""The facts that tell in which state of the files each check last found nothing."""
_MAIN_AGENT = short_name(ascii(""))


class SessionState:
    """Each fact has a file of its own, so that hooks that run at once lose none of each other's."""

    def __init__(self, project: Project, event: Event, topic: str = "") -> None:
        """What is told and reported on one `topic` is counted apart from the others."""
        self._project = project
        self._folder = SessionFolder(project, event.session)
        self._agent = short_name(ascii(event.agent_id))
        self._was_blocked = event.was_blocked
        self._root = short_name(project.root) + topic

    def start(self) -> Start | None:
        """A subagent's own start if that was recorded, else the session's."""
        for agent in (self._agent, _MAIN_AGENT):
            if saved := self._folder.read(f"{START_FACT}-{self._root}-{agent}"):
                commit, rules, blind_spots = saved
                entries = self._folder.read_bytes(f"entries-{self._root}-{agent}")
                return Start(commit, rules, entries or None, blind_spots)
        return None

    def record_start(self, start: Start) -> None:
        self._folder.write_bytes(f"entries-{self._root}-{self._agent}", start.entries or b"")
        self.keep(START_FACT, [start.commit, start.rules, start.blind_spots])
        for fact in CLEAN_TREES:
            self.keep(fact, None)
        self._folder.forget_old_sessions()

    def not_yet_told(self, problems: Iterable[str]) -> set[str]:
        """Which of today's problems this agent has not heard of. From now on it has."""
        name, current = f"told-{self._agent}-{self._root}", sorted(problems)
        saved = self._folder.read(name)
        if saved != [self._project.root, current]:
            self._folder.write(name, [self._project.root, current])
        return set(current).difference(saved[1] if saved else ())

    def projects_written_to(self) -> list[Project]:
        """The other worktrees and nested projects of this repository that the agent has used a tool in."""
        names = [name for name in self._folder.names() if name.startswith(f"told-{self._agent}-")]
        return [locate(saved[0]) for saved in map(self._folder.read, names) if saved and os.path.isdir(saved[0])]

    def count_report(self, problems: Iterable[str]) -> int:
        """How many reports are left, with this one. 0 once each problem has been reported MAX_REPORTS times.

        A fix starts the count anew. A problem is fixed only once, or going back and forth would never end.
        """
        name, current = f"reports-{self._agent}-{self._root}", set(problems)
        saved = self._folder.read(name) or {}
        counts, fixed = saved.get("counts", {}), set(saved.get("fixed", ()))
        if newly_fixed := counts.keys() - current - fixed:
            counts, fixed = {}, fixed | newly_fixed
        counted = counts | {problem: counts.get(problem, 0) + 1 for problem in current}
        if (current or saved) and not self._folder.write(
            name, {"counts": counted, "fixed": sorted(fixed)} if current else {}
        ):
            return int(bool(current) and not self._was_blocked)  # Without a count, blocking again might never end.
        return max([0, *(MAX_REPORTS - counts.get(problem, 0) for problem in current)])

    def keep(self, fact: str, value: object, *, of_start: bool = False) -> None:
        """Remembers something of this agent, or of the session's start."""
        self._folder.write(f"{fact}-{self._root}-{'start' if of_start else self._agent}", value)

    def own(self, fact: str) -> Any:
        return self._folder.read(f"{fact}-{self._root}-{self._agent}")

    def of_others(self, fact: str) -> list[Any]:
        """What was kept of the start, and of the session's other agents."""
        prefix = f"{fact}-{self._root}-"
        names = (name for name in self._folder.names() if name.startswith(prefix) and name != prefix + self._agent)
        return [value for value in map(self._folder.read, names) if value is not None]
