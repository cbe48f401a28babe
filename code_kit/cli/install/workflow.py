"""The GitHub Actions workflow that runs `verify` on each pull request, and in the merge queue."""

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

{triggers}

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
        run: {run}
"""
_VERIFY = 'code-kit verify --base "origin/${}" --branch "$GITHUB_HEAD_REF" --no-checks --format github'
_RUN = f"""|
          queued="${{GITHUB_REF#refs/heads/gh-readonly-queue/}}" # A merge queue names the base only here.
          base="${{GITHUB_BASE_REF:-${{queued%/pr-*}}}}"
          {_VERIFY.format("base")}"""
_CURRENT = {"triggers": "on: [pull_request, merge_group]", "run": _RUN}
_WITHOUT_QUEUE = {"triggers": "on: pull_request", "run": _VERIFY.format("GITHUB_BASE_REF")}
"""As earlier versions wrote it."""


def with_workflow(project: Project, option: str | None) -> tuple[FileChange, str]:
    """The change, and a line on where the source comes from. In an edited workflow, only the source changes."""
    file = _file(project)
    if file.old and not _SOURCE.search(file.old):
        raise UserError(f"{file.name} exists, and this code-kit did not write it. Delete or rename it first.")
    source = given_source(project, option) if option is not None else installed_source()
    if not source and not file.old:
        raise UserError(
            "The workflow has to install code-kit, which is not on PyPI, and this copy did not come from a remote "
            f"git URL.\nSay where CI gets it: code-kit install --workflow --source {EXAMPLE}"
        )
    text = file.old if file.old and not _is_as_written(project, file.old, _WITHOUT_QUEUE) else _text(project, _CURRENT)
    quoted = json.dumps(source).encode() if source else _SOURCE.findall(file.old or b"")[0]
    note = "The workflow keeps its source. Change it with --source."
    if source:
        reason = "as --source says" if option else "where this copy came from"
        note = f"The workflow installs code-kit from {source}, {reason}. CI needs access to that."
    if b"merge_group" not in text:
        note += f"\n{file.name} does not run in a merge queue. For one that does, delete it and install it again."
    return file._replace(new=_SOURCE.sub(lambda _: quoted, text)), note


def without_workflow(project: Project) -> FileChange:
    file = _file(project)
    if file.old is not None and not _is_as_written(project, file.old, _CURRENT, _WITHOUT_QUEUE):
        raise UserError(f"{file.name} differs from what code-kit writes. Delete it yourself, or leave out --workflow.")
    return file._replace(new=None)


def workflow_path(project: Project) -> str:
    return os.path.join(project.top, ".github", "workflows", f"{_name(project)}.yml")


def _is_as_written(project: Project, text: bytes, *editions: dict[str, str]) -> bool:
    return _SOURCE.sub(b'""', text.replace(b"\r\n", b"\n")) in (_text(project, edition) for edition in editions)


def _name(project: Project) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", f"code-kit-{project.prefix}").strip("-")


def _file(project: Project) -> FileChange:
    if not project.git_dir:
        raise UserError("A workflow needs a git repository. Run git init, or leave out --workflow.")
    return as_it_is(project, workflow_path(project))


def _text(project: Project, edition: dict[str, str]) -> bytes:
    if "${{" in project.prefix:
        raise UserError(f"GitHub would read the folder name {project.prefix} as an expression. Rename the folder.")
    folder = project.prefix and f"\n        working-directory: {json.dumps(project.prefix[:-1], ensure_ascii=False)}"
    return _TEMPLATE.format(name=_name(project), source='""', folder=folder, **edition).encode()
