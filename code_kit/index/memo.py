"""Remembers results that take long to work out, or whose library takes longer to import than a hook may run."""

import contextlib
import marshal
import os
import zlib
from collections.abc import Callable, Iterable
from typing import Any
lazy import hashlib

from code_kit.files import write_atomically
from code_kit.index import identity
from code_kit.index.project import Project

Reads = Callable[[], Iterable[str]]

_SLOTS = 8192  # Two results in one slot would replace each other on every run.
_LARGE_BYTES = 1 << 16
_LARGE_SLOTS = 8


def remembered(project: Project, function: Callable[[bytes], Any], data: bytes, reads: Reads = tuple) -> Any:
    """`function(data)`, which may depend on nothing but code and the files that it `reads`. An error is not kept."""
    key = function.__name__.encode()
    if len(data) > _LARGE_BYTES:
        key += hashlib.sha256(data).digest()
    else:
        key += data
    number = zlib.crc32(_of_this_build(key))
    slot = f"large-{number % _LARGE_SLOTS}" if len(data) > _LARGE_BYTES else str(number % _SLOTS)
    path = os.path.join(project.cache_dir(), "memos", slot)
    if (result := recall(path, key)) is None:
        keep(path, key, result := function(data), reads())
    return result


def recall(path: str, key: bytes) -> Any:
    """What is kept in a file under a key, or None if the code that made it has changed."""
    with contextlib.suppress(OSError, EOFError, TypeError, ValueError), open(path, "rb", buffering=0) as file:
        checksum, data = file.read(4), file.read()
        if checksum != _checksum(data):  # marshal would take damaged data for other data.
            return None
        stored_key, code, result = marshal.loads(data)
        if stored_key == _of_this_build(key) and all(identity.stamp(name) == stamp for name, stamp in code):
            return result
    return None


def keep(path: str, key: bytes, result: Any, reads: Iterable[str] = ()) -> None:
    code = [(name, identity.stamp(name)) for name in dict.fromkeys((*identity.loaded_code(), *reads))]
    with contextlib.suppress(OSError, ValueError):
        data = marshal.dumps((_of_this_build(key), code, result))
        write_atomically(path, _checksum(data) + data)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _of_this_build(key: bytes) -> bytes:
    return ascii((identity.PACKAGE, identity.extensions)).encode() + key
