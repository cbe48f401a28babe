"""The plan and the specs of one snapshot, and the gaps between them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TypeVar

from code_kit.index.snapshots.listing import Listing
from code_kit.notes import Note
from code_kit.paths import join
from code_kit.rules.config.model import Config
from code_kit.rules.team.ownership import LEAD
from code_kit.rules.team.planning.markdown import Requirement, Story, read_requirements, read_stories

T = TypeVar("T", Story, Requirement)


class Plan:
    """For a config with `docs.plan`."""

    def __init__(self, snapshot: Listing, config: Config) -> None:
        self._snapshot = snapshot
        self._config = config
        self._problems: list[Note] = []
        self.docs: dict[str, str] = config.document["docs"]
        self.files = self._markdown_files("plan")
        self.stories = self._read(self.files, read_stories)
        specs = [path for path in self._markdown_files("specs") if path not in self.files]
        self.requirements = self._read(specs, read_requirements)
        for story in self.stories.values():
            story.problems.extend(self._gaps_of(story))
        for story in self._in_cycles():
            story.problems.append(story.note("Depends on", "can never start: its dependencies run in a circle."))

    @property
    def problems(self) -> list[Note]:
        return sorted([*self._problems, *(note for story in self.stories.values() for note in story.problems)])

    def uncovered(self) -> list[Note]:
        cited = {name for story in self.stories.values() for name in story.requirements}
        return [
            Note(requirement.file, requirement.line, "plan", f"No story delivers {name}.")
            for name, requirement in self.requirements.items()
            if name not in cited and not requirement.is_removed
        ]

    def _markdown_files(self, key: str) -> list[str]:
        if not self.docs.get(key):
            return []
        snapshot, project = self._snapshot, self._snapshot.project
        place = snapshot.real(project.from_top(join("", self.docs[key])))
        below = (path for path in snapshot.below(place and place + "/") if path.endswith(".md"))
        files = [project.from_root(path) for path in ([place] if snapshot.is_file(place) else below)]
        if not files:
            missing = f"docs.{key} names this, but there is no Markdown file here that git does not ignore."
            self._problems.append(Note(self.docs[key], 0, "plan", missing))
        return files

    def _read(self, files: list[str], reader: Callable[[str, bytes], tuple[list[T], list[Note]]]) -> dict[str, T]:
        """Of two with one ID, the first counts."""
        by_id: dict[str, T] = {}
        for path in files:
            try:
                found, problems = reader(path, self._snapshot.content(path) or b"")
            except OSError as error:
                found, problems = [], [Note(path, 0, "plan", f"It cannot be read: {error.strerror or error}.")]
            self._problems += problems
            for item in found:
                if (first := by_id.setdefault(item.id, item)) is not item:
                    message = f"{item.id} is already at {first.file}:{first.line}. Give this one another ID."
                    self._problems.append(Note(path, item.line, "plan", message))
        return by_id

    def _gaps_of(self, story: Story) -> Iterator[Note]:
        lanes = [LEAD, *self._config.document.get("lanes", ())]
        if story.lane and story.lane not in lanes and self._config.has_lead:
            yield story.note("Lane", f'has the lane "{story.lane[:40]}". The config has: {", ".join(lanes)}.')
        for name in story.requirements if self.docs.get("specs") else ():
            if name not in self.requirements:
                yield story.note("Requirements", f"cites {name}, but no spec has the heading: ### {name} Title")
        for name in story.depends_on:
            if name not in self.stories:
                yield story.note("Depends on", f"depends on {name}, which the plan does not have.")

    def _in_cycles(self) -> list[Story]:
        """The stories in a cycle of dependencies, or behind one."""
        waiting = {name: self.stories.keys() & story.depends_on for name, story in self.stories.items()}
        dependents = defaultdict(list)
        for name, needed in waiting.items():
            for other in needed:
                dependents[other].append(name)
        free = [name for name, needed in waiting.items() if not needed]
        for name in free:
            for dependent in dependents[name]:
                waiting[dependent].remove(name)
                free += [dependent] * (not waiting[dependent])
        return [self.stories[name] for name, needed in waiting.items() if needed]


def plan_of(snapshot: Listing, config: Config) -> Plan | None:
    return Plan(snapshot, config) if config.document.get("docs", {}).get("plan") else None
