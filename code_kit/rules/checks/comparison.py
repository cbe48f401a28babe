"""The violations that a draft config would add and lift."""

from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.rules.baseline.file import Baseline
from code_kit.rules.checks.tree import report_on
from code_kit.rules.config.model import Config
from code_kit.rules.violation import Violation


def added_and_lifted(
    workspace: Workspace, snapshot: Listing, live: Config, draft: Config, baseline: Baseline
) -> tuple[list[Violation], list[Violation]]:
    """A violation that only changes its mode is in both."""

    def violations(config: Config) -> dict[object, Violation]:
        found = report_on(workspace.graph(config.graph_options, snapshot), config, baseline).violations
        return {(violation.entry.identity, violation.mode): violation for violation in found}

    old, new = violations(live), violations(draft)
    return [new[key] for key in new if key not in old], [old[key] for key in old if key not in new]
