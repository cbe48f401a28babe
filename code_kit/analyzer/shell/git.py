"""Reads the command line of a call of git."""

import re
from functools import reduce

from code_kit.analyzer.shell.arguments import Arguments
from code_kit.analyzer.shell.commands import Command, path_from

_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_MESSAGE_VALUED = ("-m", "--message", "-F", "--file")
_ATTACHED = re.compile(r"-[uS]\S+")
_BRANCH_FILTERS = ("--merged", "--no-merged", "--contains", "--no-contains", "--with", "--without", "--points-at")
_VALUED_BY_ACTION = {
    "commit": (*_MESSAGE_VALUED, "-C", "-c", "-t", "--author", "--date", "--trailer", "--fixup", "--squash"),
    "merge": (*_MESSAGE_VALUED, "-s", "-X"),
    **dict.fromkeys(("tag", "stash", "notes", "update-ref"), _MESSAGE_VALUED),
    "push": ("-o", "--push-option", "--repo", "--receive-pack"),
    "checkout": ("-b", "-B", "--orphan"),
    "switch": ("-c", "-C", "--create", "--force-create", "--orphan"),
    "rebase": ("--onto", "-x", "--exec", "-s", "-X"),
    "branch": (*_BRANCH_FILTERS, "--sort", "--format", "-u", "--set-upstream-to"),
    "config": ("-f", "--file", "--blob", "-t", "--type", "--default", "--comment", "--value", "--url"),
    "add": ("--chmod",),
    "update-index": ("--chmod",),
    "log": ("--grep", "-S", "-G"),
}


class GitCall(Arguments):
    def __init__(self, command: Command) -> None:
        common = Arguments(command.words[1:], _GIT_VALUED, stop_at_operand=True)
        self.action, *self.words = common.operands or [""]
        # The value of `-u` and `-S` is optional, and so always attached: `-uno` holds no `-n`.
        words = [word for word in self.words if self.action != "commit" or not _ATTACHED.fullmatch(word)]
        super().__init__(words, _VALUED_BY_ACTION.get(self.action, ()))
        self.prefix = command.prefix
        self.config_overrides = common.values("-c", "--config-env")
        self.cwd = reduce(path_from, common.values("-C", "--git-dir"), command.cwd)
