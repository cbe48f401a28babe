"""Runs one whole process, either against the clock or under a memory sampler."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import SetupError

# The script beside this interpreter, so that `python -c pass` is the start-up that code-kit pays too.
CODE_KIT = str(Path(sys.executable).with_name("code-kit"))

_DROPPED = ("GIT_", "GITHUB_", "CODE_KIT_", "CLAUDE_", "PYTHON")  # PYTHONDONTWRITEBYTECODE above all.
_FIXED = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "NO_COLOR": "1",
    "DO_NOT_TRACK": "1",
    "REV_DEP_TELEMETRY_OFF": "true",
    "FALLOW_TELEMETRY_DISABLED": "1",
    "FALLOW_UPDATE_CHECK": "off",
}


class Call(NamedTuple):
    argv: list[str]
    cwd: Path
    stdin: str = ""
    env: dict[str, str] | None = None


class Outcome(NamedTuple):
    code: int
    stdout: str
    stderr: str
    seconds: float
    timed_out: bool
    peak_megabytes: float | None


def environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_DROPPED)}
    return kept | _FIXED | {"PATH": os.path.dirname(CODE_KIT) + os.pathsep + kept.get("PATH", "")}


def run(call: Call, timeout: float, *, sample_memory: bool = False) -> Outcome:
    """Streams are files and the wait blocks, so nothing here competes with a timed process or rounds its time."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        stdin.write(call.stdin.encode())
        stdin.seek(0)
        env = environment() | (call.env or {})
        watchdog = threading.Timer(timeout, lambda: _kill(process))
        watchdog.start()
        try:
            start = time.perf_counter()
            process = subprocess.Popen(
                call.argv, cwd=call.cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
            )
            try:
                peak = _peak_megabytes(process) if sample_memory else None
                code = process.wait()
                seconds = time.perf_counter() - start
            finally:
                _kill(process)
        finally:
            watchdog.cancel()
        stdout.seek(0)
        stderr.seek(0)
        out, err = (stream.read().decode(errors="replace") for stream in (stdout, stderr))
        return Outcome(code, out, err, seconds, code == -signal.SIGKILL and seconds > 0.99 * timeout, peak)


def output_of(*argv: str | Path, cwd: Path | None = None, stdin: bytes = b"") -> str:
    """Runs a step of the set-up, which has to succeed."""
    try:
        done = subprocess.run(argv, cwd=cwd, env=environment(), input=stdin, capture_output=True)
    except OSError as error:
        raise SetupError(f"Cannot run {argv[0]}: {error.strerror}.") from error
    if done.returncode:
        raise SetupError(f"`{' '.join(map(str, argv))}` failed: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).strip()


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def _peak_megabytes(process: subprocess.Popen[bytes]) -> float | None:
    """The highest sum of Pss over the process and all it started. Pss counts a page that forks share once."""
    if not os.path.exists("/proc/self/smaps_rollup"):
        return None
    peak = 0
    start = time.perf_counter()
    while process.poll() is None:
        peak = max(peak, sum(_kilobytes(int(name), process.pid) for name in os.listdir("/proc") if name.isdigit()))
        time.sleep(min((time.perf_counter() - start) / 50, 0.05))
    return round(peak / 1024, 1) or None


def _kilobytes(pid: int, session: int) -> int:
    with contextlib.suppress(OSError, IndexError):  # It may end at any moment.
        if os.getsid(pid) == session:
            return int(Path(f"/proc/{pid}/smaps_rollup").read_bytes().split(b"\nPss:")[1].split()[0])
    return 0
