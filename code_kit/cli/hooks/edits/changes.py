"""Carries out a tool's edits in memory, and sorts the results by project."""

import os
import re
from collections.abc import Callable

from code_kit.analyzer.languages import WITH_IMPORTS
from code_kit.cli.hooks.edits import Edit, Unreproducible
from code_kit.files import read_existing
from code_kit.index.project import Project
from code_kit.rules.checks.proposal import Change

_WRAPPERS = {
    ".vue": '<script lang="ts">\n{}\n</script>',
    ".svelte": '<script lang="ts">\n{}\n</script>',
    ".astro": "---\n{}\n---",
}


def changes_by_project(edits: list[Edit], locate: Callable[[str], Project]) -> dict[Project, dict[str, Change]]:
    """The project comes from each file, not from where the agent stands, so that worktrees work."""
    files: dict[str, Change] = {}

    def current(path: str) -> bytes | None:
        if path not in files:
            content = read_existing(path)
            files[path] = Change(content, content)
        return files[path].new

    for edit in edits:
        content = _applied(edit, current(edit.moved_from or edit.path))
        for path, new in ((edit.moved_from, None), (edit.path, content)):
            if path:
                current(path)
                files[path] = files[path]._replace(new=new)
    projects: dict[Project, dict[str, Change]] = {}
    for path, change in files.items():
        project = locate(os.path.dirname(path))
        projects.setdefault(project, {})[project.relative(path)] = change
    return projects


def _applied(edit: Edit, content: bytes | None) -> bytes | None:
    text = None if content is None else content.decode("utf-8-sig", errors="replace")
    try:
        result = edit.apply(text)
    except Unreproducible:
        # The new text goes on top of the file, so that its lines count from 1 and the old imports stay.
        result = f"{_standalone(edit)}\n\n{text or ''}"
    return None if result is None else result.encode(errors="replace")


def _standalone(edit: Edit) -> str:
    """Completes a piece of a file so far that its imports are found."""
    text = edit.new_text
    if not edit.path.endswith(WITH_IMPORTS):
        return text or "?"
    if re.match(r"""[\w\s,}]*?\bfrom\s*['"]""", text) and not re.match(r"\s*(?:im|ex)port\b", text):
        text = "import {" + text
    is_whole = "<script" in text or text.startswith("---")
    return text if is_whole else _WRAPPERS.get(os.path.splitext(edit.path)[1], "{}").format(text)
