"""At the start of a session, after a tool and at a stop: catches what got past the check before the write."""

import os
from typing import NamedTuple

from code_kit.cli.hooks.drift import drift_in
from code_kit.cli.hooks.events import AFTER, Answer, Event, combined, joined
from code_kit.cli.hooks.messages import loosened_notice, put_back_message, violations_message
from code_kit.cli.hooks.rules_in_force import RulesInForce
from code_kit.cli.hooks.session_state import MAX_REPORTS, START_FACT, SessionState
from code_kit.cli.reporters.terminal import printable
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project
from code_kit.rules.checks.start import signature, start_at_head
from code_kit.rules.config.loading import ConfigError
from code_kit.rules.violation import Violation
from code_kit.wording import listed, shortened
lazy from code_kit.cli.reporters.rules import rule_lines
lazy from code_kit.index.workspace import ask_once
lazy from code_kit.rules.checks.since_start import take_start

_MAX_PROBLEMS = 6
# Not every host shows the notice that comes after this one.
_LAST_REPORT = "After this report code-kit no longer blocks finishing. Tell the person of whatever you leave unfixed."
_HOW_TO_ASK = (
    "To see who imports a file, or what code at a path may import, run `code-kit trace PATH`; it need not exist.\n"
    "To see whether an import or some code may go in a file, pipe it to `code-kit precheck PATH`; nothing is written."
)


class _Inspection(NamedTuple):
    violations: list[Violation]
    problems: dict[str, str]
    """What else must be mended, each under a key that stays the same until it is."""
    notices: dict[str, str]
    """For the person. One that is about a problem has that problem's key."""

    def keys(self, *, with_warnings: bool) -> list[str]:
        return [*self.problems, *(_key(found) for found in self.violations if found.blocks or with_warnings)]

    def only(self, keys: set[str]) -> _Inspection:
        violations = [found for found in self.violations if _key(found) in keys]
        problems, notices = (
            {key: texts[key] for key in texts if key in keys} for texts in (self.problems, self.notices)
        )
        return _Inspection(violations, problems, notices)

    def message(self, headline: str) -> str:
        problems = shortened(list(self.problems.values()), _MAX_PROBLEMS, "told once these are mended")
        return joined(violations_message(headline, self.violations, blocking=True), *problems)


def at_start(event: Event, rules: RulesInForce) -> Answer:
    projects = list(dict.fromkeys(map(rules.locate, [event.cwd, *event.roots])))
    answer = combined([_start_in(project, event, rules, is_alone=len(projects) == 1) for project in projects])
    return (
        answer._replace(context=f"{_HOW_TO_ASK}\n{answer.context}") if answer.context else answer
    )  # The end may be cut.


def after_tool(event: Event, rules: RulesInForce, *, was_warned: bool) -> Answer:
    """Tells of each new problem once. `was_warned` if the agent heard of this tool's warnings before it ran."""
    folders = [os.path.dirname(edit.path) for edit in event.edits]
    if event.script:
        folders += [event.cwd, _project_of(event, rules).root, *(command.cwd for command in event.commands)]
    folders += (file["root"] for file, _ in rules.to_put_back())
    answers = []
    for project in dict.fromkeys(map(rules.locate, folders)):
        state = SessionState(project, event)
        if inspection := _inspect(project, event, rules):
            news = inspection.only(state.not_yet_told(inspection.keys(with_warnings=True)))
            warned_of = {project.relative(edit.path) for edit in event.edits if was_warned}
            warnings = [found for found in news.violations if found.entry.source not in warned_of]
            message = news.message("code-kit found new violations in the working tree. Fix them next:")
            context = violations_message("code-kit warns of these new imports:", warnings, blocking=False)
            answers.append(Answer(message, context=context, notice="\n".join(news.notices.values())))
    return combined(answers)


def at_stop(event: Event, rules: RulesInForce) -> Answer:
    here = _project_of(event, rules)
    folders = [event.cwd, here.root, *event.roots, *(file["root"] for file, _ in rules.to_put_back())]
    folders += (
        one.root for project in rules.repositories for one in SessionState(project, event).projects_written_to()
    )
    answers = []
    for project in dict.fromkeys(map(rules.locate, folders)):
        if inspection := _inspect(project, event, rules):
            where = "" if project == here else f" in {project.root}"
            message = inspection.message(f"code-kit found violations{where} that must be fixed before finishing:")
            answers.append(Answer(notice="\n".join(inspection.notices.values())))
            answers.append(block_stop(SessionState(project, event), inspection.keys(with_warnings=False), message))
    return combined(answers)


def block_stop(state: SessionState, problems: list[str], message: str) -> Answer:
    """Blocks finishing, until that has been tried often enough."""
    if left := state.count_report(problems):
        return Answer(message if left > 1 else f"{_LAST_REPORT}\n{message}")
    letting_go = f"code-kit has reported this {MAX_REPORTS} times without progress, and no longer blocks finishing."
    return Answer(notice=message and f"{letting_go}\n{message}")


def _start_in(project: Project, event: Event, rules: RulesInForce, *, is_alone: bool) -> Answer:
    try:
        config = rules.config(project)
    except ConfigError as error:
        return Answer(context=_mend(error), notice=_mend(error))
    if not config or not config.has_import_rules:
        return Answer()
    state = SessionState(project, event)
    # A resumed or compacted session starts again under the same id, with its own work in the tree.
    if not state.own(START_FACT) or not event.session:
        state.record_start(ask_once(project, take_start, config))
    headline = (
        f"code-kit checks each write in {'this project' if is_alone else project.root} against these import rules:"
    )
    return Answer(context="\n".join(map(printable, [headline, *(f"- {line}" for line in rule_lines(config))])))


def _project_of(event: Event, rules: RulesInForce) -> Project:
    """The project that the agent's shell is in. If that has wandered out of every project, the session's."""
    project = rules.locate(event.cwd)
    has_rules = os.path.lexists(project.absolute(CONFIG_PATH)) or rules.is_loosened(project, CONFIG_PATH)
    return project if has_rules else rules.locate(event.home)


def _inspect(project: Project, event: Event, rules: RulesInForce) -> _Inspection | None:
    """None outside a configured project."""
    state = SessionState(project, event)
    start = state.start()
    try:
        config = rules.config(project)
    except ConfigError as error:
        return _Inspection([], {"config": _mend(error)}, {})
    problems, notices = {}, {}
    for file, copy in rules.to_put_back():
        if rules.locate(file["root"]) == project:
            key = f"{file['root']}/{file['name']}"
            problems[key], notices[key] = put_back_message(file, copy), loosened_notice(file)
    if start and (not config or start.rules != signature(config)):
        notices["changed"] = f"code-kit: {CONFIG_PATH} was {'changed' if config else 'deleted'} during this session."
    if not config or not config.has_import_rules:
        return _Inspection([], problems, notices) if config or notices else None
    if not start:
        start = start_at_head(project, config)
        if event.session and event.kind == AFTER:  # Kept, or committing would hide what the agent is told of now.
            state.record_start(start)
    drift = drift_in(project, config, start, state, event)
    problems |= {key: printable(f"code-kit: {note.located()}") for key, note in drift.blind_spots.items()}
    notices |= {
        note.path: printable(f"code-kit: {note.path} was not checked: {note.message}.") for note in drift.unread
    }
    if rules.is_loosened(project, BASELINE_PATH):
        return _Inspection(drift.gained + drift.excused, problems, notices)
    if files := printable(listed(dict.fromkeys(found.entry.source for found in drift.excused))):
        notices["excused"] = f"code-kit: {BASELINE_PATH} excuses violations that are new in this session: {files}."
    return _Inspection(drift.gained, problems, notices)


def _key(violation: Violation) -> str:
    return "\0".join(violation.entry.identity)


def _mend(error: ConfigError) -> str:
    return f"code-kit checks nothing, and refuses every other write, until its config is mended.\n{error}"
