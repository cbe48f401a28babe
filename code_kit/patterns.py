"""The config's regular expressions, which are written for JavaScript.

A search that backtracks can take years, and nothing interrupts the library. So the pattern and the length of the text
give a bound on its steps, and a search without a low bound runs in another process, which ends itself if it is slow.
"""

import marshal
import math
import os
import re
import sys
import time
from _thread import allocate_lock
from collections.abc import Callable
from functools import cache, cached_property
from itertools import accumulate, takewhile
from typing import IO
lazy import faulthandler
lazy from subprocess import DEVNULL, PIPE, Popen

lazy import regress

from code_kit.errors import UserError

Groups = list[str]
"""The text of the whole match, and of each group."""

_MAX_SECONDS = 2.0
_SECONDS_A_SEARCH = 0.0005  # What a pattern may take on average, over many texts.
_UNTIMED_STEPS = 100_000
_STEPS_IN_PROCESS = 20_000_000
_TOKEN = r"(?s)\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|<[^>]*>|[-a-z]*:)|(?:[*+?]|\{\d+(?:,\d*)?\})\??|."
_SERVE = "import sys; sys.path += sys.argv[1:]; from code_kit import patterns; patterns.Pattern.serve()"


class Pattern:
    def __init__(self, source: str) -> None:
        """Raises ValueError if it is no regular expression."""
        try:
            self._find = regress.Regex(source).find
        except regress.RegressError as error:
            raise ValueError(error) from None
        self._source = source
        tokens = re.findall(_TOKEN, source)
        names = [token[3:-1] for token in tokens if token == "(" or (token[:3] == "(?<" and token[-1] == ">")]
        self.groups = {key: number for number, name in enumerate(names, 1) for key in (str(number), name) if key}
        """The number of each group, under that number and under its name."""
        self._numbers = range(len(names) + 1)
        self._steps = cache(_step_bound(tokens))
        self._seconds_left = _MAX_SECONDS
        self._lock = allocate_lock()

    def __call__(self, text: str) -> Groups | None:
        """Finds the pattern anywhere in a text. Raises UserError if that takes too long."""
        steps = self._steps(len(text))
        if steps <= _UNTIMED_STEPS:
            return self._search(text)
        return self._timed(text) if steps <= _STEPS_IN_PROCESS else self._in_child(text)

    @classmethod
    def serve(cls) -> None:
        """The other process. The watchdog is a thread in C, which needs no help from the interpreter."""
        pattern = cls(marshal.load(sys.stdin.buffer))
        while True:
            text = marshal.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(_MAX_SECONDS, exit=True)
            _send(pattern._timed(text), sys.stdout.buffer)
            faulthandler.cancel_dump_traceback_later()

    def _search(self, text: str) -> Groups | None:
        data = text.encode(errors="replace")  # The library takes no lone surrogate, and counts in bytes.
        if not (match := self._find(data.decode())):
            return None
        spans = map(match.group, self._numbers)
        return [data[span].decode() if span else "" for span in spans]

    def _timed(self, text: str) -> Groups | None:
        started = time.thread_time()
        groups = self._search(text)
        spent = time.thread_time() - started
        self._seconds_left = min(_MAX_SECONDS, self._seconds_left + _SECONDS_A_SEARCH - spent)
        if self._seconds_left < 0:
            raise self._too_slow(text)
        return groups

    def _in_child(self, text: str) -> Groups | None:
        with self._lock:
            requests, replies = self._child
            try:
                _send(text, requests)
                groups: Groups | None = marshal.load(replies)
            except EOFError, OSError:
                del self._child
                raise self._too_slow(text) from None
            return groups

    @cached_property
    def _child(self) -> tuple[IO[bytes], IO[bytes]]:
        """It ends when its input does."""
        # It is isolated, so that it imports nothing from the repository that is being read.
        files = (__file__, regress.__file__ or "")
        command = [
            sys.executable,
            "-I",
            "-S",
            "-c",
            _SERVE,
            *(os.path.dirname(os.path.dirname(file)) for file in files),
        ]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        assert self._process.stdin and self._process.stdout
        _send(self._source, self._process.stdin)
        return self._process.stdin, self._process.stdout

    def _too_slow(self, text: str) -> UserError:
        return UserError(
            f"The regular expression {self._source} backtracks too much, and was cut off at {text[:100]!r}. "
            "Write it so that a text can match in only one way: no (a+)+, (a|ab)* or .*.*"
        )


searcher = cache(Pattern)


def plain_start(pattern: str) -> str:
    """What each text that matches starts with, as `src/` for `^src/(a|b)`. Most paths can be ruled out by that."""
    if not pattern.startswith("^") or ("|" in pattern and _has_choice_at_top(re.findall(_TOKEN, pattern))):
        return ""
    rest = pattern[1:].replace("\\/", "/")
    start = "".join(takewhile(lambda character: character.isalnum() or character in "/_-@", rest))
    return start[:-1] if rest.startswith(("*", "?", "{"), len(start)) else start


def is_glob(pattern: str) -> bool:
    """For a field that takes either. No regular expression repeats a repetition."""
    return "**/" in pattern or "/**" in pattern


def _has_choice_at_top(tokens: list[str]) -> bool:
    depths = accumulate((token[0] == "(") - (token == ")") for token in tokens)
    return any(token == "|" and not depth for token, depth in zip(tokens, depths, strict=True))


def _step_bound(tokens: list[str]) -> Callable[[int], float]:
    """For the length of a text: at most how many ways to match it a search can try."""
    ways, repeats, choices = 1, 0, [1]
    for previous, token in zip(["", *tokens], tokens, strict=False):
        is_repeat = token[0] in "*+" or (token[0] == "{" and len(token) > 1)
        if is_repeat and previous == ")":
            return lambda _: math.inf
        if token[0] == "(":
            choices.append(1)
        elif token == "|":
            choices[-1] += 1
        elif token == ")":
            ways *= choices.pop()
        elif token[0] == "?":
            ways *= 2
        elif is_repeat or (token[0] == "\\" and token[1] in "123456789k"):
            repeats += 1
    ways *= choices[0]
    if tokens[:1] != ["^"] or choices[0] > 1:
        repeats += 1  # It is tried at each place in the text.
    # Repetitions share the text between them, but those in a lookaround go over it again.
    if any(token in ("(?=", "(?!", "(?<=", "(?<!") for token in tokens):
        return lambda length: ways * (length + 1) ** repeats
    return lambda length: ways * math.comb(length + repeats, repeats)


def _send(value: str | Groups | None, stream: IO[bytes]) -> None:
    stream.write(marshal.dumps(value))
    stream.flush()
