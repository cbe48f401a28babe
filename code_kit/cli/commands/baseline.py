import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import report_json, show_json
from code_kit.cli.reporters.terminal import notice, show
from code_kit.cli.reporters.text import report_lines, tell_problems, totals, unchecked_line
from code_kit.cli.violations import list_violations
from code_kit.errors import UserError
from code_kit.index.project import BASELINE_PATH
from code_kit.rules.baseline.file import load_baseline
from code_kit.wording import counted
lazy from code_kit.rules.checks.recording import rewrite_baseline

_ONLY_SHRINKS = "The baseline only shrinks, so nothing new was recorded. After tightening a rule, add --adopt."
_NOT_ADOPTED = "The merge base does not have the new violations, so they were not recorded. Fix these imports."


@click.command("baseline")
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--summary", is_flag=True, help="Count the violations by rule and by pair, instead of listing them.")
@click.option("--write", is_flag=True, help="Record the violations. After the first time, only drop the fixed ones.")
@click.option("--adopt", is_flag=True, help="With --write: also record what today's rules find on the merge base.")
@click.option("--base", metavar="REF", help="With --adopt: the branch that this one started from.")
@common_options()
def command(
    invocation: Invocation, paths: tuple[str, ...], summary: bool, write: bool, adopt: bool, base: str | None
) -> int:
    """List the imports that break the rules, or record them as known.

    PATHS are selectors, folders or files: only their imports are listed.
    Listing always exits with 0. The gate for CI is `code-kit verify`.

    A later --write exits with 1 if there is a new blocking violation. It keeps an entry whose violation may only be
    out of sight: behind a broken file, an import that no longer resolves, or a glob that matches nothing. It never
    overwrites a baseline that cannot be read, and takes no draft from --config.

    An entry follows what git takes for a rename, committed or not. It also follows a deleted file to an added one that
    has the same name and mostly the same names in it, or that differs only in the paths in its strings.

    In --json, `unchecked` has the counts `unresolved`, `computed`, `syntax`, `unreadable`, `oversized`, `settings`
    and `unlayered`, and the lists `emptyGlobs`, `nestedRepositories` and `problems`.

    \b
    Example:
      code-kit baseline
      code-kit baseline src/ui --summary
      code-kit baseline --write
    """
    if (adopt and not write) or (base and not adopt):
        raise UserError("--base goes with --adopt, and --adopt with --write: code-kit baseline --write --adopt")
    if write and invocation.at:
        raise UserError("--write records the working tree, so it does not go with --at.")
    if write and (paths or summary):
        raise UserError("--write records the whole tree, so it does not go with paths or --summary.")
    return _record(invocation, adopt, base) if write else list_violations(invocation, paths, summary=summary)


def _record(invocation: Invocation, adopt: bool, base: str | None) -> int:
    config, baseline = invocation.required_config(), load_baseline(invocation.project)
    count, report = invocation.workspace.ask(
        rewrite_baseline, invocation.snapshot, config, baseline, adopt=adopt, base=base
    )
    outcome = [f"{BASELINE_PATH} lists {counted(count, 'violation')}; dropped {len(report.stale):,} as fixed."]
    is_refused = any(violation.blocks for violation in report.violations)
    if is_refused:
        outcome.append(_NOT_ADOPTED if adopt else _ONLY_SHRINKS)
    tell_problems(report.unchecked.problems)
    if invocation.as_json:
        show_json(report_json(report))
        for line in outcome:
            notice(line)
    else:
        new = report_lines(report._replace(stale=[]), with_baselined=False)
        show([*new, totals(report), *outcome, unchecked_line(report.unchecked)])
    return int(is_refused)
