"""The edits that can be read off a shell command: patches, and literal text sent to a file."""

import os
from collections.abc import Iterator

from code_kit.analyzer.shell.arguments import Arguments
from code_kit.analyzer.shell.commands import Command, path_from, unescape
from code_kit.cli.hooks.edits import Edit, append, write
lazy from code_kit.cli.hooks.edits.patches import edits_in


def edits_of(commands: list[Command]) -> Iterator[Edit]:
    for command in commands:
        arguments = command.words[1:]
        if command.program in ("apply_patch", "applypatch"):
            yield from edits_in(_input(command) or "".join(arguments[:1]), command.cwd)
        elif (text := _output(command)) is not None:
            files = list(command.outputs)
            if command.program == "tee":
                tee = Arguments(arguments)
                files += ((name, tee.has("-a", "--append")) for name in tee.operands if name != "-")
            for name, appends in files:
                path = path_from(command.cwd, name)
                # Where a path starts with a variable, the check after the command finds the file.
                if not path.removeprefix(os.path.join(command.cwd, "")).startswith(("$", "`", "/dev/")):
                    yield append(path, text) if appends else write(path, text)


def _input(command: Command) -> str | None:
    return _output(command.piped_from) if command.stdin is None and command.piped_from else command.stdin


def _output(command: Command) -> str | None:
    """What the command prints, if that is known without running it."""
    arguments = command.words[1:]
    if command.program == "tee" or (command.program == "cat" and arguments in ([], ["-"])):
        return _input(command)
    if command.program == "echo":
        flags = arguments.pop(0) if arguments[:1] in (["-n"], ["-e"], ["-ne"], ["-en"]) else ""
        text = " ".join(arguments) + ("" if "n" in flags else "\n")
        return unescape(text) if "e" in flags else text
    if command.program == "printf" and arguments:
        template, values = unescape(arguments[0]), arguments[1:]
        if template.count("%") == template.count("%s") <= 1:
            return "".join(template.replace("%s", value) for value in values or [""])
    return None
