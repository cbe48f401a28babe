"""Writes the draft, and makes it the config. Neither loses anything that someone wrote."""

import contextlib
import json
import os
from itertools import count
from typing import Any

from code_kit.errors import UserError
from code_kit.files import read_existing, read_user_file, write_atomically, write_user_file
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project, short_name
from code_kit.rules.rule import Document

DRAFT_PATH = ".claude/code-kit.draft.json"
_LINE_WIDTH = 140


def draft_text(document: Document) -> str:
    return _formatted(document, "", "") + "\n"


def save_draft(project: Project, text: str, *, force: bool) -> list[str]:
    """Gives the backup of an edited draft, if one had to be made. Raises UserError for such a draft without `force`."""
    # A copy of what was last written tells an edited draft from one that is merely out of date.
    last_written = os.path.join(project.cache_dir(), "drafts", short_name(project.root))
    data = text.encode()
    is_edited = read_user_file(project.absolute(DRAFT_PATH)) not in (None, data, read_existing(last_written))
    if is_edited and not force:
        raise UserError(
            f"{DRAFT_PATH} has been edited, so it was left as it is. Accept it with `code-kit init --accept`, "
            "see a new one with --dry-run, or replace it with --force, which keeps a backup."
        )
    backups = [back_up(project, DRAFT_PATH)] if is_edited else []
    write(project, DRAFT_PATH, data)
    with contextlib.suppress(OSError):
        write_atomically(last_written, data)
    return backups


def replaced_by(project: Project, draft: bytes) -> list[str]:
    """The files that accepting a draft would replace."""
    harmless = {CONFIG_PATH: (None, draft), BASELINE_PATH: (None,)}
    return [path for path, contents in harmless.items() if read_user_file(project.absolute(path)) not in contents]


def back_up(project: Project, path: str) -> str:
    """Copies a file to a name that is free, and gives that."""
    names = (f"{path}.bak{number if number > 1 else ''}" for number in count(1))
    backup = next(name for name in names if not os.path.lexists(project.absolute(name)))
    write(project, backup, read_user_file(project.absolute(path)) or b"")
    return backup


def write(project: Project, path: str, data: bytes) -> None:
    write_user_file(project.absolute(path), path, data)


def _formatted(value: Any, indent: str, label: str) -> str:
    """JSON as people write it: a list of strings on one line if it fits, and one key to a line."""
    line = indent + label + json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict) and value:
        brackets, items = "{}", [(json.dumps(key, ensure_ascii=False) + ": ", item) for key, item in value.items()]
    elif isinstance(value, list) and (len(line) > _LINE_WIDTH or any(isinstance(item, dict) for item in value)):
        brackets, items = "[]", [("", item) for item in value]
    else:
        return line
    inner = ",\n".join(_formatted(item, indent + "  ", key) for key, item in items)
    return f"{indent}{label}{brackets[0]}\n{inner}\n{indent}{brackets[1]}"
