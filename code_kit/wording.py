"""Counts, lists and suggestions in messages."""

from collections.abc import Iterable
lazy from difflib import get_close_matches


def shortened(lines: list[str], limit: int, where: str = "listed with --json") -> list[str]:
    """The first `limit` lines, and then how many more there are and `where` to see them."""
    return [*lines[:limit], f"... and {len(lines) - limit:,} more, {where}."] if lines[limit:] else lines


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """` Did you mean "x"?`, or nothing if no known word is near."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.5)
    return f' Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""
