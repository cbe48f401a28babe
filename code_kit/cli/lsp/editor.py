"""What the server says to the editor without being asked."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import PositionCodec

from code_kit.errors import UserError


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._shown: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}

    @property
    def codec(self) -> PositionCodec:
        return self._server.workspace.position_codec

    def publish(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None = None) -> None:
        """Sends nothing if the editor already has these for this version."""
        if (version, diagnostics) != self._shown.pop(uri, (None, [])):
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))
        if diagnostics or version is not None:
            self._shown[uri] = version, diagnostics

    def show(self, message: str, kind: types.MessageType = types.MessageType.Error) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, f"code-kit: {message}"))


def cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
