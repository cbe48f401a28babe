"""Switches a draft on: it becomes the config, and what breaks it today becomes the baseline."""

import contextlib
import os
from typing import NamedTuple

from code_kit.errors import UserError
from code_kit.files import read_user_file
from code_kit.index.project import CONFIG_PATH, Project
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.rules.baseline.file import NO_BASELINE
from code_kit.rules.checks.recording import rewrite_baseline
from code_kit.rules.checks.tree import Report, report_on
from code_kit.rules.config.loading import parse_config
from code_kit.rules.config.model import Config
from code_kit.rules.drafting.storage import DRAFT_PATH, back_up, replaced_by, write


class ValidDraft(NamedTuple):
    data: bytes
    config: Config
    is_draft_file: bool
    """False for another file, which stays where it is."""
    replaces: list[str]


def read_draft(project: Project, path: str | None) -> ValidDraft:
    """The draft, or the file at `path`. Raises UserError if it is missing or not valid."""
    default = project.absolute(DRAFT_PATH)
    data = read_user_file(path or default)
    if data is None:
        raise UserError(f"There is no {path or DRAFT_PATH} to accept. Draft one with: code-kit init")
    config = parse_config(project, data, path or DRAFT_PATH)
    is_draft_file = os.path.abspath(path or default) == os.path.abspath(default)
    return ValidDraft(data, config, is_draft_file, replaced_by(project, data))


def preview(workspace: Workspace, tree: Listing, draft: ValidDraft) -> Report:
    return report_on(workspace.graph(draft.config.graph_options, tree), draft.config, NO_BASELINE)


def back_up_replaced(project: Project, draft: ValidDraft, *, force: bool) -> list[str]:
    """Backs up what would be replaced, and gives the backups. Raises UserError if there is any, without `force`."""
    if draft.replaces and not force:
        raise UserError(
            f"Accepting the draft would replace {' and '.join(draft.replaces)}, so nothing was changed. "
            "Pass --force to go ahead and keep a backup. The new baseline excuses every violation of today."
        )
    return [back_up(project, path) for path in draft.replaces]


def accept(workspace: Workspace, tree: Listing, draft: ValidDraft) -> Report:
    """The baseline comes first, so that no rule is ever in force without it."""
    project = workspace.project
    _, report = rewrite_baseline(workspace, tree, draft.config, None)
    write(project, CONFIG_PATH, draft.data)
    with contextlib.suppress(OSError):
        if draft.is_draft_file and not os.path.samefile(*map(project.absolute, (DRAFT_PATH, CONFIG_PATH))):
            os.remove(project.absolute(DRAFT_PATH))
    return report
