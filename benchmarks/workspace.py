"""The benchmark's own clone of a repository, which scenarios are free to change."""

import copy
import json
import os
import shutil
import time
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks import history, peers
from benchmarks.history import git
from benchmarks.layers import disjoint_layers, relative_specifier
from benchmarks.probe import choose_probe
from benchmarks.processes import CODE_KIT, Call, output_of, run
from benchmarks.sources import Source
from code_kit.analyzer.languages import SCRIPTS
from code_kit.index.project import CONFIG_PATH

BRANCH = "benchmark"
LARGE = 50_000
"""Above this many files, the slowest scenarios are left out."""


class Workspace:
    def __init__(self, source: Source, work: Path) -> None:
        self.source = source
        self.root = work / "clones" / source.name
        self.scratch = work / "scratch"
        self.config: dict[str, Any] = json.loads(source.config)
        paths = git(source.folder, "ls-tree", "-rz", "--name-only", source.commit).split("\0")[:-1]
        self.files = sum(path.endswith(SCRIPTS) for path in paths)
        self.is_large = self.files > LARGE
        self.layers = disjoint_layers(self.config, paths)
        self._serials = count()
        self._clone(
            {CONFIG_PATH: source.config} | peers.config_files(self.layers, has_tsconfig="tsconfig.json" in paths)
        )
        shutil.rmtree(self.root / ".git/code-kit", ignore_errors=True)
        self.reset()
        self.depth = int(self.git("rev-list", "--count", "--first-parent", f"-{history.DEPTH + 1}", "main")) - 1
        self.probe = choose_probe(self.root, self.layers)

    def git(self, *arguments: str | Path) -> str:
        return git(self.root, *arguments)

    def reset(self) -> None:
        """Undoes all that a scenario did, except to code-kit's index."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()
        self.git("worktree", "prune")
        self.git("checkout", "-qf", "-B", BRANCH, "main")
        self.git("clean", "-qfdx")
        self.settle_index()

    def settle_index(self) -> None:
        """git rereads each file that is as young as its index, until the index is written in a later second."""
        time.sleep(1.01 - time.time() % 1)
        self.git("update-index", "-q", "--refresh", "--force-write-index")

    def worktree(self) -> Workspace:
        """The same commit in another folder, which `reset` removes."""
        other = copy.copy(self)
        other.root = self.scratch / self.unique()
        self.git("worktree", "add", "-q", "--detach", other.root, "main")
        other.settle_index()
        return other

    def adopt(self, fields: dict[str, Any], files: dict[str, str] | None = None) -> None:
        """Commits the config with these fields added, and its baseline, as a team that uses code-kit has."""
        written = {CONFIG_PATH: json.dumps(self.config | fields, indent=2) + "\n", **(files or {})}
        for path, text in written.items():
            self.write(path, text)
        baseline = self.root / ".claude/code-kit.baseline.json"
        baseline.unlink(missing_ok=True)
        self.prepare_with("index")
        self.prepare_with("baseline", "--write")
        self.git("add", "-f", "--", *written, baseline)
        self.git("commit", "-q", "--allow-empty", "-m", "Adopt code-kit")

    def prepare_with(self, *arguments: str) -> None:
        output_of(CODE_KIT, *arguments, cwd=self.root)

    def run_untimed(self, call: Call) -> None:
        run(call, timeout=600)

    def write(self, path: str, text: str, root: Path | None = None) -> None:
        file = (root or self.root) / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")

    def unique(self) -> str:
        return f"probe{next(self._serials)}"

    def new_import(self, specifier: str) -> str:
        """A statement that no run has seen before, so that no cache can hold the answer."""
        return f'import * as {self.unique()} from "{specifier}";\n'

    def edit(self, target: str, root: Path | None = None) -> str:
        """Makes the probe differ from the commit by one new import, and returns that statement."""
        statement = self.new_import(relative_specifier(self.probe.path, target))
        self.write(self.probe.path, statement + self.probe.text, root)
        return statement

    def undo_edit(self) -> None:
        if (self.root / self.probe.path).read_text("utf-8") != self.probe.text:
            self.write(self.probe.path, self.probe.text)

    def code_kit(self, *arguments: str, stdin: str = "", cached: bool = True) -> Call:
        empty_cache = self.scratch / "cache"
        if not cached:
            shutil.rmtree(empty_cache, ignore_errors=True)
        return Call(
            [CODE_KIT, *arguments], self.root, stdin, {} if cached else {"CODE_KIT_CACHE_DIR": str(empty_cache)}
        )

    def _clone(self, configs: dict[str, str]) -> None:
        """Borrows the source's objects, and rewrites its last commits as if the configs had been there all along."""
        stamp = self.root / ".git/benchmark.json"
        identity = json.dumps([str(self.source.folder), self.source.commit, configs])
        if stamp.exists() and stamp.read_text() == identity:
            return
        shutil.rmtree(self.root, ignore_errors=True)
        output_of("git", "clone", "-q", "--shared", "--no-checkout", "--no-tags", self.source.folder, self.root)
        self.git("remote", "remove", "origin")
        log = self.git("log", "--first-parent", "--reverse", f"-{history.DEPTH + 1}", "--format=%T%x00%P%x00%s", "HEAD")
        entries = [line.split("\0") for line in log.split("\n")]
        changes = dict.fromkeys(self._absent([entries[0][0], entries[-1][0]])) | configs
        commits = [
            history.commit(subject, changes, tree=tree, parent="" if number else parents.partition(" ")[0])
            for number, (tree, parents, subject) in enumerate(entries)
        ]
        history.store(self.root, commits)
        self.git("checkout", "-qf", "-B", BRANCH, "main")
        os.sync()  # Or the kernel would write the new files out during the first timings.
        stamp.write_text(identity)

    def _absent(self, trees: list[str]) -> set[str]:
        """The files whose content the source lacks, as a clone that was filtered by size does."""
        objects = self.git("rev-list", "--objects", "--quiet", "--missing=print", *trees)
        missing = {line[1:] for line in objects.split("\n") if line.startswith("?")}
        entries = (entry for tree in trees if missing for entry in self.git("ls-tree", "-rz", tree).split("\0")[:-1])
        return {path for head, _, path in (entry.partition("\t") for entry in entries) if head.split()[2] in missing}
