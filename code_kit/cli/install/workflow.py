"""The GitHub Actions workflow that runs `verify` on each pull request, and in the merge queue."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from itertools import product

from code_kit.cli.install.files import FileChange, as_it_is
from code_kit.cli.install.own_copy import LAUNCHER_FOLDER, folders_around, own_copy_folder, source_in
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
{install}
      - name: Verify
        # {on_checks}{folder}
        run: {run}
"""
_PYTHON = "3.15"
# The last that is set up before code-kit is installed.
_TOO_OLD_PYTHON = re.compile(
    rb"""(python-version: *["']?)3\.(?:1[0-4]|\d)(?:\.\w+)?\b(?=(?:(?!python-version:).)*name: Install code-kit\s)""",
    re.DOTALL,
)
_WITH_PIP = {
    "install": f"""\
      - uses: actions/setup-python@v6
        with:
          python-version: "{_PYTHON}"
      - name: Install code-kit
        # Keep this a URL or a path. On PyPI, the name code-kit may be someone else's program.
        env:
          CODE_KIT_SOURCE: ""
        run: pip install "$CODE_KIT_SOURCE\"""",
    "on_checks": "To run the config's checks too, install the project's dependencies first and drop --no-checks.",
}
_OWN_COPY_STEP = "name: Install the project's own code-kit"
_WITH_OWN_COPY = """\
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          package-manager-cache: false
      - {step}{folder}
        run: |
          {command}
          echo "$PWD"/{launchers} >> "$GITHUB_PATH\""""
_INSTALL_BY_FILE = {
    "pnpm-lock.yaml": "npx --yes corepack pnpm install --frozen-lockfile --ignore-scripts",
    ".yarnrc.yml": "YARN_NODE_LINKER=node-modules npx --yes corepack yarn install --immutable --mode skip-build",
    "yarn.lock": "npx --yes corepack yarn install --frozen-lockfile --ignore-scripts",
    "bun.lock": "npx --yes bun install --frozen-lockfile --ignore-scripts",
    "package-lock.json": "npm ci --ignore-scripts",
    "package.json": "npm install --ignore-scripts",
}
_VERIFY = 'code-kit verify --base "origin/${}" --branch "$GITHUB_HEAD_REF" --no-checks --format github'
_RUN = f"""|
          queued="${{GITHUB_REF#refs/heads/gh-readonly-queue/}}" # A merge queue names the base only here.
          base="${{GITHUB_BASE_REF:-${{queued%/pr-*}}}}"
          {_VERIFY.format("base")}"""
_CURRENT = {"triggers": "on: [pull_request, merge_group]", "run": _RUN} | _WITH_PIP
_WITHOUT_QUEUE = _WITH_PIP | {
    "triggers": "on: pull_request",
    "install": _WITH_PIP["install"].replace(_PYTHON, "3.12"),
    "run": _VERIFY.format("GITHUB_BASE_REF"),
}
"""As earlier versions wrote it."""


def with_workflow(project: Project, option: str | None) -> tuple[FileChange, str]:
    """The change, and a line on where the source comes from. In an edited workflow, only it and Python change."""
    file = _file(project)
    is_edited = file.old and not _is_as_written(project, file.old, *_editions(project))
    pinned_in = next(filter(source_in, folders_around(project)), None) if option is None else None
    if pinned_in and not is_edited:
        return _with_own_copy(project, file, pinned_in)
    if pinned_in and _OWN_COPY_STEP.encode() in (file.old or b""):
        return file, f"{file.name} was edited, and stays as it is."
    old_sources = _SOURCE.findall(file.old or b"")
    if is_edited and not old_sources:
        raise UserError(f"{file.name} exists, and this code-kit did not write it. Delete or rename it first.")
    source = given_source(project, option) if option is not None else installed_source()
    if not source and not old_sources:
        raise UserError(
            "The workflow has to install code-kit, which is not on PyPI or in package.json, and this copy did not come "
            f"from a remote git URL.\nSay where CI gets it: code-kit install --workflow --source {EXAMPLE}"
        )
    is_kept = old_sources and not _is_as_written(project, file.old or b"", _WITHOUT_QUEUE)
    text = file.old if file.old and is_kept else _text(project, _CURRENT)
    if not is_kept and b"\r\n" in (file.old or b""):
        text = text.replace(b"\n", b"\r\n")
    quoted = json.dumps(source).encode() if source else old_sources[0]
    note = "The workflow keeps its source. Change it with --source."
    if source:
        text = _TOO_OLD_PYTHON.sub(rb"\g<1>" + _PYTHON.encode(), text)  # On that, pip would refuse this release.
        reason = "as --source says" if option else "where this copy came from"
        note = f"The workflow installs code-kit from {source}, {reason}. CI needs access to that."
    if b"merge_group" not in text:
        note += f"\n{file.name} does not run in a merge queue. For one that does, delete it and install it again."
    return file._replace(new=_SOURCE.sub(lambda _: quoted, text)), note


def without_workflow(project: Project) -> FileChange:
    file = _file(project)
    if file.old is not None and not _is_as_written(project, file.old, *_editions(project)):
        raise UserError(f"{file.name} differs from what code-kit writes. Delete it yourself, or leave out --workflow.")
    return file._replace(new=None)


def workflow_path(project: Project) -> str:
    return os.path.join(project.top, ".github", "workflows", f"{_name(project)}.yml")


def _with_own_copy(project: Project, file: FileChange, pinned_in: str) -> tuple[FileChange, str]:
    """The nearest lockfile tells the package manager. In a workspace, the copy may be installed in another folder."""
    places = ((folder, name) for folder in folders_around(project) for name in list(_INSTALL_BY_FILE)[:-1])
    folder, name = next((it for it in places if os.path.exists(os.path.join(*it))), (pinned_in, "package.json"))
    edition = _own_copy_edition(project, folder, _INSTALL_BY_FILE[name], own_copy_folder(project) or pinned_in)
    note = "The workflow installs the project's packages, which must include code-kit's package for linux-x64."
    source = source_in(pinned_in)
    if source.startswith("file:") and project.from_top(project.relative(source[5:], pinned_in)).startswith("../"):
        note += f"\nCI cannot reach {source}. Move the tarballs into the repository, and add them from there."
    return file._replace(new=_text(project, edition)), note


def _own_copy_edition(project: Project, folder: str, command: str, installed_in: str) -> dict[str, str]:
    way = os.path.relpath(os.path.join(installed_in, LAUNCHER_FOLDER), folder).replace(os.sep, "/")
    within = _working_directory(os.path.relpath(folder, project.top).replace(os.sep, "/"))
    install = _WITH_OWN_COPY.format(step=_OWN_COPY_STEP, folder=within, command=command, launchers=shlex.quote(way))
    return _CURRENT | {"install": install, "on_checks": "To run the config's checks too, drop --no-checks."}


def _editions(project: Project) -> Iterator[dict[str, str]]:
    """All that code-kit may have written for this project."""
    yield from (_CURRENT, _WITHOUT_QUEUE)
    folders = list(folders_around(project))
    yield from (_own_copy_edition(project, *choice) for choice in product(folders, _INSTALL_BY_FILE.values(), folders))


def _working_directory(folder: str) -> str:
    return "" if folder in ("", ".") else f"\n        working-directory: {json.dumps(folder, ensure_ascii=False)}"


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
    return _TEMPLATE.format(name=_name(project), folder=_working_directory(project.prefix[:-1]), **edition).encode()
