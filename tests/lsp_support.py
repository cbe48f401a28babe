"""An editor that drives the language server's session in this process."""

import re
import time
from itertools import count
from types import SimpleNamespace

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from code_kit.cli.lsp.documents import Document
from code_kit.cli.lsp.editor import Editor
from code_kit.cli.lsp.session import Session


class Window:
    """Each action waits until the server is idle. Positions count UTF-16 units, as VS Code's do."""

    def __init__(self, repo):
        self.repo = repo
        self.workspace = SimpleNamespace(position_codec=PositionCodec())
        self.session = Session(Editor(self))
        self.texts, self.diagnostics, self.messages = {}, {}, []
        self._versions = count(1)

    def text_document_publish_diagnostics(self, params):
        self.diagnostics[params.uri] = params.diagnostics

    def window_show_message(self, params):
        self.messages.append(params.message)

    def uri(self, path):
        return (self.repo.root / path).as_uri()

    def type(self, path, text=None):
        """Opens the file if need be. Without a text, it has the saved one."""
        self.texts[path] = self.repo.read(path) if text is None else text
        content = self.texts[path].encode()
        self.session.update(Document(self.uri(path), content, self.workspace.position_codec, next(self._versions)))
        return self.settle()

    def close(self, *paths):
        for path in paths:
            del self.texts[path]
            self.session.close(self.uri(path))
        return self.settle()

    def notice_disk(self):
        self.session.changed_on_disk([self.uri("any")])
        return self.settle()

    def settle(self):
        while (wait := self.session.work()) == 0 or (wait and self.session._may_have_changed):
            time.sleep(wait)
        return self

    def shown(self, path):
        return self.diagnostics.get(self.uri(path), [])

    def underlined(self, path):
        """The code of each diagnostic, and the text that it is on."""
        text = self._text(path)
        return [(it.code, text[slice(*_offsets(text, it.range))]) for it in self.shown(path)]

    def fixes(self, path, line=0):
        return self.session.quick_fixes(self.uri(path), types.Range(*[types.Position(line, 0)] * 2))

    def rename(self, old, new):
        return self.applied(self.session.rename([types.FileRename(self.uri(old), self.uri(new))]))

    def applied(self, changes):
        """The new text of each file."""
        texts = {}
        for uri, edits in changes.items():
            path = to_fs_path(uri).removeprefix(f"{self.repo.root}/")
            text = self._text(path)
            for edit in reversed(edits):
                start, end = _offsets(text, edit.range)
                text = text[:start] + edit.new_text + text[end:]
            texts[path] = text
        return texts

    def _text(self, path):
        return self.texts[path] if path in self.texts else (self.repo.root / path).read_bytes().decode("utf-8-sig")


def _offsets(text, span):
    starts = [0, *(end.end() for end in re.finditer("\r\n?|\n", text))]
    for position in (span.start, span.end):
        start = starts[position.line]
        yield start + len(text[start:].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le"))
