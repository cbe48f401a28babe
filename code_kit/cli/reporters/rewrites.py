"""What `fix` and `move` change: as a diff that `git apply` takes, and what they leave."""

import sys
from collections.abc import Iterator, Mapping
lazy from difflib import diff_bytes, unified_diff

from code_kit.cli.reporters.terminal import printable, show, styled
from code_kit.index.project import as_bytes
from code_kit.notes import Note
from code_kit.rules.rewriting.rewrite import Rewrite
from code_kit.wording import shortened

_SHOWN = 20
_STYLES = {"+": "green", "-": "red", "d": "bold"}


def show_diff(rewrite: Rewrite, moved: Mapping[str, str]) -> None:
    """A pipe gets the files' own bytes, and a terminal their printable form."""
    lines = [line for path in sorted({*rewrite, *moved}) for line in _diff(path, moved.get(path, path), rewrite)]
    if sys.stdout.isatty():
        texts = (printable(line.decode(errors="replace").rstrip("\r\n").expandtabs(4)) for line in lines)
        show(styled(text, _STYLES[text[0]]) if text[:1] in _STYLES else text for text in texts)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(b"".join(lines))


def left_lines(notes: list[Note]) -> list[str]:
    return shortened([note.located() for note in notes], _SHOWN)


def _diff(old_path: str, new_path: str, rewrite: Rewrite) -> Iterator[bytes]:
    old, new = _quoted("a/" + old_path), _quoted("b/" + new_path)
    yield b"diff --git %b %b\n" % (old, new)
    if old_path != new_path:
        yield from (b"rename from %b\n" % _quoted(old_path), b"rename to %b\n" % _quoted(new_path))
    if file := rewrite.get(old_path):
        for line in diff_bytes(unified_diff, _lines(file.old), _lines(file.new), old, new):
            yield from [line] if line.endswith(b"\n") else [line + b"\n", b"\\ No newline at end of file\n"]


def _lines(content: bytes) -> list[bytes]:
    """For git, only LF ends a line."""
    *lines, last = content.split(b"\n")
    return [line + b"\n" for line in lines] + ([last] if last else [])


def _quoted(path: str) -> bytes:
    data = as_bytes(path)
    escaped = b"".join(b"\\%03o" % byte if byte < 32 or byte in b'"\\\x7f' else bytes([byte]) for byte in data)
    return data if escaped == data else b'"%b"' % escaped
