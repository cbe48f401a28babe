"""The one error that users see, and help with its wording."""

from collections.abc import Iterable


class UserError(Exception):
    """Bad usage, config or environment. Its message names the cause and the way out; a command exits with 2."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """` Did you mean "x"?`, or nothing if no known word is near."""
    from difflib import get_close_matches

    by_lower_case = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.5)
    return f' Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""
