"""Before a tool runs: refuses a write that would add a violation or weaken the rules."""

from contextlib import ExitStack

from code_kit.analyzer.resolution.manifests import TAG_FILES
from code_kit.cli.hooks.edits.changes import changes_by_project
from code_kit.cli.hooks.events import Answer, Event, combined
from code_kit.cli.hooks.rules_in_force import RulesInForce
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project
from code_kit.paths import basename
from code_kit.rules.checks.proposal import Change, may_add_imports
from code_kit.rules.config.loading import ConfigError
from code_kit.rules.config.model import Config
lazy from code_kit.cli.hooks.messages import violations_message
lazy from code_kit.index.git.status import prefetching
lazy from code_kit.index.workspace import ask_once
lazy from code_kit.rules.baseline.file import BaselineError
lazy from code_kit.rules.checks.edit import precheck
lazy from code_kit.rules.checks.safeguards import added_entries, changed_fields, changed_tags


def before_tool(event: Event, rules: RulesInForce, deadline: float) -> Answer:
    """Past the `deadline`, by `time.monotonic`, no more files are parsed for the index."""
    projects = changes_by_project(event.edits, rules.locate)
    return combined([_before_write(project, rules, changes, deadline) for project, changes in projects.items()])


def _before_write(project: Project, rules: RulesInForce, changes: dict[str, Change], deadline: float) -> Answer:
    config_path, baseline_path = (project.relative(path, project.root) for path in (CONFIG_PATH, BASELINE_PATH))
    try:
        config = rules.config(project)
    except ConfigError as error:
        is_repair = list(changes) == [config_path]
        return Answer() if is_repair else Answer(f"code-kit refuses every write until its config is mended.\n{error}")
    if not config:
        return Answer()
    answers = [_imports(project, config, changes, deadline)] if may_add_imports(config, changes) else []
    for path, change in changes.items():
        if path == baseline_path:
            old = rules.content(project, BASELINE_PATH) if rules.is_loosened(project, BASELINE_PATH) else change.old
            answers.append(_baseline(project, config, change._replace(old=old)))
        elif path == config_path:
            if fields := changed_fields(config, change.new):
                answers.append(Answer(question=f"This edit changes the rules in {CONFIG_PATH}: {', '.join(fields)}."))
        elif path.endswith("/" + CONFIG_PATH) and change.new is not None:
            question = f"{path} would replace the rules of {CONFIG_PATH} for the files in its folder."
            answers.append(Answer(question=question))
        elif basename(path) in TAG_FILES and config.uses_tags:
            answers.append(_tags(project, path, change))
    return combined(answers)


def _imports(project: Project, config: Config, changes: dict[str, Change], deadline: float) -> Answer:
    with ExitStack() as stack:
        if config.edits_need_whole_graph:
            stack.enter_context(prefetching(project))  # git runs while Python imports.
        violations, notices = ask_once(project, precheck, config, changes, deadline)
    answer = Answer(notice="\n".join(f"code-kit: {notice}" for notice in notices))
    if not violations:
        return answer
    headline = "code-kit refused this write, because it would break the architecture:"
    context = violations_message("code-kit warns of this write:", violations, blocking=False)
    return answer._replace(refusal=violations_message(headline, violations, blocking=True), context=context)


def _tags(project: Project, path: str, change: Change) -> Answer:
    if not (tags := ask_once(project, changed_tags, path, change)):
        return Answer()
    old, new = (", ".join(side) or "none" for side in tags)
    return Answer(question=f"This edit of {path} changes tags that the import rules go by, from {old} to {new}.")


def _baseline(project: Project, config: Config, change: Change) -> Answer:
    try:
        ask_once(project, added_entries, config, change._replace(old=None))
    except BaselineError as error:
        return Answer(f"code-kit refused this write. After it, {error}")
    try:
        added = ask_once(project, added_entries, config, change)
    except BaselineError:
        return Answer(question=f"{BASELINE_PATH} is damaged, so it cannot be told whether this edit adds to it.")
    if not added:
        return Answer()
    return Answer(
        f"code-kit refused this write, because it adds to the baseline, which only shrinks: {added[0]}.\n"
        "Fix the import instead. `code-kit baseline --write` drops fixed entries and follows renames."
    )
