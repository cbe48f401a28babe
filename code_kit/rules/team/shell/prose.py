"""Tells what a script runs from what it only says, such as a commit message or a search pattern."""

import os
import re
from collections.abc import Callable

from code_kit.analyzer.shell.arguments import Arguments
from code_kit.analyzer.shell.commands import SHELLS, Command
from code_kit.analyzer.shell.git import GitCall

_SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag")
_SEARCH_VALUED = ("-e", "--regexp", "-f", "-A", "-B", "-C", "-m", "-g", "--glob", "-t", "--type")
_READERS = (*_SEARCHERS, "git", "gh", "cat", "head", "tail", "wc", "ls", "echo")
_GH_TEXTS = ("-t", "--title", "-b", "--body", "-n", "--notes")
_COMMENT = re.compile(r"""(?m)^([^'"#\n]*[ \t])?#.*""")


class Script:
    def __init__(self, text: str, commands: list[Command]) -> None:
        self._code = _COMMENT.sub(r"\1", text)
        self.commands = commands
        passed_on = _passed_on(commands)
        self._prose: list[str] = []
        self._lines: list[str] = []
        for command in commands:
            prose = _prose_of(command, is_passed_on=command in passed_on)
            self._prose += prose
            words = [word for word in command.words[1:] if word not in prose and word.partition("=")[2] not in prose]
            self._lines += [" ".join([command.program, *words]), *(path for path, _ in command.outputs)]
            if command.prefix:
                self._lines.append(" ".join([*command.prefix, command.program, *words]))
            if command.stdin and command.stdin not in prose and command.program not in SHELLS:
                self._lines.append(command.stdin)
            if command.program == "git":
                call = GitCall(command)
                self._lines.append(" ".join(["git", call.action, *(word for word in call.words if word in words)]))
        # A trailer such as Signed-off-by makes a claim in someone's name, so it is more than prose.
        self._lines += (line for line in "\n".join(self._prose).splitlines() if re.search(r"(?i)\w-by *[:=]", line))

    def does(self, matches: Callable[[str], object]) -> bool:
        """Whether one of the commands matches, or the script as a whole does for another reason than its prose."""
        return any(map(matches, self._lines)) or bool(matches(self._code) and not any(map(matches, self._prose)))


def _passed_on(commands: list[Command]) -> set[Command | None]:
    """Those whose output another command may run: through a pipe, or as a file that a later one names."""
    found = {command.piped_from for command in commands}
    named: set[str] = set()
    for command in reversed(commands):
        if any(os.path.basename(path) in named for path, _ in command.outputs):
            found.add(command)
        if command.program not in _READERS:
            named.update(map(os.path.basename, command.words))
    return found


def _prose_of(command: Command, *, is_passed_on: bool) -> list[str]:
    words = command.words[1:]
    texts = []
    if command.program == "git":
        call = GitCall(command)
        texts = [*call.values("-m", "--message", "--grep", "-S", "-G"), command.stdin or ""]
        texts += call.operands[:1] if call.action == "grep" else []
    elif command.program == "gh":
        texts = [*Arguments(words, _GH_TEXTS).values(*_GH_TEXTS), command.stdin or ""]
    elif command.program in _SEARCHERS:
        arguments = Arguments(words, _SEARCH_VALUED)
        texts = arguments.values("-e", "--regexp") or arguments.operands[:1]
    elif command.program in ("echo", "printf") and not is_passed_on:
        texts = [*words, " ".join(words)]
    elif command.program in ("cat", "tee", "apply_patch") and not is_passed_on:
        texts = [command.stdin or ""]
    return [text for text in texts if text]
