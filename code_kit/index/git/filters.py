"""Finds the files whose content on disk is not git's blob, because a filter such as git-crypt or LFS converts it."""

import os
import re
from collections.abc import Iterable

from code_kit.files import read_existing
from code_kit.index import git
from code_kit.index.project import Project, as_text, on_disk

_CONVERTING = ("filter", "ident", "working-tree-encoding")


def converted_files(project: Project, attribute_files: Iterable[str], endings: tuple[str, ...]) -> list[str]:
    """The tracked ones with one of the endings. Asking git takes long, so the attributes are looked at first."""
    assert project.common_dir
    home = os.path.expanduser("~")
    paths = [
        *(on_disk(project.top, path) for path in attribute_files),
        os.path.join(project.common_dir, "info", "attributes"),
        os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git", "attributes"),
        os.path.join(home, ".gitattributes"),  # What core.attributesFile is usually set to.
    ]
    lines = (line for path in paths for line in as_text(read_existing(path) or b"").splitlines())
    if not any(_may_convert(line, endings) for line in lines):
        return []
    unconverted = f":(exclude,attr:{' '.join('!' + name for name in _CONVERTING)})"
    listed = git.finish(
        git.start(project.top, "ls-files", "-z", "--", ".", unconverted, env={"GIT_LITERAL_PATHSPECS": "0"})
    )
    return [path for path in git.fields(as_text(listed)) if path.endswith(endings)]


def _may_convert(line: str, endings: tuple[str, ...]) -> bool:
    """False for `*.png filter=lfs`."""
    pattern, *attributes = line.split() or [""]
    if not any(attribute.startswith(_CONVERTING) for attribute in attributes):
        return False
    return pattern.endswith(endings) or not re.search(r"\*\.\w+$", pattern)
