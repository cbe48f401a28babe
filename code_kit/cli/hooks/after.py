"""At the start of a session, after a tool and at a stop: catches what got past the check before the write."""

import os
from typing import NamedTuple

from code_kit.cli.hooks.events import AFTER, Answer, Event, combined
from code_kit.cli.hooks.memory import MAX_REPORTS, Memory
from code_kit.cli.hooks.messages import violations_message
from code_kit.cli.reporters.rules import rule_lines
from code_kit.cli.reporters.terminal import printable
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project, locate
from code_kit.rules.checks.since_start import drift_since, signature, start_at_head, take_start
from code_kit.rules.config.loading import ConfigError, load_config
from code_kit.rules.violation import Violation
from code_kit.wording import listed


class _Inspection(NamedTuple):
    violations: list[Violation]
    problems: dict[str, str]
    """What else must be mended, each under a key that stays the same until it is."""
    notices: list[str]

    def keys(self, *, with_warnings: bool) -> list[str]:
        return [*self.problems, *(_key(found) for found in self.violations if found.blocks or with_warnings)]

    def only(self, keys: set[str]) -> "_Inspection":
        violations = [found for found in self.violations if _key(found) in keys]
        return _Inspection(violations, {key: text for key, text in self.problems.items() if key in keys}, [])

    def demand(self, headline: str) -> str:
        return "\n\n".join(
            filter(None, [violations_message(headline, self.violations, blocking=True), *self.problems.values()])
        )


def at_start(event: Event) -> Answer:
    project = locate(event.cwd)
    try:
        config = load_config(project)
    except ConfigError as error:
        return Answer(context=_mend(error), notice=_mend(error))
    if not config or not config.has_import_rules:
        return Answer()
    memory = Memory(project, event)
    # A resumed or compacted session starts again under the same id, with its own work in the tree.
    if not memory.own("start") or not event.session:
        memory.record_start(take_start(project, config))
    headline = "code-kit checks each write in this project against these import rules:"
    return Answer(context="\n".join(map(printable, [headline, *(f"- {line}" for line in rule_lines(config))])))


def after_tool(event: Event, *, was_warned: bool) -> Answer:
    """Tells of each new problem once. `was_warned` if the agent heard of this tool's warnings before it ran."""
    folders = [os.path.dirname(edit.path) for edit in event.edits]
    folders += (
        [event.cwd, _project_of(event).root, *(command.cwd for command in event.commands)] if event.script else []
    )
    answers = []
    for project in dict.fromkeys(map(locate, dict.fromkeys(folders))):
        memory = Memory(project, event)
        if inspection := _inspect(project, event):
            news = inspection.only(memory.not_yet_told(inspection.keys(with_warnings=True)))
            warned_of = {project.relative(edit.path) for edit in event.edits if was_warned}
            warnings = [found for found in news.violations if found.entry.source not in warned_of]
            demand = news.demand("code-kit found new violations in the working tree. Fix them next:")
            context = violations_message("code-kit warns of these new imports:", warnings, blocking=False)
            answers.append(Answer(demand, context=context))
    return combined(answers)


def at_stop(event: Event) -> Answer:
    here = _project_of(event)
    answers = []
    for project in dict.fromkeys([locate(event.cwd), here, *Memory(here, event).projects_written_to()]):
        if inspection := _inspect(project, event):
            place = "" if project == here else f" in {project.root}"
            demand = inspection.demand(f"code-kit found violations{place} that must be fixed before finishing:")
            answers.append(Answer(notice="\n".join(inspection.notices)))
            answers.append(demanded(Memory(project, event), inspection.keys(with_warnings=False), demand))
    return combined(answers)


def demanded(memory: Memory, problems: list[str], demand: str) -> Answer:
    """Blocks finishing, until that has been tried often enough."""
    if memory.may_block(problems):
        return Answer(demand)
    letting_go = f"code-kit has reported this {MAX_REPORTS} times without progress, and no longer blocks finishing."
    return Answer(notice=demand and f"{letting_go}\n{demand}")


def _project_of(event: Event) -> Project:
    """The project that the agent's shell is in. If that has wandered out of every project, the session's."""
    project = locate(event.cwd)
    return project if os.path.lexists(project.absolute(CONFIG_PATH)) else locate(event.home)


def _inspect(project: Project, event: Event) -> _Inspection | None:
    """None outside a configured project."""
    memory = Memory(project, event)
    start = memory.start()
    try:
        config = load_config(project)
    except ConfigError as error:
        return _Inspection([], {"config": _mend(error)}, [])
    notices = []
    if start and (not config or start.rules != signature(config)):
        notices.append(f"code-kit: {CONFIG_PATH} was {'changed' if config else 'deleted'} during this session.")
    if not config:
        return _Inspection([], {}, notices) if notices else None
    if not config.has_import_rules:
        return _Inspection([], {}, notices)
    if not start:
        start = start_at_head(project, config)
        if event.session and event.kind == AFTER:  # Kept, or committing would hide what the agent is told of now.
            memory.record_start(start)
    drift = drift_since(start, project, config)
    notices += (f"code-kit: {note.path} was not checked: {note.message}." for note in drift.unread)
    if files := dict.fromkeys(found.entry.source for found in drift.excused):
        notices.append(f"code-kit: {BASELINE_PATH} excuses violations that are new in this session: {listed(files)}.")
    return _Inspection(drift.gained, {}, list(map(printable, notices)))


def _key(violation: Violation) -> str:
    return "\0".join(violation.entry.identity)


def _mend(error: ConfigError) -> str:
    return f"code-kit checks nothing, and refuses every other write, until its config is mended.\n{error}"
