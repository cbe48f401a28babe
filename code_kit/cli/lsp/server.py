"""The protocol's messages. Each is handed to the worker, which alone touches the session."""

import asyncio
import gc
import logging
import os
from collections.abc import Callable
from functools import partial

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from code_kit import __version__
from code_kit.cli.lsp.documents import Document
from code_kit.cli.lsp.editor import Editor, cause_of
from code_kit.cli.lsp.findings import SOURCE
from code_kit.cli.lsp.session import Session
from code_kit.cli.lsp.worker import Worker

# Editors ask for fixes whenever the cursor meets a violation, and cancel at the next key. Planning one takes a while.
_SECONDS_BEFORE_FIXES = 0.25
_ALL_FILES = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")]
)


def serve() -> int:
    """The exit code is 0 if the editor asked for the end."""
    logging.getLogger("pygls").setLevel(logging.ERROR)  # It warns of each notification that has no handler.
    # Whole texts, since pygls would apply a partial edit to lines that it also splits at form feeds and U+2028.
    server = LanguageServer(SOURCE, __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
    handlers = _Handlers(server)
    gc.freeze()
    gc.set_threshold(100_000)  # The worker collects when it is about to rest, where nobody waits for that.
    gc.enable()  # The program starts without it, as commands are short.
    with open(os.dup(1), "wb") as messages:
        os.dup2(2, 1)  # Whatever else is printed, here or in a child process, must not get between them.
        server.start_io(stdout=messages)
    return 0 if handlers.was_shut_down else 1


class _Handlers:
    def __init__(self, server: LanguageServer) -> None:
        self.was_shut_down = False
        self._server = server
        self._editor = editor = Editor(server)
        self._session = Session(editor)
        self._worker = Worker(self._session.work, lambda error: editor.show(cause_of(error)))
        features: list[tuple[str, object, Callable[..., object]]] = [
            (types.INITIALIZED, None, self._watch_files),
            (types.TEXT_DOCUMENT_DID_OPEN, None, self._update),
            (types.TEXT_DOCUMENT_DID_CHANGE, None, self._update),
            (types.TEXT_DOCUMENT_DID_SAVE, None, self._saved),
            (types.TEXT_DOCUMENT_DID_CLOSE, None, self._closed),
            (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, None, self._changed_on_disk),
            (types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]), self._fixes),
            (types.WORKSPACE_WILL_RENAME_FILES, _ALL_FILES, self._will_rename),
            (types.SHUTDOWN, None, self._shut_down),
        ]
        for method, options, handler in features:
            server.feature(method, options)(partial(handler))  # pygls sets attributes, which a method cannot have.

    def _watch_files(self, _: types.InitializedParams) -> None:
        offered = self._server.client_capabilities.workspace
        if offered and offered.did_change_watched_files and offered.did_change_watched_files.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self._server.client_register_capability(types.RegistrationParams([registration]))

    def _update(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        content = self._server.workspace.get_text_document(uri).source.encode(errors="replace")
        self._worker.submit(partial(self._session.update, Document(uri, content, self._editor.codec, version)))
        # pygls keeps a future for each of these notifications for good, about 2 KB a key.
        futures = getattr(self._server.protocol, "_request_futures", {})
        for message in [message for message, future in list(futures.items()) if future.done()]:
            futures.pop(message, None)

    def _saved(self, params: types.DidSaveTextDocumentParams) -> None:
        self._worker.submit(partial(self._session.changed_on_disk, [params.text_document.uri]))

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self._worker.submit(partial(self._session.close, params.text_document.uri))

    def _changed_on_disk(self, params: types.DidChangeWatchedFilesParams) -> None:
        self._worker.submit(partial(self._session.changed_on_disk, [change.uri for change in params.changes]))

    async def _fixes(self, params: types.CodeActionParams) -> list[types.CodeAction] | None:
        if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
            return None
        if params.context.trigger_kind == types.CodeActionTriggerKind.Automatic:
            await asyncio.sleep(_SECONDS_BEFORE_FIXES)
        task = partial(self._session.quick_fixes, params.text_document.uri, params.range)
        return await asyncio.wrap_future(self._worker.submit(task))

    async def _will_rename(self, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        changes = await asyncio.wrap_future(self._worker.submit(partial(self._session.rename, params.files)))
        return types.WorkspaceEdit(changes) if changes else None

    def _shut_down(self, _: None) -> None:
        self.was_shut_down = True
