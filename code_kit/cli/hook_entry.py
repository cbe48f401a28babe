"""`code-kit hook`: one payload in, one answer out, and always exit code 0, since any other blocks on some host."""

import _thread
import json
import os
import sys
import time

from code_kit.cli.hooks.events import AFTER, BEFORE, BUDGET_SECONDS, START, Answer, Event, combined
from code_kit.cli.hooks.team.leads import led_projects
from code_kit.cli.hooks.tools import read_tool_call
from code_kit.cli.hosts import detect_host, host_named
from code_kit.cli.hosts.host import Payload
from code_kit.errors import UserError
from code_kit.files import read_existing
from code_kit.index.project import locate

MAX_PAYLOAD_BYTES = 64 << 20
MAX_MESSAGE_BYTES = 4000
_SHARE_FOR_INDEXING = 0.6  # The rest is for storing the index and judging.


class HookCall:
    """Sends exactly one answer: the verdict, or word that time ran out."""

    def __init__(self, named_host: str) -> None:
        self.named_host = named_host
        self.host = host_named(named_host)
        self.event = Event(BEFORE, "PreToolUse", ".", "")
        self.extra_seconds = 0.0
        """Time for the project's own commands, which have their own limits."""
        self._started = time.monotonic()
        self._answering = _thread.allocate_lock()

    def receive(self) -> None:
        payload = _read_payload()
        self.host = detect_host(payload, self.named_host)
        self.event = self.host.event(payload)
        if self.event.kind in (BEFORE, AFTER):
            read_tool_call(self.event)

    def send(self, answer: Answer) -> None:
        self._answering.acquire()
        if answer.question and not self.host.can_ask:
            handover = "Only the person can agree to that: show them the change, for them to make."
            answer = answer._replace(refusal=answer.refusal or f"{answer.question}\n{handover}", question="")
        reply = self.host.reply(self.event, Answer(*map(_within_limit, answer)))
        try:
            if reply:
                print(json.dumps(reply), flush=True)
            if answer.notice and "systemMessage" not in reply:
                print(_within_limit(answer.notice), file=sys.stderr, flush=True)
        except OSError:  # The host has stopped listening.
            pass

    def allow_time(self, seconds: float) -> None:
        self.extra_seconds += seconds

    def budget(self) -> float:
        given = os.environ.get("CODE_KIT_HOOK_SECONDS", "")
        return float(given) if given.replace(".", "", 1).isdecimal() else BUDGET_SECONDS.get(self.event.kind, 1)

    def deadline(self, share: float = 1) -> float:
        """When a share of the budget is used up, by `time.monotonic`."""
        return self._started + share * self.budget() + self.extra_seconds

    def watch_the_time(self) -> None:
        while True:
            left = self.deadline() - time.monotonic()
            if left <= 0:
                self.send(_not_checked(f"it ran out of time after {self.budget():g} s"))
                os._exit(0)
            time.sleep(left)


def run_hook(arguments: list[str]) -> int:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    call = HookCall(words[words.index("--host") + 1].lower().partition("-")[0] if "--host" in words[:-1] else "")
    _thread.start_new_thread(call.watch_the_time, ())
    try:
        call.receive()
        answer = _answer(call)
    except Exception as error:
        answer = _failed(error)
    call.send(answer)
    return 0


def _answer(call: HookCall) -> Answer:
    """A failure in the rules for teams or in those for imports does not silence the others."""
    if call.event.kind not in BUDGET_SECONDS or _is_second_call(call):
        return Answer()
    answers: list[Answer] = []
    for part in (_team_answer, _import_answer):
        try:
            answers.append(part(call))
        except Exception as error:
            answers.append(_failed(error))
        if call.event.kind == BEFORE and answers[-1].refusal:
            break
    return combined(answers)


def _is_second_call(call: HookCall) -> bool:
    """Whether the host also calls through its own file, which would run each check twice. A veto may come twice."""
    if not call.named_host or call.named_host != call.host.runs_hooks_of or call.event.kind == BEFORE:
        return False
    own_file = os.path.join(locate(call.event.cwd).top, call.host.hook_file)
    return b"code-kit hook" in (read_existing(own_file) or b"")


def _team_answer(call: HookCall) -> Answer:
    if led := led_projects(call.event):
        from code_kit.cli.hooks.team.answer import team_answer

        return team_answer(call.event, led, call.allow_time)
    return Answer()


def _import_answer(call: HookCall) -> Answer:
    event = call.event
    if event.kind == BEFORE:
        from code_kit.cli.hooks.before import before_tool

        return before_tool(event, call.deadline(_SHARE_FOR_INDEXING))
    from code_kit.cli.hooks import after

    if event.kind == AFTER:
        return after.after_tool(event, was_warned=call.host.takes_context_before_a_tool and not event.script)
    return after.at_start(event) if event.kind == START else after.at_stop(event)


def _read_payload() -> Payload:
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    if len(data) > MAX_PAYLOAD_BYTES:
        raise UserError(f"the payload is larger than {MAX_PAYLOAD_BYTES >> 20} MB")
    try:
        payload = json.loads(data.decode(errors="replace").lstrip("\ufeff"))
    except ValueError as error:
        raise UserError(f"the payload is not JSON ({error})") from None
    if not isinstance(payload, dict):
        raise UserError("the payload is not a JSON object")
    return payload


def _failed(error: Exception) -> Answer:
    return _not_checked(str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}")


def _not_checked(cause: str) -> Answer:
    way_out = "To check the tree, run: code-kit baseline"
    return Answer(notice=f"code-kit: this was not checked: {cause.rstrip('.')}. {way_out}")


def _within_limit(text: str) -> str:
    data = text.encode(errors="backslashreplace")
    if len(data) <= MAX_MESSAGE_BYTES:
        return data.decode()
    kept = data[: MAX_MESSAGE_BYTES - 100].decode(errors="ignore")
    return f"{kept[: max(kept.rfind(chr(10)), len(kept) - 300)]}\n... and more, which did not fit here."
