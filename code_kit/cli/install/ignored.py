"""Notices when git ignores a file that must be committed, and works out the .gitignore lines that mend it."""

import os
import re
import tempfile
from collections.abc import Iterable
from itertools import accumulate

from code_kit.cli.install.own_copy import tarballs
from code_kit.files import read_existing, write_atomically
from code_kit.index import git
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project, as_bytes, as_text, on_disk
from code_kit.paths import join, parent


def ignored_files_problem(project: Project, others: Iterable[str] = ()) -> str | None:
    """For the config, the baseline, our npm tarballs and `others`, which are relative to the root."""
    if not project.git_dir:
        return None
    paths = {project.from_top(path): path for path in (CONFIG_PATH, BASELINE_PATH, *tarballs(project), *others)}
    ignored = [path for path in paths if _ignored_by(project.top, path)]
    missing = [path for path in (CONFIG_PATH, BASELINE_PATH) if not os.path.lexists(project.absolute(path))]
    names = [paths[path] for path in ignored if paths[path] not in missing]
    if not names:
        return None
    lines = [f"git ignores {', '.join(names)}, which must be committed to reach CI and other checkouts."]
    for file, patterns in _mending_patterns(project, ignored).items():
        lines += [f"Add to the end of {project.from_root(file)}:", *patterns]
    return "\n".join(lines)


def _mending_patterns(project: Project, paths: list[str]) -> dict[str, list[str]]:
    """Tried out on a copy of the .gitignore files, since one pattern can hide behind another.

    git never looks inside an ignored folder, so the folder is let in, and all else in it is ignored again.
    """
    steps = list(dict.fromkeys(step for path in paths for step in accumulate(path.split("/"), join)))
    added: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory(prefix="code-kit-") as copy:
        files = {join(parent(step), ".gitignore") for step in steps}
        for file in files:
            write_atomically(on_disk(copy, file), (read_existing(on_disk(project.top, file)) or b"") + b"\n")
        for step in steps:
            if source := _ignored_by(copy, step, f"--git-dir={project.git_dir}", f"--work-tree={copy}"):
                file = source if source in files else ".gitignore"  # This one outranks a person's own patterns.
                name = re.sub(r"[][*?\\]", r"\\\g<0>", step.removeprefix(parent(file)).lstrip("/"))
                patterns = [f"!/{name}"] if step in paths else [f"!/{name}/", f"/{name}/*"]
                added.setdefault(file, []).extend(patterns)
                with open(on_disk(copy, file), "ab") as patterns_file:
                    patterns_file.write(as_bytes("\n".join(patterns) + "\n"))
    return added


def _ignored_by(top: str, path: str, *copy_options: str) -> str | None:
    """The file with the pattern that ignores a path. In the checkout itself, a tracked file is never ignored."""
    command = [*copy_options, "check-ignore", "-vz", "--stdin", *(["--no-index"] if copy_options else [])]
    process = git.start(top, *command, env={"GIT_LITERAL_PATHSPECS": "0"})
    output = git.finish(process, as_bytes(f"./{path}\0"), succeeds=(0, 1, 128))
    source, _, pattern, _ = git.fields(as_text(output)) or ("", "", "!", "")
    return None if pattern.startswith("!") else source
