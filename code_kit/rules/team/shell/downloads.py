"""Recognises a download that is run unread."""

import re

from code_kit.analyzer.shell import SHELLS, Command
from code_kit.rules.team.shell.arguments import Arguments

_INTERPRETERS = (*SHELLS, "fish", "python", "python3", "node", "perl", "ruby")
_DOWNLOADERS = ("curl", "wget")


def runs_download(command: Command) -> bool:
    if command.program not in (*_INTERPRETERS, "eval", "source", "."):
        return False
    arguments = Arguments(command.words[1:], ("-o",), stop_at_operand=True)
    code = arguments.operands[0] if arguments.operands else command.stdin or "-"
    if re.match(r"\s*(?:[$<]\(|`)\s*(?:curl|wget)\s", code):
        return True
    if code not in ("-", "/dev/stdin") and not arguments.has("-s"):
        return False  # It has a program of its own, and what is piped in is only data.
    source = command.piped_from
    while source and source.program not in _DOWNLOADERS:
        source = source.piped_from
    return source is not None
