"""The files that a shell command plainly writes or deletes."""

import os

from code_kit.analyzer.shell.arguments import Arguments
from code_kit.analyzer.shell.commands import Command, path_from

_CHANGE_ALL_OPERANDS = ("rm", "unlink", "mv", "tee", "touch", "truncate")
_CHANGE_LAST_OPERAND = ("cp", "ln", "install", "rsync")
_VALUED = {"cp": ("-t", "--target-directory"), "touch": ("-r", "-d", "-t"), "truncate": ("-r", "-s")}
_TOP = "$(git rev-parse --show-toplevel)"


def written_by(command: Command) -> list[str]:
    """Absolute paths. What a script or a variable hides is left to the audit."""
    arguments = Arguments(command.words[1:], _VALUED.get(command.program, ()))
    names = [name for name, _ in command.outputs]
    if command.program == "cp" and (folders := arguments.values(*_VALUED["cp"])):
        names += (os.path.join(folders[0], os.path.basename(name)) for name in arguments.operands)
    elif command.program == "chmod":
        # The mode is the first operand, unless it reads as an option, as `-x` does.
        names += arguments.operands[0 if arguments.has("-r", "-w", "-x", "--reference") else 1 :]
    elif command.program in _CHANGE_ALL_OPERANDS:
        names += arguments.operands
    elif command.program in _CHANGE_LAST_OPERAND:
        names += arguments.operands[-1:]
    elif command.program in ("sed", "perl") and arguments.has("-i", "--in-place"):
        names += (name for name in arguments.operands if os.path.isfile(resolved(command, name)))
    return [resolved(command, name) for name in names]


def destructive_delete(command: Command, root: str) -> str | None:
    """The folder, if the command deletes the project, its history, a home or system folder, or one above those."""
    arguments = Arguments(command.words[1:])
    if command.program != "rm" or not arguments.has("-r", "-R", "--recursive"):
        return None
    for name in filter(None, arguments.operands):
        folder = name.removesuffix("*") or "." if name == "*" or name.endswith("/*") else name
        path = resolved(command, folder.replace(_TOP, root)).rstrip("/") + "/"
        is_vital = any(f"{vital}/".startswith(path) for vital in (f"{root}/.git", os.path.expanduser("~")))
        is_system = path.count("/") <= 2
        if is_vital or is_system or os.path.basename(os.path.normpath(name)) in (".", ".."):
            return name
    return None


def resolved(command: Command, name: str) -> str:
    return os.path.normpath(path_from(command.cwd, name))
