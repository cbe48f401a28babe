"""The plan and the specs of one snapshot, and the gaps between them."""

import contextlib
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter

from code_kit.errors import UserError
from code_kit.index.snapshots.listing import Listing
from code_kit.notes import Note
from code_kit.paths import join
from code_kit.rules.config.model import Config
from code_kit.rules.team.ownership import LEAD, Team
from code_kit.rules.team.planning.brief import read_brief
from code_kit.rules.team.planning.markdown import DONE, Requirement, Story, read_requirements, read_stories


class Plan:
    def __init__(self, snapshot: Listing, team: Team) -> None:
        self._snapshot = snapshot
        self.team = team
        self._problems: list[Note] = []
        self.files = self._markdown_files("plan", team.plan_path)
        self.stories = self._read(self.files, read_stories)
        specs = [path for path in self._markdown_files("specs", team.specs_path) if path not in self.files]
        self.requirements = self._read(specs, read_requirements)
        self.brief = read_brief(snapshot, team.specs_path)
        for story in self.stories.values():
            story.problems.extend([*self._gaps_of(story), *self._open_questions_of(story)])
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

    def _markdown_files(self, key: str, named: str | None) -> list[str]:
        if not named:
            return []
        snapshot, project = self._snapshot, self._snapshot.project
        real = snapshot.real(project.from_top(join("", named)))
        below = (path for path in snapshot.below(real and real + "/") if path.endswith(".md"))
        files = [project.from_root(path) for path in ([real] if snapshot.is_file(real) else below)]
        if not files:
            missing = f"docs.{key} names this, but there is no Markdown file here that git does not ignore."
            self._problems.append(Note(named, 0, "plan", missing))
        return files

    def _read[T: (Story, Requirement)](
        self, files: list[str], reader: Callable[[str, bytes], tuple[list[T], list[Note]]]
    ) -> dict[str, T]:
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
        lanes = [LEAD, *self.team.lanes]
        if story.lane and story.lane not in lanes and self.team.config.has_lead:
            yield story.note("Lane", f'has the lane "{story.lane[:40]}". The config has: {", ".join(lanes)}.')
        for name in story.requirements if self.team.specs_path else ():
            if name not in self.requirements:
                yield story.note("Requirements", f"cites {name}, but no spec has the heading: ### {name} Title")
        for name in story.depends_on:
            if name not in self.stories:
                yield story.note("Depends on", f"depends on {name}, which the plan does not have.")

    def _open_questions_of(self, story: Story) -> Iterator[Note]:
        for question in self.brief.open_questions if story.status != DONE else ():
            if question.names & {story.id, *story.requirements}:
                yield Note(self.brief.file, question.line, "plan", f"{story.id} waits for an answer: {question.text}")

    def _in_cycles(self) -> list[Story]:
        """The stories in a cycle of dependencies, or behind one."""
        order = TopologicalSorter({name: story.depends_on for name, story in self.stories.items()})
        with contextlib.suppress(CycleError):  # It still gives all that no cycle holds up.
            order.prepare()
        waiting = dict(self.stories)
        while ready := order.get_ready():
            order.done(*ready)
            for name in ready:
                waiting.pop(name, None)
        return list(waiting.values())


def plan_of(snapshot: Listing, config: Config) -> Plan | None:
    team = Team(snapshot.project, config)
    return Plan(snapshot, team) if team.plan_path else None


def required_plan(snapshot: Listing, config: Config) -> Plan:
    plan = plan_of(snapshot, config)
    if not plan:
        raise UserError('The config names no plan. Add: "docs": {"plan": "docs/plan.md", "specs": "docs/specs"}')
    if not plan.files:
        raise UserError(f"There is no plan at {plan.team.plan_path}. Write it, or mend docs.plan in the config.")
    return plan
