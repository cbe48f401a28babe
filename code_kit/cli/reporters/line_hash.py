"""The hash by which GitHub's code scanning knows a line again after it has moved.

It must equal what the `upload-sarif` action computes, which otherwise warns about every result.
"""

import re
import struct

_CHARACTERS, _BASE = 100, 37
_END_OF_FILE = "\uffff"


def line_hash(content: bytes, line: int) -> str:
    """Of the 100 characters from the start of a line, without spaces and tabs; and which line with those it is."""
    text = re.sub(r"[ \t]", "", re.sub(r"\r\n?", "\n", content.decode(errors="replace"))) + _END_OF_FILE
    starts = [0, *(match.end() for match in re.finditer("\n", text))][:line]
    windows = [_code_units(text[start : start + _CHARACTERS]) for start in starts]
    value = 0
    for unit in windows[-1]:
        value = (value * _BASE + unit) % 2**64
    return f"{value:x}:{windows.count(windows[-1])}"


def _code_units(text: str) -> tuple[int, ...]:
    """The first characters as JavaScript counts them, filled up with zeros."""
    return struct.unpack_from(f"<{_CHARACTERS}H", text.ljust(_CHARACTERS, "\0").encode("utf-16-le"))
