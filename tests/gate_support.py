"""Runs the gate inside the test's process."""

import contextlib

from code_kit.index.project import locate
from code_kit.index.workspace import Workspace
from code_kit.rules.checks.gate import verify
from code_kit.rules.checks.subject import subject_of


def verdict(repo):
    """That on the working tree, against main."""
    with contextlib.chdir(repo.root), Workspace(locate()) as workspace:
        return workspace.ask(verify, subject_of(workspace.tree, "main", None), allow_loosening=False)


def failures(repo):
    return [(note.kind, note.path) for note in verdict(repo).failures]
