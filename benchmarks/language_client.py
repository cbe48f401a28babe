"""Talks to `code-kit lsp` as an editor does."""

import json
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

Message = dict[str, Any]
_PATIENCE_SECONDS = 120


class LanguageClient:
    def __init__(
        self, command: Sequence[str], root: Path, env: Mapping[str, str], capabilities: Message | None = None
    ) -> None:
        self.process = subprocess.Popen(command, cwd=root, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._numbers = count(1)
        self.request("initialize", processId=None, rootUri=root.as_uri(), capabilities=capabilities or {})
        self.notify("initialized")

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def open(self, path: Path, text: str) -> int:
        """Gives the version of the text, as does `change`."""
        version = next(self._numbers)
        document = {"uri": path.as_uri(), "languageId": "typescript", "version": version, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)
        return version

    def change(self, path: Path, text: str) -> int:
        version = next(self._numbers)
        document = {"uri": path.as_uri(), "version": version}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        return version

    def diagnostics(self, version: int, are_awaited: Callable[[list[Message]], bool] = lambda _: True) -> list[Message]:
        def is_awaited(message: Message) -> bool:
            params = message.get("params") or {}
            return params.get("version") == version and are_awaited(params["diagnostics"])

        return list(self.wait_for(is_awaited)["params"]["diagnostics"])

    def request(self, method: str, **params: Any) -> Any:
        number = next(self._numbers)
        self._send({"id": number, "method": method, "params": params or None})
        return self.wait_for(lambda message: message.get("id") == number and "method" not in message)["result"]

    def notify(self, method: str, **params: Any) -> None:
        self._send({"method": method, "params": params})

    def wait_for(self, is_awaited: Callable[[Message], bool]) -> Message:
        """Raises EOFError if the server ends, or is ended for taking too long."""
        assert self.process.stdout
        watchdog = threading.Timer(_PATIENCE_SECONDS, self.process.kill)
        watchdog.start()
        try:
            while header := self.process.stdout.readline():
                while self.process.stdout.readline().strip():
                    pass
                message: Message = json.loads(self.process.stdout.read(int(header.partition(b":")[2])))
                if is_awaited(message):
                    return message
        finally:
            watchdog.cancel()
        raise EOFError("the language server ended before the awaited message")

    def _send(self, message: Message) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()
