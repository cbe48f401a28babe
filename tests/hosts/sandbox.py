"""Where a host runs: no network but loopback, an unprivileged user, a throwaway home, no inherited environment."""

import contextlib
import ctypes
import fcntl
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
from pathlib import Path

from support import LAYERS, Repo

INSTALLED = os.environ.get("AGENT_HOSTS_DIR")
NOBODY = 65534
SECONDS = 300
_CLONE_NEWNET, _SIOCSIFFLAGS, _IFF_UP = 0x40000000, 0x8914, 1
_WARNED = {"name": "legacy", "paths": ["src/legacy/**"], "mayImport": [], "mode": "warn"}
_FILES = {
    "src/domain/order.ts": "export const order = 1;\n",
    "src/db/client.ts": "export const client = 1;\n",
    "src/ui/page.ts": "export const page = 1;\n",
    "src/legacy/old.ts": "export const old = 1;\n",
}
_RECORDER = """#!/bin/sh
[ "$1" = hook ] || exec {program} "$@"
call={calls}/$(date +%s%N)
tee $call.in | {program} "$@" | tee $call.out
"""


def leave_the_network():
    """From here on this thread, and all that it starts, has only a loopback interface of its own."""
    if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


class Sandbox:
    """Holds a committed project with the layers domain, db and ui, and a layer legacy whose rule only warns."""

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="agent-host-")).resolve()
        self.home, self.repo = (Repo(self.folder / name, git=False) for name in ("home", "project"))
        for name in ("tmp", "calls", "bin"):
            (self.folder / name).mkdir()
        self.program = self.folder / "bin/code-kit"
        self.program.write_text(_RECORDER.format(program=f"{INSTALLED}/venv/bin/code-kit", calls=self.folder / "calls"))
        self.program.chmod(0o755)
        self.env = {
            "HOME": str(self.home.root),
            "TMPDIR": str(self.folder / "tmp"),
            "PATH": f"{self.folder}/bin:{INSTALLED}/node_modules/.bin:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
        }
        self.home.write({".gitconfig": "[user]\nname = Test\nemail = test@example.com\n"})
        self.repo.configure(layers=[*LAYERS, _WARNED]).write(_FILES)
        self.sh("git init -q -b main && git add -A && git commit -qm Start")
        return self

    def __exit__(self, *_):
        shutil.rmtree(self.folder, ignore_errors=True)

    def sh(self, script, **options):
        return self.run(["sh", "-c", script], **options)

    def run(self, command, *, cwd=".", env=None, code=0):
        """What the command printed on both streams. Whatever it leaves running is ended."""
        subprocess.run(["chown", "-hR", "--from=0", f"{NOBODY}:{NOBODY}", self.folder], capture_output=True)
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(
                command,
                cwd=self.repo.root / cwd,
                env=self.env | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                user=NOBODY,
                group=NOBODY,
                extra_groups=[],
                start_new_session=True,
            )
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            output.seek(0)
            text = output.read()
        assert code in (None, process.returncode), text
        return text

    def calls(self):
        """The payload and the output of each call of the hook so far."""
        paths = sorted((self.folder / "calls").glob("*.in"))
        return [(json.loads(path.read_text()), path.with_suffix(".out").read_text()) for path in paths]
