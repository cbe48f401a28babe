"""Remembers results that take long to work out, or whose library takes longer to import than a hook may run."""

import contextlib
import marshal
import os
import zlib
from collections.abc import Callable
from typing import Any

from code_kit.files import write_atomically
from code_kit.index import identity
from code_kit.index.project import Project

_SLOTS = 512
_LARGE_BYTES = 1 << 16
_LARGE_SLOTS = 8


def remembered(project: Project, function: Callable[[bytes], Any], data: bytes, reads: tuple[str, ...] = ()) -> Any:
    """`function(data)`, which may depend on nothing but code and the files that it `reads`. An error is not kept."""
    key = ascii((identity.PACKAGE, identity.extensions, function.__name__)).encode()
    if len(data) > _LARGE_BYTES:
        import hashlib  # Slow to import.

        key += hashlib.sha256(data).digest()
        slot = f"large-{zlib.crc32(key) % _LARGE_SLOTS}"
    else:
        key += data
        slot = str(zlib.crc32(key) % _SLOTS)
    path = os.path.join(project.cache_dir(), "memos", slot)
    with contextlib.suppress(OSError, EOFError, TypeError, ValueError), open(path, "rb") as file:
        stored_key, code, result = marshal.loads(file.read())
        if stored_key == key and all(identity.stamp(name) == stamp for name, stamp in code):
            return result
    result = function(data)
    code = [(name, identity.stamp(name)) for name in (*identity.loaded_code(), *reads)]
    with contextlib.suppress(OSError, ValueError):
        write_atomically(path, marshal.dumps((key, code, result)))
    return result
