"""Real Neovim, set up with the lines in the docs."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import EXECUTABLE, LAYERS

pytestmark = pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed.")
PAGE = Path(__file__).parents[3] / "docs/editors.md"


def test_a_session(layered, tmp_path):
    layered.configure(layers=[*LAYERS[:2], LAYERS[2] | {"mayImportTypes": ["db"]}]).commit()
    layered.git("switch", "-qc", "other")
    layered.configure(cycles={}).commit().git("switch", "-q", "main")
    (tmp_path / "init.lua").write_text(re.search(r"(?s)```lua\n(.*?)```", PAGE.read_text("utf-8"))[1])
    env = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    env["PATH"] = os.path.dirname(EXECUTABLE) + os.pathsep + os.environ["PATH"]
    command = ["nvim", "--headless", "-n", "-u", tmp_path / "init.lua", "-l", Path(__file__).with_name("session.lua")]
    done = subprocess.run(command, cwd=layered.root, env=os.environ | env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "typed": [["ERROR", "layer", "../db/client"]],
        "reason": "Why: Stays testable without I/O.",
        "fixed": "import type { client } from '../db/client';",
        "renamed": "import { order } from '../domain/sale';",
        "config": [["ERROR", "config", '"layer"']],
        "switched": [["ERROR", "cycle", "../db/client"]],
    }
