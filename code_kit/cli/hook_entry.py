"""`code-kit hook`: one payload in, one answer out, and always exit code 0, since any other blocks on some host."""

import _thread
import json
import os
import re
import sys
import time

from code_kit.cli.hooks.events import AFTER, BEFORE, BUDGET_SECONDS, START, STOP, Answer, Event, combined, joined
from code_kit.cli.hooks.rules_in_force import RulesInForce
from code_kit.cli.hooks.session_folder import SAMPLE_SESSION, note_call
from code_kit.cli.hooks.team.leads import led_projects
from code_kit.cli.hooks.tools import read_tool_call
from code_kit.cli.hosts import detect_host, host_named
from code_kit.cli.hosts.host import Payload
from code_kit.errors import UserError
from code_kit.files import read_existing
from code_kit.index.project import locate
lazy from code_kit.cli.hooks import after
lazy from code_kit.cli.hooks.before import before_tool
lazy from code_kit.cli.hooks.team.answer import team_answer
lazy from code_kit.cli.install import own_copy

MAX_PAYLOAD_BYTES = 64 << 20
MAX_MESSAGE_BYTES = 4000
_WITH_NPX = "\nIn this project, put `npx` before each code-kit command."
_SHARE_FOR_INDEXING = 0.6  # The rest is for storing the index and judging.


class HookCall:
    """Sends exactly one answer: the verdict, or word that time ran out."""

    def __init__(self, named_host: str, is_personal: bool) -> None:
        self.is_personal = is_personal
        self.named_host = named_host
        self.host = host_named(named_host)
        self.event = Event(BEFORE, "PreToolUse", ".", "")
        self.data = b""
        self.extra_seconds = 0.0
        """Time for the project's own commands, which have their own limits."""
        self._has_failed = False
        self._started = time.monotonic()
        self._answering = _thread.allocate_lock()

    def run(self) -> None:
        try:
            self.receive()
            answer = _answer(self)
        except Exception as error:
            answer = self.not_checked(error)
        self.send(answer)

    def receive(self) -> None:
        self.data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
        payload = _parsed(self.data)
        self.host = detect_host(payload, self.named_host)
        self.event = self.host.event(payload)
        if self.event.kind in (BEFORE, AFTER):
            read_tool_call(self.event)

    def send(self, answer: Answer) -> None:
        self._answering.acquire()
        reply = self.host.reply(self.event, Answer(*map(self._as_shown, self._deliverable(answer))))
        try:
            if reply:
                print(json.dumps(reply), flush=True)
            if answer.notice and "systemMessage" not in reply:
                print(self._as_shown(answer.notice), file=sys.stderr, flush=True)
        except OSError:  # The host has stopped listening.
            pass

    def not_checked(self, cause: Exception | str) -> Answer:
        self._has_failed = True
        text = str(cause) if isinstance(cause, UserError | str) else f"{type(cause).__name__}: {cause}"
        way_out = "To check the tree, run: code-kit baseline"
        return Answer(notice=f"code-kit: this was not checked: {text.rstrip('.')}. {way_out}")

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
                self.send(self.not_checked(f"it ran out of time after {self.budget():g} s"))
                os._exit(0)
            time.sleep(left)

    def _as_shown(self, text: str) -> str:
        """A project's own copy is not on the agent's PATH, so a command in a message would not be found."""
        may_need_npx = "node_modules" in sys.executable and re.search(r"(?:: |`|run )code-kit [a-z]", text)
        if may_need_npx and any(map(own_copy.is_running_from, own_copy.folders_around(locate(self.event.home)))):
            return f"{_within_limit(text, MAX_MESSAGE_BYTES - len(_WITH_NPX))}{_WITH_NPX}"
        return _within_limit(text, MAX_MESSAGE_BYTES)

    def _deliverable(self, answer: Answer) -> Answer:
        """What the host cannot put to the person goes to the agent."""
        event = self.event
        if answer.question and not event.can_ask:
            handover = "Only the person can agree to that: show them the change, for them to make."
            answer = answer._replace(refusal=answer.refusal or f"{answer.question}\n{handover}", question="")
        if not answer.notice or self.host.shows_notices():
            return answer
        errand = f"Tell the person this, as they may not see it:\n{answer.notice}"
        if event.kind != STOP:
            return answer._replace(context=joined(answer.context, errand))
        # At a stop the agent hears only a refusal, which is worth one more turn if the work went unchecked.
        is_heard = answer.refusal or (self._has_failed and not event.was_blocked)
        return answer._replace(refusal=joined(answer.refusal, errand)) if is_heard else answer


def run_hook(arguments: list[str]) -> int:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    named_host = words[words.index("--host") + 1].lower().partition("-")[0] if "--host" in words[:-1] else ""
    call = HookCall(named_host, "--user" in words)
    _thread.start_new_thread(call.watch_the_time, ())
    call.run()
    return 0


def _answer(call: HookCall) -> Answer:
    """A failure in one part does not silence the others."""
    event = call.event
    if event.kind not in BUDGET_SECONDS:
        return Answer()
    rules = RulesInForce(event)
    if not rules.repositories or _is_repeat(call, rules):
        return Answer()
    answers: list[Answer] = []
    for part in (_keep_track, _team_answer, _import_answer):
        try:
            answers.append(part(call, rules))
        except Exception as error:
            answers.append(call.not_checked(error))
        if event.kind == BEFORE and answers[-1].refusal:
            return combined(answers)
    answer = combined(answers)
    if event.kind == BEFORE and (event.can_ask or not answer.question):
        rules.note_tool_call(is_asked=bool(answer.question))
    return answer


def _is_repeat(call: HookCall, rules: RulesInForce) -> bool:
    """Whether the host also calls through other settings, which would run each check twice."""
    host, event = call.host, call.event
    if call.named_host and call.named_host == host.runs_hooks_of and event.kind != BEFORE:
        # The payload through its own file is another, so the two cannot be matched. A veto may come twice.
        own_files = (os.path.join(locate(event.cwd).top, host.hook_file), host.personal_hook_file())
        if any(b"code-kit hook" in (read_existing(path) or b"") for path in own_files):
            return True
    source = repr((call.is_personal, os.environ.get("CLAUDE_PLUGIN_ROOT")))
    return next(iter(rules.repositories.values())).folder.is_repeat(os.fsdecode(call.data), source)


def _keep_track(call: HookCall, rules: RulesInForce) -> Answer:
    event = call.event
    for project, known in rules.repositories.items():
        if not event.session.startswith(SAMPLE_SESSION):
            note_call(project, call.host.name)
        if event.kind == START and event.agent_id:
            known.folder.share_with(event.agent_id)
    rules.bring_up_to_date()
    return Answer()


def _team_answer(call: HookCall, rules: RulesInForce) -> Answer:
    if led := led_projects(call.event, rules):
        return team_answer(call.event, led, call.allow_time)
    return Answer()


def _import_answer(call: HookCall, rules: RulesInForce) -> Answer:
    event = call.event
    if event.kind == BEFORE:
        return before_tool(event, rules, call.deadline(_SHARE_FOR_INDEXING))
    if event.kind == AFTER:
        return after.after_tool(event, rules, was_warned=call.host.takes_context_before_a_tool and not event.script)
    return after.at_start(event, rules) if event.kind == START else after.at_stop(event, rules)


def _parsed(data: bytes) -> Payload:
    if len(data) > MAX_PAYLOAD_BYTES:
        raise UserError(f"the payload is larger than {MAX_PAYLOAD_BYTES >> 20} MB")
    try:
        payload = json.loads(data.decode(errors="replace").lstrip("\ufeff"))
    except ValueError as error:
        raise UserError(f"the payload is not JSON ({error})") from None
    if not isinstance(payload, dict):
        raise UserError("the payload is not a JSON object")
    return payload


def _within_limit(text: str, limit: int) -> str:
    data = text.encode(errors="backslashreplace")
    if len(data) <= limit:
        return data.decode()
    kept = data[: limit - 100].decode(errors="ignore")
    return f"{kept[: max(kept.rfind(chr(10)), len(kept) - 300)]}\n... and more, which did not fit here."
