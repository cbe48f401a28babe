"""`code-kit hook`: one payload in, one answer out, and always exit code 0, since any other blocks on some host."""

import _thread
import json
import os
import sys
import time

from code_kit.cli.hooks.events import AFTER, BEFORE, START, STOP, Answer, Event, combined
from code_kit.cli.hooks.hosts import Payload, detect_host
from code_kit.errors import UserError

MAX_PAYLOAD_BYTES = 64 << 20
MAX_MESSAGE_BYTES = 4000
BUDGET_SECONDS = {BEFORE: 30, AFTER: 50, START: 50, STOP: 50}
"""The installed hooks have longer timeouts, so that it is code-kit that gives up, and says so."""


class Exchange:
    """Sends exactly one answer: the verdict, or word that time ran out."""

    def __init__(self, named_host: str | None) -> None:
        self.named_host = named_host
        self.host = detect_host({}, named_host)
        self.event = Event(BEFORE, "PreToolUse", ".", "")
        self.extra_seconds = 0.0
        """Time for the project's own commands, which have their own limits."""
        self._started = time.monotonic()
        self._answering = _thread.allocate_lock()

    def receive(self) -> None:
        payload = _read_payload()
        self.host = detect_host(payload, self.named_host)
        self.event = self.host.event(payload)
        self.event.persona = str(payload.get("agent_type") or "")
        if self.event.kind in (BEFORE, AFTER):
            self.host.read_tool(self.event, payload)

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

    def watch_the_time(self) -> None:
        setting = os.environ.get("CODE_KIT_HOOK_SECONDS", "")
        while True:
            budget = (
                float(setting) if setting.replace(".", "", 1).isdecimal() else BUDGET_SECONDS.get(self.event.kind, 1)
            )
            left = self._started + budget + self.extra_seconds - time.monotonic()
            if left <= 0:
                self.send(_not_checked(f"it ran out of time after {budget:g} s"))
                os._exit(0)
            time.sleep(left)


def run_hook(arguments: list[str]) -> int:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    exchange = Exchange(words[words.index("--host") + 1] if "--host" in words[:-1] else None)
    _thread.start_new_thread(exchange.watch_the_time, ())
    try:
        exchange.receive()
        answer = _answer(exchange)
    except Exception as error:
        answer = _failed(error)
    exchange.send(answer)
    return 0


def _answer(exchange: Exchange) -> Answer:
    """A failure in the rules for teams or in those for imports does not silence the others."""
    if _is_second_call(exchange):
        return Answer()
    answers: list[Answer] = []
    for part in (_team_answer, _import_answer) if exchange.event.kind in BUDGET_SECONDS else ():
        try:
            answers.append(part(exchange))
        except Exception as error:
            answers.append(_failed(error))
        if exchange.event.kind == BEFORE and answers[-1].refusal:
            break
    return combined(answers)


def _is_second_call(exchange: Exchange) -> bool:
    """Whether the host also calls through its own file, which would run each check twice. A veto may come twice."""
    if exchange.named_host != "claude" or not exchange.host.own_hooks or exchange.event.kind == BEFORE:
        return False
    from code_kit.files import read_existing
    from code_kit.index.project import locate

    own_file = os.path.join(locate(exchange.event.cwd).top, exchange.host.own_hooks)
    return b"code-kit hook" in (read_existing(own_file) or b"")


def _team_answer(exchange: Exchange) -> Answer:
    from code_kit.cli.hooks.team.leads import led_projects

    if led := led_projects(exchange.event):
        from code_kit.cli.hooks.team.answer import team_answer

        return team_answer(exchange.event, led, exchange.allow_time)
    return Answer()


def _import_answer(exchange: Exchange) -> Answer:
    event = exchange.event
    if event.kind == BEFORE:
        from code_kit.cli.hooks.before import before_tool

        return before_tool(event)
    from code_kit.cli.hooks import after

    if event.kind == AFTER:
        return after.after_tool(event, was_warned=exchange.host.takes_context_before_a_tool and not event.script)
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
    return Answer(
        notice=f"code-kit: this was not checked: {cause.rstrip('.')}. To check the tree, run: code-kit baseline"
    )


def _within_limit(text: str) -> str:
    data = text.encode(errors="backslashreplace")
    if len(data) <= MAX_MESSAGE_BYTES:
        return data.decode()
    kept = data[: MAX_MESSAGE_BYTES - 100].decode(errors="ignore")
    return f"{kept[: max(kept.rfind(chr(10)), len(kept) - 300)]}\n... and more, which did not fit here."
