"""What an agent has broken since it started. Most commands change no file, and then nothing is judged again."""

import time

from code_kit import __version__
from code_kit.cli.hooks.events import AFTER, Event
from code_kit.cli.hooks.known_rules import stamp
from code_kit.cli.hooks.session_state import CLEAN_TREES, SessionState
from code_kit.index.git.status import prefetching
from code_kit.index.project import BASELINE_PATH, Project
from code_kit.rules.checks.start import Drift, Start, signature
from code_kit.rules.config.model import Config
lazy from code_kit.index.snapshots.worktree import working_tree
lazy from code_kit.index.workspace import Workspace
lazy from code_kit.rules.checks.since_start import drift_since


def drift_in(project: Project, config: Config, start: Start, state: SessionState, event: Event) -> Drift:
    is_finishing = event.kind != AFTER
    fact = CLEAN_TREES[is_finishing]
    # Exceptions expire by the day, and git may ignore the baseline.
    given = [__version__, signature(config), start.commit, time.strftime("%F"), stamp(project.absolute(BASELINE_PATH))]
    with prefetching(project):  # git runs while Python imports.
        if (tree := None if event.edits else working_tree(project)) and state.own(fact) == [*given, tree.digest()]:
            return Drift([], [], [], {})
        with Workspace(project, tree=tree) as workspace:
            rules = config if is_finishing else config.for_edits
            drift = workspace.ask(drift_since, start, rules, is_finishing=is_finishing)
            if drift.is_clean and not workspace.tree.unsettled:
                # Where a stop would check no more than this has, it need not check again.
                is_all = drift.has_no_blind_spots and all(kind.for_edits() for kind in config.kinds)
                for name in CLEAN_TREES if is_all else [fact]:
                    state.keep(name, [*given, workspace.tree.digest()])
            return drift
