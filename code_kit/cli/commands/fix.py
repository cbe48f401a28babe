import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import note_json, show_json
from code_kit.cli.reporters.rewrites import left_lines, show_diff
from code_kit.cli.reporters.terminal import notice, show
from code_kit.index.project import BASELINE_PATH
from code_kit.rules.rewriting.fix import FixPlan, plan_fix
from code_kit.rules.rewriting.writing import write
from code_kit.wording import counted


@click.command("fix")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")
@click.option("--keep-baseline", is_flag=True, help="Leave the baseline as it is.")
@common_options(at=False)
def command(invocation: Invocation, paths: tuple[str, ...], dry_run: bool, keep_baseline: bool) -> None:
    """Rewrite imports where that removes a violation and adds none.

    It imports from the declaring file instead of a barrel, from a module's public entry, or with `type`. With PATHs,
    only their files are changed. It exits with 0 also if violations remain.

    \b
    Example:
      code-kit fix --dry-run
      code-kit fix src/features
    """
    config = invocation.required_config()
    files = invocation.files(paths) if paths else None
    plan = invocation.workspace.ask(plan_fix, invocation.snapshot, config, files)
    if keep_baseline:
        plan = plan._replace(baseline={})
    if plan.rewrite and not dry_run:
        write(invocation.project, plan.rewrite | plan.baseline)
    lines = [*left_lines(plan.left), _totals(plan, dry_run)]
    if invocation.as_json:
        counts = {"fixed": len(plan.fixed), "remaining": len(plan.remaining)}
        show_json({"rewritten": sorted(plan.rewrite), **counts, "left": list(map(note_json, plan.left))})
    elif dry_run:
        show_diff(plan.rewrite | plan.baseline, {})
        for line in lines:
            notice(line)
    else:
        show(lines)


def _totals(plan: FixPlan, dry_run: bool) -> str:
    remaining = f"{len(plan.remaining):,} left" + ("; list them with: code-kit baseline" if plan.remaining else ".")
    if not plan.rewrite:
        return f"No violation can be fixed by rewriting an import. {remaining}" if plan.remaining else "No violations."
    done = f"{'Would fix' if dry_run else 'Fixed'} {counted(len(plan.fixed), 'violation')}"
    baseline = f" and {BASELINE_PATH}" if plan.baseline else ""
    return f"{done} by rewriting {counted(len(plan.rewrite), 'file')}{baseline}. {remaining}"
