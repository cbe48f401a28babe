import json
from collections.abc import Iterator
from typing import Any

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json, violation_json
from code_kit.cli.reporters.findings import finding_lines, fold
from code_kit.cli.reporters.terminal import show
from code_kit.errors import UserError
from code_kit.rules.baseline.file import NO_BASELINE, load_baseline
from code_kit.rules.checks.comparison import added_and_lifted
from code_kit.rules.config.diff import Difference, differences
from code_kit.rules.config.loading import load_config
from code_kit.rules.config.model import NO_RULES
from code_kit.rules.team.placement import Move, moves
from code_kit.rules.violation import Violation
from code_kit.wording import counted, listed, shortened

_MAX_FINDINGS = 20


@click.command("diff")
@common_options()
def command(invocation: Invocation) -> None:
    """Show what a draft would change: rules, owners, layers and violations.

    The draft is the file given with --config. It is compared with the config in force, if there is one.

    --json gives `changes`, `moves` of files between owners or layers, and the violations `added` and `lifted`. One
    that only changes its mode is in both.

    \b
    Example:
      code-kit diff --config .claude/code-kit.draft.json
    """
    if not invocation.config_path:
        raise UserError("Name the draft to compare: code-kit diff --config .claude/code-kit.draft.json")
    draft, live = invocation.config, load_config(invocation.project) or NO_RULES
    snapshot, baseline = invocation.snapshot, load_baseline(invocation.project) or NO_BASELINE
    changes, moved = list(differences(live, draft)), moves(snapshot, live, draft)
    added, lifted = invocation.workspace.ask(added_and_lifted, snapshot, live, draft, baseline)
    if invocation.as_json:
        show_json(
            {
                "changes": [change._asdict() for change in changes],
                "moves": [move._asdict() for move in moved],
                "added": list(map(violation_json, added)),
                "lifted": list(map(violation_json, lifted)),
            }
        )
    elif changes:
        findings = [*_violation_lines("adds", added), *_violation_lines("lifts", lifted)]
        show([*map(_change_line, changes), *map(_move_line, moved), *(findings or ["The violations stay the same."])])
    else:
        show(["No changes."])


def _change_line(change: Difference) -> str:
    subject, field, before, after = change
    if not field and None in (before, after):
        return f"+ {subject}: {_words(after)}" if before is None else f"- {subject}"
    detail = f"{_words(before)} -> {_words(after)}"
    if all(value is None or isinstance(value, list) for value in (before, after)):
        gained = [f"+ {_words(item)}" for item in after or () if item not in (before or ())]
        lost = [f"- {_words(item)}" for item in before or () if item not in (after or ())]
        detail = " ".join(gained + lost) or detail
    return f"~ {subject}: {f'{field} {detail}'.lstrip()}"


def _words(value: Any) -> str:
    if isinstance(value, dict) and value:
        return "; ".join(f"{key} {_words(inner)}" for key, inner in value.items())
    if isinstance(value, list) and value:
        return ", ".join(map(_words, value))
    return value if isinstance(value, str) else "unset" if value is None else json.dumps(value)


def _move_line(move: Move) -> str:
    nothing = "nobody" if move.kind == "owner" else "none"
    route = f"{move.kind.capitalize()} {move.before or nothing} -> {move.after or nothing}"
    return f"{route}: {counted(len(move.files), 'file')} ({listed(move.files, 3)})"


def _violation_lines(verb: str, violations: list[Violation]) -> Iterator[str]:
    lines = [next(finding_lines(finding)) for finding in fold(violations)]
    if violations:
        yield f"The draft {verb} {counted(len(violations), 'violation')}:"
    yield from ("  " + line for line in shortened(lines, _MAX_FINDINGS))
