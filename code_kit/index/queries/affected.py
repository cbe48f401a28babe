"""What a change can affect: the changed files, those that their settings apply to, and all that import any of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, repeat
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.analyzer.resolution.finder import is_settings
from code_kit.analyzer.resolution.resolver import UNKNOWN_ALIAS
from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.algorithms.traversal import reachable, walk
from code_kit.index.git.branches import merge_base
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.project import as_bytes
from code_kit.index.queries.arguments import Selection, select_files
from code_kit.index.queries.configured import configured_files, settings_among
from code_kit.index.queries.implied import Assumption, Implied
from code_kit.index.queries.selectors import Selector
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.snapshots.deleted import last_files
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.paths import join, parent

_NOT_TYPE_ONLY = where.Condition("NOT type_only")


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
    assumptions: list[Assumption]
    unfollowed: int
    """How many imports in unaffected files have a target that is not known, and so may lead to the change."""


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
    effects = [_effects(workspace, graph, change) for change in changes]
    reached = {path for paths, _ in effects for path in paths}
    wanted = sorted(filter(is_wanted, reached) if only else reached)
    submodules = set(map(graph.project.from_root, graph.listing.nested_repositories))
    unknown = [note.path for note in graph.problems() if note.kind == "computed"]
    unknown += (found.source for found in graph.imports(where.ALL, where.one_of("reason", [UNKNOWN_ALIAS])))
    return Affected(
        list(filter(graph.has_file, wanted)),
        [path for path in wanted if not graph.has_file(path) and path not in submodules],
        packages_holding(graph, wanted) if with_packages else [],
        not only or any(map(is_wanted, graph.listing.files())),
        sorted({assumption for _, assumptions in effects for assumption in assumptions}),
        sum(path not in reached for path in unknown) if any(path.endswith(SOURCES) for path in reached) else 0,
    )


def change_between(before: Listing, after: Listing) -> ChangedFiles:
    differing = after.differing_from(before)
    return ChangedFiles(sorted(map(after.project.from_root, differing)), before)


def change_since(snapshot: Listing, ref: str | None) -> ChangedFiles:
    """What differs from the merge base with `ref`, or else from HEAD."""
    project = snapshot.project
    if not project.git_dir:
        raise UserError("Outside a git repository, name what changed: code-kit affected PATH...")
    base = git.find_commit(project.top, "HEAD") if ref is None else merge_base(project, ref, snapshot.commit)
    if not base:  # Nothing has been committed yet.
        return ChangedFiles(list(map(project.from_root, snapshot.paths)))
    before = commit_tree(project, base)
    return ChangedFiles([*change_between(before, snapshot).paths, *_changed_submodules(before, snapshot)], before)


def _changed_submodules(before: Listing, after: Listing) -> list[str]:
    """A listing holds neither their files nor their commits, so git is asked."""
    folders = sorted({*before.nested_repositories, *after.nested_repositories})
    if not folders:
        return []
    command = ["diff-tree", "-r", after.commit] if after.commit else ["diff-index"]
    options = ["--name-only", "-z", "--ignore-submodules=none", before.commit or "HEAD"]
    changed = git.fields(git.run(after.project.top, *command, *options, "--", *map(as_bytes, folders)))
    return list(map(after.project.from_root, changed))


def change_named(graph: Graph, arguments: Iterable[str]) -> ChangedFiles:
    """The arguments are selectors, or paths that have been deleted."""
    project = graph.project
    restored: dict[str, bytes] = {}

    def deleted(argument: str) -> list[str]:
        path = project.relative(argument)
        if project.from_top(path) in graph.listing.nested_repositories:
            return [path]
        if files := last_files(graph.listing, project.from_top(path)):
            restored.update(files)
            return list(map(project.from_root, files))
        return [path] if graph.count_imports(where.ALL, where.one_of("target", [path])) else []

    changed = select_files(graph, arguments, deleted)
    return ChangedFiles(changed, graph.listing.with_changes(restored) if restored else None)


def affected_files(workspace: Workspace, graph: Graph, change: ChangedFiles) -> list[str]:
    """The affected paths below the root, sorted. The changed ones are among them, also those that are gone."""
    return sorted(_effects(workspace, graph, change)[0])


def _effects(workspace: Workspace, graph: Graph, change: ChangedFiles) -> tuple[list[str], list[Assumption]]:
    # The table has no index by target. One pass over two columns is quicker than building one, and stays linear.
    edges = graph.edges()
    reached = {*change.paths, *configured_files(graph, change.paths)}
    explained = settings_among(graph, change.paths)
    if change.before and any(_may_retarget(path, graph.listing, change.before) for path in change.paths):
        earlier = workspace.graph(graph.options, change.before)
        earlier_edges = earlier.edges()
        retargeted = {source for source, _ in set(edges).symmetric_difference(earlier_edges)}
        reached.update(filter(graph.has_file, retargeted.union(configured_files(earlier, change.paths))))
        explained |= settings_among(earlier, change.paths)
        explained |= {target for _, target in earlier_edges if not graph.has_file(target)}
    importers, value_importers = _importers(edges), _importers(graph.edges(where.ALL, _NOT_TYPE_ONLY))
    submodules = [*graph.listing.nested_repositories, *(change.before.nested_repositories if change.before else ())]
    for folder in set(map(graph.project.from_root, submodules)).intersection(change.paths):
        # Its files are not listed, so each import of one is unresolved, with the file that it would be.
        if inside := [source for source, target in edges if target.startswith((folder + "/", folder + "."))]:
            importers[folder] = value_importers[folder] = inside
    implied = Implied(graph, importers, change.paths, explained)

    def dependents(path: str) -> Iterable[tuple[str, None]]:
        return zip(chain(value_importers.get(path, ()), implied.dependents(path)), repeat(None))

    # A setup file or a config that only takes a type from a changed file does the same as before.
    found = reachable(walk(sorted(reached), dependents), importers)
    return [path for path in found if not path.startswith("../")], implied.assumptions


def _importers(edges: list[tuple[str, str]]) -> dict[str, list[str]]:
    importers = defaultdict(list)
    for source, target in edges:
        importers[target].append(source)
    return importers


def packages_holding(graph: Graph, paths: Iterable[str]) -> list[WorkspacePackage]:
    """The package that each path lies in, by the nearest package.json. Sorted by name."""
    found = set()
    folders = {parent(graph.project.from_top(path)) for path in paths}
    for package in filter(None, set(map(graph.resolver.packages.project, folders))):
        folder = parent(graph.project.from_root(join(package.folder, "package.json"))) or "."
        found.add(WorkspacePackage(package.name or folder, folder))
    return sorted(found)


def _may_retarget(path: str, now: Listing, before: Listing) -> bool:
    """Whether an unchanged import may have led elsewhere before, with no trace of that in today's graph."""
    listed = now.project.from_top(path)
    return not now.is_file(listed) or is_settings(listed) or listed in now.links or listed in before.links
