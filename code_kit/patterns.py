"""The config's regular expressions, which are written for JavaScript."""

from collections.abc import Callable
from functools import cache


@cache
def searcher(pattern: str) -> Callable[[str], object]:
    """Tells whether the pattern matches anywhere in a text. Raises ValueError if it is no regular expression."""
    import regress  # 1.3 ms, and most configs have no pattern.

    try:
        find = regress.Regex(pattern).find
    except regress.RegressError as error:
        raise ValueError(error) from None
    return lambda text: find(text.encode(errors="replace").decode())  # It takes no lone surrogate.


def is_glob(pattern: str) -> bool:
    """For a field that takes either. No regular expression repeats a repetition."""
    return "**/" in pattern or "/**" in pattern
