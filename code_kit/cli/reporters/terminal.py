"""Writes to the terminal. File names and specifiers are other people's text, so control characters are spelled out."""

import os
import sys
from collections.abc import Iterable

_COLOURS = {"red": 31, "green": 32, "yellow": 33, "bold": 1, "dim": 2}


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


class Styled(str):
    """A line that is shown in a colour, where there is colour."""

    style: str


def styled(line: str, style: str) -> str:
    result = Styled(line)
    result.style = style
    return result


def show(lines: Iterable[str]) -> None:
    """Prints results, one item to a line."""
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def rendered(line: str) -> str:
        if has_colour and isinstance(line, Styled):
            return f"\x1b[{_COLOURS[line.style]}m{_safe_for_logs(line)}\x1b[0m\n"
        return _safe_for_logs(line) + "\n"

    sys.stdout.write("".join(map(rendered, lines)))


def notice(line: str) -> None:
    print(_safe_for_logs(line), file=sys.stderr)


def _safe_for_logs(line: str) -> str:
    """GitHub Actions runs a line of a log that starts with `::` or holds `##[` as a command."""
    text = printable(line).replace("##[", "##\\x5b")
    return text.replace("::", "\\x3a:", 1) if text.lstrip().startswith("::") else text
