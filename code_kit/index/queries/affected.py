"""What a change can affect: the changed files, those that their settings apply to, and all that import any of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.git.branches import merge_base
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.queries.arguments import Selection, select_files
from code_kit.index.queries.configured import configured_files
from code_kit.index.queries.selectors import Selector
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.snapshots.deleted import last_files
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.paths import join, parent


class ChangedFiles(NamedTuple):
    paths: Collection[str]
    """The files that were added, edited or deleted, relative to the root. A renamed one is there under both names."""
    before: Listing | None = None
    """A snapshot that still has the deleted files. It shows which imports used to lead to them."""


class WorkspacePackage(NamedTuple):
    name: str
    """Its folder, if its package.json has no name."""
    folder: str
    """Relative to the root, which is `.`."""


class Affected(NamedTuple):
    files: list[str]
    deleted: list[str]
    packages: list[WorkspacePackage]
    filter_matches: bool
    """False if the filter takes no file of the project at all."""


def find_affected(
    workspace: Workspace,
    graph: Graph,
    paths: Collection[str],
    since: str | None,
    only: list[Selector],
    *,
    with_packages: bool,
) -> Affected:
    """The change is `paths`, what differs `since` a ref, or without either what is not committed."""
    is_wanted = Selection(only, graph).has_file
    graph.load(where.ALL)
    changes = [change_named(graph, paths)] if paths else []
    if since is not None or not paths:
        changes.append(change_since(graph.listing, since))
    reached = sorted({path for change in changes for path in affected_files(workspace, graph, change)})
    wanted = list(filter(is_wanted, reached)) if only else reached
    return Affected(
        list(filter(graph.has_file, wanted)),
        [path for path in wanted if not graph.has_file(path)],
        packages_holding(graph, wanted) if with_packages else [],
        not only or any(map(is_wanted, graph.listing.files())),
    )


def change_between(before: Listing, after: Listing) -> ChangedFiles:
    differing = {path for path, _ in before.blobs.items() ^ after.blobs.items()}
    return ChangedFiles(sorted(map(after.project.from_root, differing)), before)


def change_since(snapshot: Listing, ref: str | None) -> ChangedFiles:
    """What differs from the merge base with `ref`, or else from HEAD."""
    project = snapshot.project
    if not project.git_dir:
        raise UserError("Outside a git repository, name what changed: code-kit affected PATH...")
    base = git.find_commit(project.top, "HEAD") if ref is None else merge_base(project, ref, snapshot.commit)
    if not base:  # Nothing has been committed yet.
        return ChangedFiles(list(map(project.from_root, snapshot.paths)))
    return change_between(commit_tree(project, base), snapshot)


def change_named(graph: Graph, arguments: Iterable[str]) -> ChangedFiles:
    """The arguments are selectors, or paths that have been deleted."""
    project = graph.project
    restored: dict[str, bytes] = {}

    def deleted(argument: str) -> list[str]:
        path = project.relative(argument)
        if files := last_files(graph.listing, project.from_top(path)):
            restored.update(files)
            return list(map(project.from_root, files))
        return [path] if graph.count_imports(where.ALL, where.one_of("target", [path])) else []

    changed = select_files(graph, arguments, deleted)
    return ChangedFiles(changed, graph.listing.with_changes(restored) if restored else None)


def affected_files(workspace: Workspace, graph: Graph, change: ChangedFiles) -> list[str]:
    """The affected paths below the root, sorted. The changed ones are among them, also those that are gone."""
    # The table has no index by target. One pass over two columns is quicker than building one, and stays linear.
    edges = graph.edges()
    reached = {*change.paths, *configured_files(graph, change.paths)}
    if change.before and any(_may_retarget(path, graph.listing, change.before) for path in change.paths):
        earlier = workspace.graph(graph.options, change.before)
        retargeted = {source for source, _ in set(edges).symmetric_difference(earlier.edges())}
        reached.update(filter(graph.has_file, retargeted.union(configured_files(earlier, change.paths))))
    importers = defaultdict(list)
    for source, target in edges:
        importers[target].append(source)
    return sorted(path for path in reachable(reached, importers) if not path.startswith("../"))


def packages_holding(graph: Graph, paths: Iterable[str]) -> list[WorkspacePackage]:
    """The package that each path lies in, by the nearest package.json. Sorted by name."""
    found = set()
    for package in filter(None, set(map(graph.package_around, set(map(parent, paths))))):
        folder = parent(graph.project.from_root(join(package.folder, "package.json"))) or "."
        found.add(WorkspacePackage(package.name or folder, folder))
    return sorted(found)


def _may_retarget(path: str, now: Listing, before: Listing) -> bool:
    """Whether an unchanged import may have led elsewhere before, with no trace of that in today's graph."""
    listed = now.project.from_top(path)
    return not now.is_file(listed) or is_settings(listed) or listed in now.links or listed in before.links
