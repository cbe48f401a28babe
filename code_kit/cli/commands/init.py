import os
import shlex

import click

from code_kit.analyzer.resolution.resolver import UNKNOWN_ALIAS
from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import report_json, show_json
from code_kit.cli.reporters.drafts import draft_json, draft_lines
from code_kit.cli.reporters.lane_drafts import agent_lines, drafted_lane_lines
from code_kit.cli.reporters.terminal import notice, show
from code_kit.cli.reporters.text import tell_problems, unchecked_line
from code_kit.cli.reporters.translations import other_config_line, translation_json, translation_lines
from code_kit.errors import UserError
from code_kit.index.graph import where
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.rules.drafting.draft import Draft, draft_config
from code_kit.rules.drafting.storage import DRAFT_PATH, draft_text, save_draft, write
from code_kit.rules.importing.registry import configs_at_root, translate_files
from code_kit.rules.rule import Document
from code_kit.rules.team.drafting.agents import missing_agents
from code_kit.rules.team.drafting.lanes import with_lanes
from code_kit.wording import counted
lazy from code_kit.cli.install.ignored import ignored_files_problem
lazy from code_kit.cli.install.installation import has_hooks
lazy from code_kit.rules.drafting.accepting import accept, back_up_replaced, preview, read_draft


@click.command("init")
@click.option("--accept", is_flag=True, help="Make the draft the config, and record today's violations as known.")
@click.option(
    "--from",
    "sources",
    metavar="FILE",
    multiple=True,
    help="Draft the rules of dependency-cruiser, fallow or `eslint --print-config` instead. A script is run with Node.",
)
@click.option("--lanes", is_flag=True, help="Also draft a lead, and a lane with an agent for each workspace package.")
@click.option("--dry-run", is_flag=True, help="Show what would be written, and write nothing.")
@click.option("--force", is_flag=True, help="Replace an edited draft, or a config and baseline, keeping backups.")
@common_options(at=False)
def command(
    invocation: Invocation, accept: bool, sources: tuple[str, ...], lanes: bool, dry_run: bool, force: bool
) -> None:
    """Draft layers from the manifests and the code as it is, and then switch them on.

    The draft goes to .claude/code-kit.draft.json, where you can edit it. Nothing is enforced until --accept. If there
    is a config already, the draft keeps all of it but the layers; with --from, those too.

    \b
    Example:
      code-kit init
      code-kit init --from .dependency-cruiser.js
      code-kit init --accept
    """
    if accept and sources:
        raise UserError("Draft with --from first, and read what is left out. Then run: code-kit init --accept")
    if accept:
        _accept(invocation, lanes, dry_run, force)
    elif sources:
        _translate(invocation, sources, lanes, dry_run, force)
    else:
        _draft(invocation, lanes, dry_run, force)


def _translate(invocation: Invocation, sources: tuple[str, ...], lanes: bool, dry_run: bool, force: bool) -> None:
    translation = invocation.ask(lambda graph: translate_files(sources, graph, invocation.config.document))
    summary, lines = translation_json(translation), list(translation_lines(translation))
    if not translation.translated and not lanes:
        if invocation.as_json:
            show_json({"draft": None, "backups": []} | summary)
        else:
            show([*lines, "", "Nothing was written. To draft layers from the code, run: code-kit init"])
        return
    again = "code-kit init" + "".join(f" --from {shlex.quote(path)}" for path in sources)
    _deliver(invocation, summary, lines, again, lanes, dry_run, force)


def _draft(invocation: Invocation, lanes: bool, dry_run: bool, force: bool) -> None:
    config = invocation.config

    def work(workspace: Workspace) -> tuple[Draft, int, list[Note]]:
        draft = draft_config(workspace, invocation.snapshot, config)
        graph = workspace.graph(config.graph_options, invocation.snapshot)
        unknown = graph.count_imports(where.LOADED, where.one_of("reason", [UNKNOWN_ALIAS]))
        return draft, unknown, graph.settings_problems() + graph.problems(where.LOADED)

    draft, unknown, problems = invocation.workspace.ask(work)
    summary, lines = draft_json(draft), list(draft_lines(draft))
    if lanes and config.has_import_rules:  # Asking for lanes must not cost anyone the layers that they have tuned.
        summary, lines = {"config": config.document}, ["The import rules stay as they are."]
    tell_problems(problems)
    if unknown:
        notice(f"Not counted: {counted(unknown, 'import')} behind an unknown alias. See: code-kit imports --unresolved")
    for path, tool in configs_at_root(invocation.snapshot):
        notice(other_config_line(os.path.relpath(invocation.project.absolute(path)), tool))
    _deliver(invocation, summary, lines, "code-kit init", lanes, dry_run, force)


def _deliver(
    invocation: Invocation, summary: Document, lines: list[str], again: str, lanes: bool, dry_run: bool, force: bool
) -> None:
    """Stores the summary's `config` as the draft, and reports. `again` is the command that made it."""
    if lanes:
        summary["config"] = with_lanes(invocation.snapshot, summary["config"])
        lines += ["", *drafted_lane_lines(summary["config"])]
        again += " --lanes"
    backups = [] if dry_run else save_draft(invocation.project, draft_text(summary["config"]), force=force)
    if invocation.as_json:
        show_json({"draft": None if dry_run else DRAFT_PATH, "backups": backups} | summary)
    elif dry_run:
        show([*lines, "", f"Nothing was written. To write the draft, run: {again}"])
    else:
        show([*lines, "", *_backup_lines(backups), *_next_steps(invocation, summary["config"])])


def _next_steps(invocation: Invocation, config: Document) -> list[str]:
    project = invocation.project
    draft = shlex.quote(os.path.relpath(project.absolute(DRAFT_PATH)))
    is_replacing = any(os.path.lexists(project.absolute(path)) for path in (CONFIG_PATH, BASELINE_PATH))
    check, shows = ("diff", "what it changes") if is_replacing else ("baseline", "every import against it")
    accept = "code-kit init --accept --force" if is_replacing else "code-kit init --accept"
    steps = {f"code-kit {check} --config {draft}": shows}
    if config.get("layers"):
        steps[f"code-kit graph --by layer --config {draft}"] = "how its layers import each other"
    steps[accept] = "switch it on, excusing today's violations"
    width = max(map(len, steps))
    return [
        f"Wrote {DRAFT_PATH}. Nothing in it is enforced yet. Edit it as you like, then:",
        *(f"  {step:{width}}  # {purpose}" for step, purpose in steps.items()),
    ]


def _accept(invocation: Invocation, lanes: bool, dry_run: bool, force: bool) -> None:
    draft = read_draft(invocation.project, invocation.config_path)
    snapshot = invocation.snapshot
    agents = missing_agents(invocation.project, draft.config, of_all_lanes=lanes)
    backups = [] if dry_run else back_up_replaced(invocation.project, draft, force=force)
    report = invocation.workspace.ask(preview if dry_run else accept, snapshot, draft)
    for path in () if dry_run else agents:
        write(invocation.project, path, agents[path])
    tell_problems(report.unchecked.problems)
    if invocation.as_json:
        outcome = {"accepted": not dry_run, "replaces": draft.replaces, "backups": backups, "agents": list(agents)}
        show_json(outcome | report_json(report))
        return
    known = counted(len(report.violations), "violation")
    if dry_run:
        lines = [f"The draft is valid. Accepting it would write {CONFIG_PATH}, and record {known} as known."]
        lines += [f"It would replace {path}, which needs --force." for path in draft.replaces]
    else:
        lines = [
            *_backup_lines(backups),
            f"The rules in {CONFIG_PATH} are in force. {BASELINE_PATH} excuses {known}.",
            "Commit both files. From now on, this fails on any new violation: code-kit verify",
        ]
        lines += (ignored_files_problem(invocation.project) or "").splitlines()
        if not has_hooks(invocation.project):
            lines.append("To have a coding agent's edits checked before they are written, run: code-kit install")
    show([*lines, *agent_lines(agents, dry_run=dry_run), unchecked_line(report.unchecked)])


def _backup_lines(backups: list[str]) -> list[str]:
    return [f"Kept the old file as {path}." for path in backups]
