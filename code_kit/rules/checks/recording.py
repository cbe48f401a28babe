"""What `baseline --write` records. After the first time, the baseline only shrinks."""

from code_kit.errors import UserError
from code_kit.index.git.branches import merge_base
from code_kit.index.project import CONFIG_PATH
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.rules.baseline.file import NO_BASELINE, Baseline, write_baseline
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.earlier import Earlier
from code_kit.rules.checks.subject import at_old_root
from code_kit.rules.checks.tree import Report, report_on
from code_kit.rules.config.model import Config


def rewrite_baseline(
    workspace: Workspace,
    tree: Listing,
    config: Config,
    baseline: Baseline | None,
    *,
    adopt: bool = False,
    base: str | None = None,
) -> tuple[int, Report]:
    """Writes the baseline. Gives how many entries it has, and the report as it stands with them."""
    if config.is_draft:
        raise UserError(
            f"The baseline belongs to {CONFIG_PATH}, so it is not written from another config. Leave out --config, "
            "or switch the draft on with: code-kit init --accept"
        )
    project = workspace.project
    report = report_on(workspace.graph(config.graph_options, tree), config, baseline or NO_BASELINE)
    new = [violation for violation in report.violations if not violation.baselined]
    if adopt:
        base_tree = at_old_root(commit_tree(project, merge_base(project, base) or "HEAD"), tree)
        on_base = Earlier(workspace, base_tree, config, tree).found_by(config)
        new = new_violations(entries_of(on_base), new, tree, config)
    refused = set(entries_of(new)) if adopt or baseline else set()
    violations = [violation._replace(baselined=violation.entry not in refused) for violation in report.violations]
    entries = [violation.entry for violation in violations if violation.baselined]
    # A type-only import that has become a runtime one keeps its entry, so that it can be turned back.
    entries += (entry._replace(type_only=True) for entry in refused if entry in report.recorded)
    entries += report.undecided
    write_baseline(project, entries, (baseline or NO_BASELINE).other_keys)
    return len(entries), report._replace(violations=violations)
