"""The files that `code-kit fix` or `code-kit move` would change. The command is planned here as it will plan itself."""

import os
from collections.abc import Iterator

from code_kit.analyzer.shell.arguments import Arguments
from code_kit.analyzer.shell.commands import Command
from code_kit.errors import UserError
from code_kit.index.project import BASELINE_PATH
from code_kit.index.queries.arguments import select_files
from code_kit.index.workspace import Workspace, ask_once
from code_kit.rules.config.loading import load_config
from code_kit.rules.config.model import NO_RULES
from code_kit.rules.rewriting.fix import plan_fix
from code_kit.rules.rewriting.move import plan_move
from code_kit.rules.rewriting.relocation import checked_move
from code_kit.rules.team.actors import Actor
from code_kit.rules.team.ownership import Team
from code_kit.rules.team.shell.files import resolved
from code_kit.rules.team.writes import write_problem
from code_kit.wording import listed

_WAYS_OUT = {
    "fix": "Name only your own files or folders: code-kit fix PATH",
    "move": "A move is made whole or not at all, so all of its files must be yours.",
}


def rewrite_problem(team: Team, actor: Actor, command: Command, words: list[str]) -> str | None:
    """`words` start with `fix` or `move`. A command that cannot be planned yet is left to the audit."""
    arguments = Arguments(words[1:], ["--config"])
    if arguments.has("--dry-run", "--help", "-h"):
        return None
    try:
        changed = ask_once(team.project, lambda workspace: dict(_changes(workspace, command, words[0], arguments)))
    except UserError:
        return None
    problems = {path: write_problem(team, actor, path, deletes=deletes) for path, deletes in changed.items()}
    if refused := [path for path, problem in problems.items() if problem and path != BASELINE_PATH]:
        headline = f"code-kit {words[0]} would change {listed(refused, 5)}."
        return f"{headline}\n{problems[refused[0]]}\n{_WAYS_OUT[words[0]]}"
    if problems.get(BASELINE_PATH) and not arguments.has("--keep-baseline"):
        return f"{BASELINE_PATH} may not be changed by {actor.label}. Add --keep-baseline."
    return None


def _changes(workspace: Workspace, command: Command, action: str, arguments: Arguments) -> Iterator[tuple[str, bool]]:
    """Each path, and whether it goes."""
    project, tree, operands = workspace.project, workspace.tree, arguments.operands
    config_path = next((resolved(command, path) for path in arguments.values("--config")), None)
    config = load_config(project, config_path) or NO_RULES
    if action == "fix":
        selectors = [resolved(command, it) if os.path.exists(resolved(command, it)) else it for it in operands]
        files = select_files(workspace.direct_graph(config.graph_options, tree), selectors) if selectors else None
        fix = plan_fix(workspace, tree, config, files)
        yield from ((path, False) for path in fix.rewrite | fix.baseline)
    elif len(operands) == 2:
        old, new = checked_move(project, operands[0], operands[1], command.cwd)
        move = plan_move(workspace, tree, config, {old: new})
        yield from ((path, False) for path in [*move.rewrite, *move.baseline, *move.moved.values()])
        yield from ((path, True) for path in move.moved)
