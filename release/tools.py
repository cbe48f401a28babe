"""Runs the programs that a build needs."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(program: str | Path, *arguments: str | Path, cwd: Path = ROOT) -> str:
    """What it prints. Ends the build if it is missing or fails."""
    if not (found := shutil.which(program)):
        sys.exit(f"The build needs {program}. Install it, and put it on the PATH.")
    done = subprocess.run([found, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        sys.exit(f"{program} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
