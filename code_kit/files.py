"""Reads and writes files. For those that users keep, an error names the file."""

import os

from code_kit.errors import UserError

MAX_FILE_BYTES = 10 * 1024 * 1024
_MOST_FILES_BYTES = 1 << 15
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)  # A pipe must not hang it.


def write_atomically(path: str, data: bytes, *, durable: bool = False, mtime_ns: int | None = None) -> None:
    """A reader, or a crash, finds the old content or the new and nothing between."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temporary = f"{path}.{os.getpid()}.tmp"
    try:
        with open(temporary, "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if mtime_ns is not None:
            os.utime(temporary, ns=(mtime_ns, mtime_ns))
        if os.path.exists(path):
            os.chmod(temporary, os.stat(path).st_mode)
        os.replace(temporary, path)
    finally:
        if os.path.lexists(temporary):
            os.remove(temporary)


def read_user_file(path: str, name: str | None = None) -> bytes | None:
    """None if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"{name or path} cannot be read: {error.strerror}.") from None


def write_user_file(path: str, name: str, data: bytes) -> None:
    try:
        write_atomically(path, data, durable=True)
    except OSError as error:
        raise UserError(f"{name} could not be written, and is unchanged: {error.strerror}.") from None


def read_file(path: str) -> bytes:
    """Of an oversized file, just enough to tell that it is. It makes fewer system calls than `open`."""
    descriptor = os.open(path, _READ_FLAGS)
    try:
        content = os.read(descriptor, _MOST_FILES_BYTES)
        if len(content) == _MOST_FILES_BYTES:
            content += os.read(descriptor, min(os.fstat(descriptor).st_size, MAX_FILE_BYTES))
        return content
    finally:
        os.close(descriptor)


def read_existing(path: str) -> bytes | None:
    try:
        return read_file(path)
    except OSError:
        return None
