"""Reads and writes the files that users keep, with an error that names the file."""

from code_kit.errors import UserError
from code_kit.index.atomic import write_atomically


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
