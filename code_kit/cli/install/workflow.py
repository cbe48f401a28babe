"""The GitHub Actions workflow that runs `verify` on each pull request."""

import json
import os
import re

from code_kit.cli.install.files import FileChange, as_it_is
from code_kit.cli.install.source import EXAMPLE, given_source, installed_source
from code_kit.errors import UserError
from code_kit.index.project import Project

_SOURCE = re.compile(rb'(?<=CODE_KIT_SOURCE: )"[^"\r\n]*"')
_TEMPLATE = """\
name: {name}

on: pull_request

permissions:
  contents: read

jobs:
  {name}:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # verify needs the merge base, and follows renames through the history.
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install code-kit
        # Keep this a URL or a path. On PyPI, the name code-kit may be someone else's program.
        env:
          CODE_KIT_SOURCE: {source}
        run: pip install "$CODE_KIT_SOURCE"
      - name: Verify
        # To run the config's checks too, install the project's dependencies first and drop --no-checks.{folder}
        run: code-kit verify --base "origin/$GITHUB_BASE_REF" --branch "$GITHUB_HEAD_REF" --no-checks --format github
"""


def with_workflow(project: Project, option: str | None) -> tuple[FileChange, str]:
    """The change, and a line on where the source comes from. In a workflow that exists, only the source changes."""
    file = _file(project)
    if file.old and not _SOURCE.search(file.old):
        raise UserError(f"{file.name} exists, and this code-kit did not write it. Delete or rename it first.")
    source = given_source(project, option) if option is not None else installed_source()
    if not source and file.old:
        return file, "The workflow keeps its source. Change it with --source."
    if not source:
        raise UserError(
            "The workflow has to install code-kit, which is not on PyPI, and this copy did not come from a remote "
            f"git URL.\nSay where CI gets it: code-kit install --workflow --source {EXAMPLE}"
        )
    quoted = json.dumps(source).encode()
    new = _SOURCE.sub(lambda _: quoted, file.old or _text(project))
    reason = "as --source says" if option else "where this copy came from"
    return file._replace(new=new), f"The workflow installs code-kit from {source}, {reason}. CI needs access to that."


def without_workflow(project: Project) -> FileChange:
    file = _file(project)
    if file.old is not None and _SOURCE.sub(b'""', file.old.replace(b"\r\n", b"\n")) != _text(project):
        raise UserError(f"{file.name} differs from what code-kit writes. Delete it yourself, or leave out --workflow.")
    return file._replace(new=None)


def _name(project: Project) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", f"code-kit-{project.prefix}").strip("-")


def _file(project: Project) -> FileChange:
    if not project.git_dir:
        raise UserError("A workflow needs a git repository. Run git init, or leave out --workflow.")
    return as_it_is(project, os.path.join(project.top, ".github", "workflows", f"{_name(project)}.yml"))


def _text(project: Project) -> bytes:
    if "${{" in project.prefix:
        raise UserError(f"GitHub would read the folder name {project.prefix} as an expression. Rename the folder.")
    folder = project.prefix and f"\n        working-directory: {json.dumps(project.prefix[:-1], ensure_ascii=False)}"
    return _TEMPLATE.format(name=_name(project), source='""', folder=folder).encode()
