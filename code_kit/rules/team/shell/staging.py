"""What a commit will hold. The hook runs before the script, so its `git add` is tried on a copy of git's index."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator

from code_kit.analyzer.shell.commands import Command
from code_kit.analyzer.shell.git import GitCall
from code_kit.index import git
from code_kit.index.git import index_copy
from code_kit.index.git.checkout import arriving
from code_kit.index.project import Project, as_text, locate
from code_kit.index.snapshots.ignores import is_ignored
from code_kit.rules.team.shell.files import written_by

_INTERACTIVE = ("-p", "--patch", "-i", "--interactive", "-e", "--edit")


class TrialIndex:
    def __init__(self, project: Project, env: dict[str, str]) -> None:
        self._project = project
        self.env = env
        """With this, git sees the copy."""
        self._unwritten: set[str] = set()

    def apply(self, commands: list[Command]) -> None:
        written: list[str] = []
        for command in commands:
            # Of the files that the script deletes, only those that are there can be in the commit.
            written += (path for path in written_by(command) if command.program != "rm" or os.path.exists(path))
            call = GitCall(command) if command.program == "git" else None
            if call and locate(call.cwd).top == self._project.top:
                # A folder that only the shell can work out, as in `cd "$ROOT"`, is most likely the root.
                call.cwd = call.cwd if os.path.isdir(call.cwd) else self._project.root
                self._stage(call, written)

    def files(self) -> dict[str, bool]:
        """Each file of the commit, and whether it is deleted."""
        project = self._project
        arguments = ("diff", "--cached", "--name-status", "--no-renames", "--relative", "-z")
        listed = as_text(git.finish(git.start(project.root, *arguments, env=self.env)))
        fields, files = git.fields(listed), dict.fromkeys(self._unwritten, False)
        files |= {path: code == "D" for code, path in zip(fields[::2], fields[1::2], strict=True)}
        merged = set(arriving(project))
        return {path: files[path] for path in sorted(files) if path not in merged}

    def _stage(self, call: GitCall, written: list[str]) -> None:
        has_variables = any(mark in word for word in call.operands for mark in "$`{")
        paths = [":/"] if has_variables else call.operands
        if call.action in ("add", "stage") and not call.has(*_INTERACTIVE, "-n", "--dry-run"):
            flags = [name for name, _ in call.options if name in ("-A", "--all", "-u", "--update", "-f", "--force")]
            flags += (f"--chmod={mode}" for mode in call.values("--chmod"))
            # One path that matches nothing yet would make git add none.
            for group in [[path] for path in paths] if written and paths else [paths]:
                self._git(call.cwd, "add", *flags, "--", *group)
            self._add_unwritten(written, call, paths or [":/"])
        elif call.action == "commit" and (paths or call.has("-a", "--all")):
            self._git(call.cwd, "add", "--update", "--", *paths)
            self._add_unwritten([path for path in written if os.path.exists(path)], call, paths or [":/"])
        elif call.action == "update-index" and not has_variables:
            flags = [name for name, _ in call.options if name in ("--add", "--remove", "--force-remove")]
            flags += (f"--chmod={mode}" for mode in call.values("--chmod"))
            self._git(call.cwd, "update-index", *flags, "--", *paths)
        elif call.action == "rm" and not has_variables:
            self._git(call.cwd, "rm", "-r", "-f", "--cached", "--", *paths)
        elif call.action == "mv" and len(paths) > 1:
            *sources, target = paths
            is_into = os.path.isdir(os.path.join(call.cwd, target))
            for file in git.fields(self._git(call.cwd, "ls-files", "-z", "--", *sources)):
                source = next(filter(file.startswith, map(os.path.normpath, sources)), file)
                moved = os.path.join(target, os.path.basename(source)) if is_into else target
                self._unwritten.add(self._project.relative(moved + file[len(source) :], call.cwd))
            self._git(call.cwd, "rm", "-r", "-f", "--cached", "--", *sources)
        elif (call.action == "restore" and call.has("--staged", "-S")) or call.action == "reset":
            # Only HEAD's own files are put back: a reset to another commit would move the branch.
            unstaged = [path for path in paths if os.path.lexists(os.path.join(call.cwd, path))]
            if unstaged or paths in ([], ["HEAD"]):
                self._git(call.cwd, "restore", "--staged", "--", *unstaged or [":/"])

    def _add_unwritten(self, written: list[str], call: GitCall, paths: list[str]) -> None:
        """Takes in what the script has yet to write."""
        top = self._project.top
        folders = [top if path == ":/" else os.path.normpath(os.path.join(call.cwd, path)) for path in paths]
        for file in written:
            path = self._project.relative(file)
            is_added = f"{file}/".startswith(tuple(f"{folder}/" for folder in folders)) and not os.path.isdir(file)
            if is_added and not path.startswith("../") and "$" not in path and not is_ignored(self._project, path):
                self._unwritten.add(path)

    def _git(self, folder: str, *arguments: str) -> str:
        process = git.start(folder, *index_copy.OPTIONS, *arguments, env=self.env | {"GIT_LITERAL_PATHSPECS": "0"})
        return as_text(git.finish(process, succeeds=(0, 1, 128, 129)))  # What fails here fails in the script too.


@contextlib.contextmanager
def trial_index(project: Project, commands: list[Command]) -> Iterator[TrialIndex]:
    """Changes nothing in the repository: new objects go to a temporary folder too."""
    assert project.git_dir and project.common_dir
    with tempfile.TemporaryDirectory(prefix="code-kit-") as folder:
        index = os.path.join(folder, "index")
        with contextlib.suppress(FileNotFoundError):
            shutil.copy2(os.path.join(project.git_dir, "index"), index)
        objects = os.path.join(project.common_dir, "objects")
        env = {"GIT_INDEX_FILE": index, "GIT_OBJECT_DIRECTORY": folder, "GIT_ALTERNATE_OBJECT_DIRECTORIES": objects}
        trial = TrialIndex(project, env)
        trial.apply(commands)
        yield trial
