"""Environments for `install` and `doctor`, whose answers depend on what is on the PATH."""

import shutil

from support import EXECUTABLE

SETTINGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/code-kit.json",
}


def only_on_path(folder, *, code_kit=True, scripts=None):
    """An environment whose PATH holds git, sh, perhaps code-kit, and some shell scripts."""
    folder.mkdir()
    for name in ("git", "sh"):
        (folder / name).symlink_to(shutil.which(name))
    if code_kit:
        (folder / "code-kit").symlink_to(EXECUTABLE)
    for name, script in (scripts or {}).items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {"PATH": str(folder)}


def tree(repo):
    """The content of each file in the working tree."""
    paths = (path for path in repo.root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(repo.root).as_posix(): path.read_bytes() for path in paths}
