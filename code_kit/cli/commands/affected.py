import os
import sys

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import notice, show
from code_kit.cli.reporters.text import tell_problems
from code_kit.errors import UserError
from code_kit.globs import GlobError, Globs
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.project import as_bytes
from code_kit.index.queries.affected import Change, WorkspacePackage, affected_files, change_between, packages_holding
from code_kit.index.workspace import Index
from code_kit.notes import Note
from code_kit.rules.checks.tree import problems_in


@click.command("affected")
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--since", metavar="REF", help="Take what differs from the merge base with REF as changed.")
@click.option("--packages", is_flag=True, help="Print the names of the affected packages instead of the files.")
@click.option("--filter", "patterns", multiple=True, metavar="GLOB", help="Only the files that match. May be repeated.")
@click.option("--relative", is_flag=True, help="Print paths from the current folder instead of the root.")
@click.option("-0", "--null", is_flag=True, help="End each name with a NUL instead of a newline, for xargs -0.")
@common_options()
def command(
    invocation: Invocation,
    paths: tuple[str, ...],
    since: str | None,
    packages: bool,
    patterns: tuple[str, ...],
    relative: bool,
    null: bool,
) -> None:
    """List the files that a change can affect: the changed ones, and all that import them at any remove.

    PATHS are the changed files or folders, and may be deleted ones. Without PATHS or --since, the change is what is
    not committed yet.

    \b
    Example:
      code-kit affected src/domain/order.ts
      code-kit affected --since origin/main --packages
      code-kit affected --since origin/main --filter '**/*.test.ts' -0 | xargs -0 -r npx vitest run
    """
    if invocation.as_json and (null or relative):
        raise UserError("-0 and --relative shape the plain list, so they do not go with --json.")
    if invocation.at and not paths and since is None:
        raise UserError("With --at, say what changed: name some paths, or pass --since REF.")
    is_wanted = _filter(invocation, patterns)
    settings = invocation.config.settings

    def query(index: Index) -> tuple[list[str], list[str], list[WorkspacePackage], list[Note]]:
        graph = index.graph(invocation.snapshot, settings)
        graph.load_where()
        changes = [_named(invocation, graph, paths)] if paths else []
        changes += [_since(invocation, since)] if since is not None or not paths else []
        reached = sorted({path for change in changes for path in affected_files(index, graph, change)})
        wanted = list(filter(is_wanted, reached)) if patterns else reached
        holders = packages_holding(graph, wanted) if packages or invocation.as_json else []
        deleted = [path for path in wanted if not graph.has_file(path)]
        return sorted(set(wanted).difference(deleted)), deleted, holders, problems_in(graph)

    files, deleted, holders, problems = invocation.with_index(query)
    tell_problems(problems)
    names = list(dict.fromkeys(package.name for package in holders))
    if invocation.as_json:
        show_json({"files": files, "packages": names, "deleted": deleted})
        return
    if relative:
        files = [os.path.relpath(os.path.join(invocation.project.root, path)) for path in files]
    # The program that gets these would take a name that starts with a dash for an option.
    lines = ["./" * name.startswith("-") + name for name in (names if packages else files)]
    if null:
        sys.stdout.buffer.write(b"".join(as_bytes(line) + b"\0" for line in lines))
    else:
        show(lines)


def _filter(invocation: Invocation, patterns: tuple[str, ...]) -> Globs:
    try:
        globs = Globs(patterns)
    except GlobError as error:
        raise UserError(f"A glob of --filter {error}.") from None
    if patterns and not invocation.snapshot.matches_any(globs):
        notice("--filter matches no file of the project. A glob starts at the root, like **/*.test.ts.")
    return globs


def _since(invocation: Invocation, ref: str | None) -> Change:
    from code_kit.index.git.branches import merge_base
    from code_kit.index.git.process import find_commit
    from code_kit.index.snapshots.commits import commit_tree

    project, snapshot = invocation.project, invocation.snapshot
    if not project.git_dir:
        raise UserError("Outside a git repository, name what changed: code-kit affected PATH...")
    base = find_commit(project.top, "HEAD") if ref is None else merge_base(project, ref, snapshot.commit)
    if not base:  # Nothing has been committed yet.
        return Change(list(map(project.from_root, snapshot.paths)))
    return change_between(commit_tree(project, base), snapshot)


def _named(invocation: Invocation, graph: IndexedGraph, arguments: tuple[str, ...]) -> Change:
    project, snapshot = invocation.project, invocation.snapshot
    changed = []
    restored: dict[str, bytes] = {}
    for argument in arguments:
        path = project.relative(argument)
        listed = project.from_top(path)
        if snapshot.is_file(listed) or snapshot.is_folder(listed):
            changed += invocation.files_at(argument)
            continue
        from code_kit.index.snapshots.deleted import last_files

        if files := last_files(snapshot, listed):
            restored |= files
        elif graph.column("SELECT 1 FROM imports WHERE target = ? LIMIT 1", [path]):
            changed.append(path)
        else:
            nearest = invocation.nearest_path(path)
            raise UserError(f"{argument} is no file or folder of this project, nor a deleted one.{nearest}")
    changed += map(project.from_root, restored)
    return Change(changed, snapshot.with_changes(restored) if restored else None)
