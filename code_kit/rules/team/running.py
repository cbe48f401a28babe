"""Runs the project's own commands, each within its time limit."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

from code_kit.errors import UserError

MISSING = 127
"""What a shell exits with when it finds no such program."""
_KEPT_BYTES = 2000


class Outcome(NamedTuple):
    code: int | None
    """None if the time ran out."""
    summary: str
    """What happened, and the end of the output."""


class Runner:
    def __init__(self, allow: Callable[[float], None] = lambda _seconds: None) -> None:
        """`allow` hears of the seconds that a command may take, and afterwards, negated, of those that it did not."""
        self._allow = allow

    def run(self, script: str, folder: str, seconds: float, env: dict[str, str], shown: str = "") -> Outcome:
        shell = shutil.which("sh") or shutil.which("sh", path=os.defpath)
        if not shell:
            raise UserError(f"`{shown or script}` needs sh, which is not on the PATH. Git for Windows has one in bin.")
        return self.run_program([shell, "-c", script, "sh"], folder, seconds, env, shown or script)

    def run_program(self, words: list[str], folder: str, seconds: float, env: dict[str, str], shown: str) -> Outcome:
        started = time.monotonic()
        self._allow(seconds)
        # A pipe would be held open by whatever the command leaves running in the background.
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                words,
                cwd=folder,
                env=os.environ | env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            code = None
            try:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    code = process.wait(seconds)
            finally:
                if code is None:
                    _end(process)
            size = output.seek(0, os.SEEK_END)
            output.seek(max(size - _KEPT_BYTES, 0))
            tail = ("..." if size > _KEPT_BYTES else "") + output.read().decode(errors="replace").replace("\r\n", "\n")
        self._allow(time.monotonic() - started - seconds)
        special = {None: f"did not finish within {seconds:g} s", MISSING: "needs a program that is not installed"}
        result = special.get(code, f"failed with exit code {code}")
        return Outcome(code, f"`{shown}` {result}.\n{tail}".strip().expandtabs())


def _end(process: subprocess.Popen[bytes]) -> None:
    if hasattr(os, "killpg"):
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
