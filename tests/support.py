"""Throwaway git repositories, and the real `code-kit` executable to run in them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

EXECUTABLE = shutil.which("code-kit", path=os.path.dirname(sys.executable))
CONFIG = ".claude/code-kit.json"
BASELINE = ".claude/code-kit.baseline.json"

LAYERS = [
    {"name": "domain", "paths": ["src/domain/**"], "mayImport": [], "why": "Stays testable without I/O."},
    {"name": "db", "paths": ["src/db/**"], "mayImport": ["domain"]},
    {"name": "ui", "paths": ["src/ui/**"], "mayImport": ["domain"]},
]


class Repo:
    def __init__(self, root, *, git=True):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        if git:
            self.git("init", "-q", "-b", "main")

    def write(self, files):
        """Writes text, bytes or, for a dict or list, JSON. None deletes the file."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, dict | list) else content
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def configure(self, **fields):
        return self.write({CONFIG: {"version": 1, **fields}})

    def git(self, *arguments):
        done = subprocess.run(["git", *map(str, arguments)], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def move(self, old, new):
        """Renames a folder within its parent, also in the specifiers that name it."""
        self.git("mv", old, new)
        for path in self.root.rglob("*.ts"):
            path.write_bytes(path.read_bytes().replace(*(f"/{Path(name).name}/".encode() for name in (old, new))))
        return self

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self

    def run(self, *arguments, code=0, stdin="", cwd=".", env=None):
        """Runs code-kit, and checks its exit code unless `code` is None."""
        done = subprocess.run(
            [EXECUTABLE, *map(str, arguments)],
            cwd=self.root / cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def violations(self, *arguments, **options):
        """The violations outside the baseline, as (rule, from, target)."""
        found = self.json(*(arguments or ["baseline"]), **options)["violations"]
        return [(v["rule"], v["from"], v.get("to") or v["package"]) for v in found if not v["baselined"]]
