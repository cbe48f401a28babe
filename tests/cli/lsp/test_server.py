"""The real process, through the protocol."""

import gc
import io
import os
import subprocess
import sys
from concurrent.futures import Future
from unittest import mock

import pytest
from pygls.lsp.server import LanguageServer
from support import EXECUTABLE

from benchmarks.language_client import LanguageClient
from code_kit.cli.lsp.server import _Handlers
from code_kit.cli.lsp.worker import Worker

BAD = "import '../db/client';\n"
WATCHING = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}


@pytest.fixture
def client(layered):
    client = LanguageClient([EXECUTABLE, "lsp", "--stdio"], layered.root, os.environ, WATCHING)
    yield client
    client.close()


def test_a_session_from_start_to_end(client, layered):
    order = layered.root / "src/domain/order.ts"
    request = client.wait_for(lambda message: message.get("method") == "client/registerCapability")
    assert request["params"]["registrations"][0]["method"] == "workspace/didChangeWatchedFiles"
    client.notify(
        "textDocument/didOpen", textDocument={"uri": "untitled:1", "languageId": "", "version": 0, "text": BAD}
    )
    client.notify("textDocument/didChange", nonsense=True)
    client.open(order, "")
    for length in range(len(BAD)):
        client.change(order, BAD[:length])
    last = client.change(order, f"// \ud800\n{BAD}")
    assert [it["range"]["start"] for it in client.diagnostics(last)] == [{"line": 1, "character": 8}]
    layered.configure(cycles={})
    client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": (layered.root / ".claude").as_uri(), "type": 2}])
    client.diagnostics(last, lambda found: [it["code"] for it in found] == ["cycle"])
    assert client.request("shutdown") is None
    client.notify("exit")
    assert client.process.wait(60) == 0


def test_it_ends_with_its_editor(layered):
    assert layered.run("lsp", code=1).stdout == ""


def test_nothing_piles_up_for_each_edit(layered):
    def futures():
        return sum(isinstance(it, Future) for it in gc.get_objects())

    def send(method, **fields):
        protocol.handle_message(protocol.structure_message({"jsonrpc": "2.0", "method": method, **fields}))

    server = LanguageServer("test", "0")
    protocol, document = server.protocol, {"uri": "untitled:1", "version": 0}
    protocol.set_writer(io.BytesIO())
    with mock.patch("code_kit.cli.lsp.server.Worker"):
        _Handlers(server)
    send("initialize", id=1, params={"processId": None, "rootUri": layered.root.as_uri(), "capabilities": {}})
    send("textDocument/didOpen", params={"textDocument": document | {"languageId": "", "text": ""}})
    gc.collect()
    before = futures()
    for number in range(50):
        send("textDocument/didChange", params={"textDocument": document, "contentChanges": [{"text": str(number)}]})
    gc.collect()
    assert server.workspace.get_text_document("untitled:1").source == "49"
    assert futures() - before < 10


def test_a_task_that_fails_does_not_end_the_worker():
    failures = []
    worker = Worker(lambda _: None, failures.append)
    assert [worker.submit(task).result(60) for task in (lambda: 1 / 0, lambda: 1)] == [None, 1]
    assert list(map(type, failures)) == [ZeroDivisionError]


def test_no_other_command_imports_pygls():
    done = subprocess.run([sys.executable, "-Ximporttime", "-m", "code_kit", "-h"], capture_output=True, text=True)
    assert "lsp" in done.stdout and "pygls" not in done.stderr and "lsprotocol" not in done.stderr
