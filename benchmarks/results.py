"""The results file. Each cell names the run that measured it, so a partial rerun can be merged in."""

import json
import os
import platform
import re
import sqlite3
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from benchmarks import SetupError, peers
from benchmarks.processes import output_of

Cell = dict[str, Any]


class Results:
    def __init__(self, path: Path, *, load: bool) -> None:
        self.path = path
        try:
            document = json.loads(path.read_text("utf-8")) if load else {"runs": [], "repositories": {}}
            self.runs: list[dict[str, Any]] = document["runs"]
            self.repositories: dict[str, dict[str, Any]] = document["repositories"]
        except (OSError, ValueError, KeyError) as error:
            raise SetupError(f"Cannot read results from {path} ({error}). Make them with `benchmarks run`.") from error

    def begin_run(self, peer_names: list[str], method: str) -> None:
        versions = {
            "code-kit": version("code-kit") + _revision(),
            "Python": platform.python_version(),
            "tree-sitter": version("tree-sitter"),
            "SQLite": sqlite3.sqlite_version,
            "git": output_of("git", "--version").split()[2],
            **({"Node": peers.node_version()} if peer_names else {}),
            **{name: peers.VERSIONS[name] for name in peer_names},
        }
        started = datetime.now(UTC).isoformat(timespec="seconds")
        load = round(os.getloadavg()[0], 2)
        self.runs.append(
            {"started": started, "hardware": _hardware(), "load": load, "versions": versions, "method": method}
        )

    def add(self, name: str, facts: dict[str, Any], group: str, cells: dict[str, Cell]) -> None:
        """Earlier cells stay, unless they were measured on another commit or config."""
        known = self.repositories.get(name, {})
        groups = known["groups"] if all(known.get(key) == value for key, value in facts.items()) else {}
        groups.setdefault(group, {}).update({label: cell | {"run": len(self.runs)} for label, cell in cells.items()})
        self.repositories[name] = facts | {"groups": groups}

    def forget(self, name: str, group: str, label: str | None = None) -> None:
        """Drops one cell, or all of the group's."""
        cells = self.repositories.get(name, {}).get("groups", {}).get(group, {})
        for known in [label] if label else list(cells):
            cells.pop(known, None)

    def cell(self, name: str, group: str, label: str) -> Cell | None:
        found: Cell | None = self.repositories.get(name, {}).get("groups", {}).get(group, {}).get(label)
        return found

    def names(self) -> list[str]:
        """Real repositories in the order given, then generated ones by size."""
        return sorted(self.repositories, key=lambda name: self.is_generated(name) * self.repositories[name]["files"])

    def is_generated(self, name: str) -> bool:
        return self.repositories[name]["planted"] is not None

    def save(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(self.path.name + ".part")
        draft.write_text(json.dumps({"runs": self.runs, "repositories": self.repositories}, indent=1) + "\n")
        draft.replace(self.path)


def _hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{model[1] if model else platform.machine()}, {cores} cores, {gigabytes:.0f} GB, {platform.system()}"


def _revision() -> str:
    project = Path(__file__).parent.parent
    if not (project / ".git").exists():
        return ""
    return f" ({output_of('git', 'describe', '--always', '--dirty', cwd=project)})"
