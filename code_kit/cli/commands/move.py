import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import note_json, show_json, violation_json
from code_kit.cli.reporters.findings import violation_lines
from code_kit.cli.reporters.rewrites import left_lines, show_diff
from code_kit.cli.reporters.terminal import notice, show
from code_kit.rules.rewriting.move import MovePlan, plan_move
from code_kit.rules.rewriting.relocation import check_deletions, checked_move
from code_kit.rules.rewriting.writing import write
from code_kit.wording import counted


@click.command("move")
@click.argument("source", metavar="FROM", type=click.Path(readable=False))
@click.argument("destination", metavar="TO", type=click.Path(readable=False))
@click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")
@click.option("--force", is_flag=True, help="Move even if that adds a violation.")
@click.option("--keep-baseline", is_flag=True, help="Leave the baseline as it is.")
@common_options(at=False)
def command(
    invocation: Invocation, source: str, destination: str, dry_run: bool, force: bool, keep_baseline: bool
) -> int:
    """Move a file or folder as `git mv` would, and rewrite the imports in it and of it.

    It exits with 1, and changes nothing, if the move would add a violation.

    \b
    Example:
      code-kit move src/utils/money.ts src/domain --dry-run
      code-kit move src/billing src/features/billing
    """
    old, new = checked_move(invocation.project, source, destination)
    check_deletions(invocation.project, old)
    plan = invocation.workspace.ask(plan_move, invocation.snapshot, invocation.config, {old: new})
    if keep_baseline:
        plan = plan._replace(baseline={})
    blocking = sum(violation.blocks for violation in plan.added)
    is_refused = bool(blocking) and not force
    if is_refused:
        plan = MovePlan({}, {}, {}, plan.added, [])
        outcome = f"Nothing was moved: it would add {counted(blocking, 'violation')}. To move anyway, add --force."
    else:
        if not dry_run:
            write(invocation.project, plan.rewrite | plan.baseline, (old, new))
        moved, rewrote = ("Would move", "rewrite") if dry_run else ("Moved", "rewrote")
        outcome = f"{moved} {old} to {new}, and {rewrote} the imports of {counted(len(plan.rewrite), 'file')}."
    left = ["Left to do by hand:", *("  " + line for line in left_lines(plan.left))] if plan.left else []
    lines = [*violation_lines(plan.added), outcome, *left]
    if invocation.as_json:
        show_json(
            {
                "moved": [{"from": path, "to": new_path} for path, new_path in plan.moved.items()],
                "rewritten": sorted(plan.moved.get(path, path) for path in plan.rewrite),
                "left": list(map(note_json, plan.left)),
                "violations": list(map(violation_json, plan.added)),
            }
        )
        if is_refused:
            notice(outcome)
    elif dry_run:
        show_diff(plan.rewrite | plan.baseline, plan.moved)
        for line in lines:
            notice(line)
    else:
        show(lines)
    return int(is_refused)
