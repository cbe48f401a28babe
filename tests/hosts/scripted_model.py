"""A model server on loopback that makes the tool calls of a script, and notes what the host tells it in return."""

import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hosts.wire_formats import BY_PATH

MAIN_TASK, SUBTASK = "Do the main task.", "Do the subtask."
_OWN_CALLS = ("tool_use", "function_call", "custom_tool_call", "additional_tools")


class Conversation:
    """A step is a tool call, None to try to finish, or a function of what was just heard.

    The function gives a tool call, or else acts as a person would between two tool calls.
    """

    def __init__(self, steps, closing=None):
        self._steps = list(steps)
        self._closing = closing
        self._seen = Counter()
        self.heard = []
        """What is new in each request: first the prompt, then the answer to each step."""

    def next_turn(self, request):
        texts = Counter(_texts(request))
        self.heard.append("\n".join(texts - self._seen))
        self._seen = texts
        while self._steps and callable(self._steps[0]):
            if call := self._steps.pop(0)(self.heard[-1]):
                return call
        return (self._steps.pop(0) if self._steps else None) or self._closing


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, main, subagent):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._conversations = {SUBTASK: subagent, MAIN_TASK: main}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def next_turn(self, request):
        """A request without tools is the host's own, such as for a title."""
        if not request.get("tools") and "additional_tools" not in json.dumps(request):
            return None
        text = "\n".join(_texts(request))
        return self._conversations[SUBTASK if SUBTASK in text and MAIN_TASK not in text else MAIN_TASK].next_turn(
            request
        )


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        speak = next((speak for path, speak in BY_PATH.items() if self.path.startswith(path)), None)
        if not speak or "count" in self.path:
            return self.send_error(404)
        document, events = speak(self.server.next_turn(request))
        is_stream = request.get("stream") or "stream" in self.path
        body = ("".join(map(_as_event, events)) if is_stream else json.dumps(document)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


def _as_event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def _texts(value):
    """Each string of a request, but for the list of tools and the model's own calls."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict) and value.get("type") not in _OWN_CALLS:
        yield from _texts([item for key, item in value.items() if key not in ("tools", "tool_calls", "functionCall")])
