"""Sorts a command's words into options and operands."""

import re
from collections.abc import Collection
from functools import reduce

from code_kit.analyzer.shell.commands import Command, path_from

_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_MESSAGE_VALUED = ("-m", "--message", "-F", "--file")
_ATTACHED = re.compile(r"-[uS]\S+")
_VALUED_BY_ACTION = {
    "commit": (*_MESSAGE_VALUED, "-C", "-c", "-t", "--author", "--date", "--trailer", "--fixup", "--squash"),
    "merge": (*_MESSAGE_VALUED, "-s", "-X"),
    **dict.fromkeys(("tag", "stash", "notes", "update-ref"), _MESSAGE_VALUED),
    "push": ("-o", "--push-option", "--repo", "--receive-pack"),
    "checkout": ("-b", "-B", "--orphan"),
    "switch": ("-c", "-C", "--create", "--force-create", "--orphan"),
    "rebase": ("--onto", "-x", "--exec", "-s", "-X"),
    "log": ("--grep", "-S", "-G"),
}


class Arguments:
    def __init__(self, words: list[str], valued: Collection[str] = (), *, stop_at_operand: bool = False) -> None:
        """`valued` are the options that take a value. `-am x` is read as `-a` and `-m x`."""
        self.options: list[tuple[str, str]] = []
        self.operands: list[str] = []
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.options.append((word, ""))
                self.operands += rest
            elif word.startswith("--"):
                name, has_value, value = word.partition("=")
                self.options.append((name, next(rest, "") if name in valued and not has_value else value))
            elif word.startswith("-") and word != "-":
                for end, letter in enumerate(word[1:], 2):
                    takes_value = "-" + letter in valued
                    self.options.append(("-" + letter, (word[end:] or next(rest, "")) if takes_value else ""))
                    if takes_value:
                        break
            else:
                self.operands += [word, *rest] if stop_at_operand else [word]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.options)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]


class GitCall(Arguments):
    def __init__(self, command: Command) -> None:
        common = Arguments(command.words[1:], _GIT_VALUED, stop_at_operand=True)
        self.action, *self.words = common.operands or [""]
        # The value of `-u` and `-S` is optional, and so always attached: `-uno` holds no `-n`.
        words = [word for word in self.words if self.action != "commit" or not _ATTACHED.fullmatch(word)]
        super().__init__(words, _VALUED_BY_ACTION.get(self.action, ()))
        self.prefix = command.prefix
        self.settings = common.values("-c", "--config-env")
        self.cwd = reduce(path_from, common.values("-C", "--git-dir"), command.cwd)
