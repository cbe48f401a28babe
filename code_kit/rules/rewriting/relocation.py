"""Where each path goes in a move, and whether the move can be made at all."""

import os
from collections.abc import Mapping

from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project, as_bytes, as_text
from code_kit.index.snapshots.ignores import is_ignored
from code_kit.paths import basename, below, is_installed, join, parent, upwards


class Relocation:
    def __init__(self, moves: Mapping[str, str]) -> None:
        """`moves` has the new path of each file or folder."""
        self.moves = moves
        self._starts = tuple(moves)

    def __call__(self, path: str) -> str:
        """The path after the move."""
        for moved in upwards(path) if path.startswith(self._starts) else ():
            if moved in self.moves:
                return self.moves[moved] + path[len(moved) :]
        return path


def checked_move(project: Project, source: str, destination: str, cwd: str = ".") -> tuple[str, str]:
    """The old and the new path, from the root, for two arguments as `git mv` takes them. Raises UserError."""
    if not source or not destination:
        raise UserError("FROM and TO may not be empty. Name what to move, and where to.")
    old = _own_path(project, source, cwd)
    if not os.path.lexists(project.absolute(old)):
        raise UserError(f"{source} does not exist, so it cannot be moved.")
    new = _own_path(project, destination, cwd)
    is_recased = new != old and new.lower() == old.lower() and basename(new) not in _names_beside(project, new)
    if not is_recased and (destination.endswith(("/", os.sep)) or os.path.isdir(project.absolute(new))):
        is_new_name = os.path.isdir(project.absolute(old)) and not os.path.lexists(project.absolute(new))
        new = new if is_new_name else join(project.relative(destination, cwd), basename(old))
    for path in (old, new):
        if path.partition("/")[0] == ".." or is_installed(path + "/") or ".git" in path.lower().split("/"):
            raise UserError(f"{path} is no part of the project in {project.root}. Move only within it.")
    if any(old in upwards(own) for own in (CONFIG_PATH, BASELINE_PATH) if os.path.lexists(project.absolute(own))):
        raise UserError(f"{source} is or holds a file that code-kit looks for at its place, so it cannot be moved.")
    if not old or below(new, old) is not None:
        raise UserError(f"{source} cannot be moved into itself. Name a place outside it.")
    if os.path.lexists(project.absolute(new)) and not is_recased:
        raise UserError(f"{new} exists, and is never overwritten. Name another place, or remove it first.")
    _check_folders(project, old, new)
    if is_ignored(project, new) and not is_ignored(project, old):
        raise UserError(f"{new} is ignored by git, so no import of it could be checked. Name another place.")
    return old, new


def check_deletions(project: Project, old: str) -> None:
    """git moves no folder that lacks a tracked file, and says only "bad source".

    This is no part of `checked_move`, as the hook must still plan a move that follows `git rm` in one command.
    """
    deleted = git.run(project.root, "ls-files", "-z", "--deleted", "--", as_bytes(old)) if project.git_dir else ""
    if deleted:
        raise UserError(
            f"{git.fields(deleted)[0]} is deleted but still tracked, so git cannot move {old}. "
            "Stage the deletion with `git rm`, or restore the file."
        )


def _check_folders(project: Project, old: str, new: str) -> None:
    for folder in filter(None, [*upwards(parent(old)), *upwards(parent(new))]):
        absolute = project.absolute(folder)
        if os.path.lexists(absolute) and not os.path.isdir(absolute):
            raise UserError(f"{folder} is a file, so nothing can be moved into it. Name another place.")
        if project.git_dir and os.path.lexists(os.path.join(absolute, ".git")):
            raise UserError(f"{folder} is a repository of its own. Move only within this one.")


def _own_path(project: Project, argument: str, cwd: str) -> str:
    """A symbolic link stands for itself, and not for what it points at."""
    folder, name = os.path.split(argument.rstrip("/" + os.sep) or argument)
    if name in ("", ".", ".."):
        return project.relative(argument, cwd)
    return join(project.relative(folder or ".", cwd), as_text(os.fsencode(name)))


def _names_beside(project: Project, path: str) -> list[str]:
    folder = project.absolute(parent(path))
    return os.listdir(folder) if os.path.isdir(folder) else []
