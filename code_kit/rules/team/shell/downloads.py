"""Recognises a download that is run unread."""

import re

from code_kit.analyzer.shell.arguments import Arguments
from code_kit.analyzer.shell.commands import SHELLS, Command

# The options with which each language takes its program on the command line.
_INLINE_CODE = {
    **dict.fromkeys(("python", "python3"), ("-c", "-m")),
    "node": ("-e", "--eval", "--print"),
    "perl": ("-e", "-E"),
    "ruby": ("-e",),
}
_DOWNLOADERS = ("curl", "wget")


def runs_download(command: Command) -> bool:
    if command.program not in (*SHELLS, *_INLINE_CODE, "fish", "eval", "source", "."):
        return False
    inline = _INLINE_CODE.get(command.program, ())
    arguments = Arguments(command.words[1:], ("-o", *inline), stop_at_operand=True)
    code = next(iter(arguments.values(*inline) + arguments.operands), command.stdin or "-")
    if re.match(r"\s*(?:[$<]\(|`)\s*(?:curl|wget)\s", code):
        return True
    if code not in ("-", "/dev/stdin") and not arguments.has("-s"):
        return False  # It has a program of its own, and what is piped in is only data.
    source = command.piped_from
    while source and source.program not in _DOWNLOADERS:
        source = source.piped_from
    return source is not None
