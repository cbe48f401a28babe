"""Projects that have installed the npm tarballs, and a PATH without Python to run them on."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import Repo

TARBALLS = sorted(Path(folder).resolve().glob("*.tgz")) if (folder := os.environ.get("NPM_TARBALLS")) else None
needs_tarballs = pytest.mark.skipif(TARBALLS is None, reason="Run release/build-npm, and set NPM_TARBALLS=dist.")
_PROGRAMS = ("node", "npm", "npx", "pnpm", "git", "sh", "bash", "sed", "dirname", "uname", "env")


class NpmProject(Repo):
    """`registry` is the only one that its package manager knows. By default there is none."""

    def __init__(self, folder, registry=None):
        super().__init__(folder / "a project")
        programs = folder / "programs"
        programs.mkdir()
        for name in filter(shutil.which, _PROGRAMS):
            (programs / name).symlink_to(shutil.which(name))
        self.env = {name: value for name, value in os.environ.items() if name.startswith("GIT_")}
        self.env |= {"PATH": str(programs), "HOME": str(folder), "npm_config_audit": "false"}
        settings = {"update_notifier": "false", "ignore_scripts": "true"}
        settings |= {"registry": registry} if registry else {"offline": "true"}
        # pnpm does not read npm's variables.
        self.env |= {f"{tool}_config_{name}": value for tool in ("npm", "pnpm") for name, value in settings.items()}
        self.write({"package.json": {"name": "project", "private": True}, ".gitignore": "node_modules\n"})

    def add(self, manager, *packages):
        if not shutil.which(manager):
            pytest.skip(f"{manager} is not installed.")
        self.start(manager, "add", "--save-dev", *packages)
        return self

    def start(self, *command, code=0, stdin="", cwd=".", env=None):
        options = {"cwd": self.root / cwd, "env": self.env | (env or {}), "timeout": 180}
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, **options)
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    def run(self, *arguments, **options):
        return self.start(self.root / "node_modules/code-kit/bin/code-kit", *arguments, **options)

    def hook_line(self):
        return json.loads(self.read(".claude/settings.json"))["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
