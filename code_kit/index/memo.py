"""Remembers small results whose library takes longer to import than a hook may run."""

import contextlib
import marshal
import os
import zlib
from collections.abc import Callable
from typing import Any

from code_kit import __version__
from code_kit.index.project import Project

_SLOTS = 512
_MAX_BYTES = 1 << 17


def remembered(project: Project, function: Callable[[bytes], Any], data: bytes) -> Any:
    """`function(data)`, which must depend on nothing else. What raises is not remembered."""
    if len(data) > _MAX_BYTES:
        return function(data)
    key = f"{__version__} {function.__name__} ".encode() + data
    path = os.path.join(project.cache_dir(), "memos", str(zlib.crc32(key) % _SLOTS))
    with contextlib.suppress(OSError, EOFError, TypeError, ValueError), open(path, "rb") as file:
        stored_key, result = marshal.loads(file.read())
        if stored_key == key:
            return result
    from code_kit.index.atomic import write_atomically

    result = function(data)
    with contextlib.suppress(OSError, ValueError):
        write_atomically(path, marshal.dumps((key, result)))
    return result
