"""The one way to a project's files and their graphs. It may stay open for hours, and any thread may use it."""

import sqlite3
from _thread import RLock
from collections.abc import Callable, Mapping, Set
from functools import cached_property, partial
from typing import Concatenate, Self

from code_kit.analyzer.extraction.found import Extraction
from code_kit.index.git.process import stop_blob_reader
from code_kit.index.graph.model import GraphOptions
from code_kit.index.graph.where import ALL
from code_kit.index.project import Project
from code_kit.index.snapshots.base import Overlay, Snapshot
from code_kit.index.snapshots.disk import Disk
from code_kit.index.snapshots.ignores import IgnoreRules
from code_kit.index.store import database
from code_kit.paths import is_installed
lazy from code_kit.index.graph.graph import Graph
lazy from code_kit.index.graph.indexed import IndexedLoader
lazy from code_kit.index.graph.kept import KeptSummaries
lazy from code_kit.index.graph.known_barrels import KnownBarrels
lazy from code_kit.index.graph.linker import Linker
lazy from code_kit.index.graph.loader import Loader
lazy from code_kit.index.graph.re_exports import ReExports
lazy from code_kit.index.graph.renamed import RenamedListing, RenamingLinker
lazy from code_kit.index.graph.summaries import Stored
lazy from code_kit.index.snapshots.listing import Listing
lazy from code_kit.index.snapshots.worktree import working_tree
lazy from code_kit.index.store.parse_cache import ParseCache, Progress

FOR_A_CHANGED_FILE = (
    "code_kit.index.graph.indexed",
    "code_kit.analyzer.extraction.extract",
    "code_kit.analyzer.extraction.uses",
    "code_kit.index.queries.tangles",
    "code_kit.index.queries.places",
    "code_kit.analyzer.extraction.exports",
)
"""The modules that most questions about a tree go on to need."""


class Workspace:
    """It sees the files as they were when it first looked, until it is refreshed."""

    def __init__(self, project: Project, *, progress: Progress | None = None, tree: Listing | None = None) -> None:
        """`tree` is the working tree, if that has just been listed."""
        self.project = project
        self.meanwhile: list[Callable[[], object]] = [partial(__import__, name) for name in FOR_A_CHANGED_FILE]
        """What is probably needed later, and so is done while git lists a large tree."""
        self.meanwhile.append(lambda: self._index_path)
        self._progress = progress
        self._lock = RLock()
        self._uses_index = True
        self._graphs: dict[tuple[Snapshot, str, bool], Graph] = {}
        self._loaders: list[Loader] = []
        self._indexed: list[IndexedLoader] = []
        self._known_barrels: dict[str, KnownBarrels] = {}
        self._summaries_read: dict[object, Stored | None] = {}
        self._look_anew(tree)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def tree(self) -> Listing:
        """The working tree, with every file listed."""
        return self._disk.listed()

    @property
    def disk(self) -> Snapshot:
        """The working tree, looked at only where asked. In a sparse checkout only git knows all the files."""
        return self.tree if self.project.is_sparse() else self._disk

    @cached_property
    def parse_cache(self) -> ParseCache:
        return ParseCache(self._progress)

    def overlay(self, changes: Overlay) -> Snapshot:
        """The working tree with some files, given from the root, written or deleted. Ignored ones stay out."""
        listed = {self.project.from_top(path): content for path, content in changes.items()}
        kept = (path for path in listed if not is_installed(path) and not self.ignores.ignore(path))
        return self.disk.with_changes({path: listed[path] for path in kept})

    def graph(self, options: GraphOptions, snapshot: Snapshot | None = None) -> Graph:
        """The graph of a snapshot, by default the working tree, as far as possible from the index."""
        listing = (snapshot or self._disk).listed()
        if (key := (listing, options.key, True)) not in self._graphs:
            self._graphs[key] = self._graph_on(self._indexed_loader(options, listing))
        return self._graphs[key]

    def edited_graph(self, options: GraphOptions, overlay: Snapshot) -> Graph:
        """The graph of one overlay after another, each in its own question. It starts from the last one's summaries."""
        listing = overlay.listed()
        if (key := (listing, options.key, True)) not in self._graphs and listing.same_targets_as in self._unchanged:
            loader = self._indexed_loader(options, listing)
            earlier = self._kept.get(options.key)
            loader.summaries = self._kept[options.key] = KeptSummaries(loader.summaries, listing, earlier)
            self._graphs[key] = self._graph_on(loader)
        return self.graph(options, listing)

    def renamed_graph(self, options: GraphOptions, listing: Listing, shown_as: Mapping[str, str]) -> Graph:
        """The graph of a snapshot, with some files under other paths. It is never stored."""
        renamed, options = RenamedListing(listing, shown_as), options._replace(key=f"renamed {options.key}")
        self._linkers[renamed, options.key] = RenamingLinker(renamed, options)
        return self.graph(options, renamed)

    def direct_graph(self, options: GraphOptions, snapshot: Snapshot) -> Graph:
        """The same graph, loaded without the index. That is quicker for questions about a few files."""
        if (key := (snapshot, options.key, False)) not in self._graphs:
            self._graphs[key] = self.partial_graph(options, snapshot, {})
        return self._graphs[key]

    def partial_graph(self, options: GraphOptions, snapshot: Snapshot, given: Mapping[str, Extraction]) -> Graph:
        """A direct graph in which some files have only the given imports."""
        loader = Loader(snapshot, options, self._linker(snapshot, options))
        loader.extractions.update(given)
        if isinstance(snapshot, Disk):
            return self._graph_on(loader, lambda graph: self._barrels_for(options).re_exports(graph, snapshot, given))
        return self._graph_on(loader)

    def ask[**P, T](self, work: Callable[Concatenate[Workspace, P], T], *arguments: P.args, **options: P.kwargs) -> T:
        """Runs `work` and saves. Damage to the index shows only in mid-query, so `work` may run again on a new one."""
        with self._lock:
            for is_last, uses_index in ((False, True), (False, True), (True, False)):
                self._uses_index = uses_index
                try:
                    result = work(self, *arguments, **options)
                    self.save()
                    break
                except sqlite3.Error as error:
                    if is_last or not database.is_index_fault(error):
                        raise
                    database.discard(self._index_path)
                finally:
                    self._close_graphs()
            return result

    def catch_up(self, options: GraphOptions, deadline: float | None = None) -> bool:
        """Loads the working tree, and saves if that was much work, so that an overlay's graph can start from it.

        False if the `deadline`, by `time.monotonic`, passed first. What was parsed by then is kept.
        """
        graph = self.graph(options)
        self.parse_cache.deadline = deadline
        try:
            graph.load(ALL)
        except TimeoutError:
            self.save(with_graphs=False)
            return False
        finally:
            self.parse_cache.deadline = None
        if any(loader.is_worth_storing() for loader in self._indexed):
            self.save()
        return True

    def prepare_for_others(self, options: GraphOptions, listing: Listing, work: Callable[[Graph], object]) -> None:
        """If the index has nothing near a snapshot, does the work on it and saves, so that others start from it."""
        graph = self.graph(options, listing)
        if listing.slot and any(loader.snapshot is listing and loader.is_mostly_new for loader in self._indexed):
            work(graph)
            self.save()

    def save(self, *, with_graphs: bool = True) -> None:
        """Stores what the graphs have learned, and closes them. A busy, full or read-only index is left as it is."""
        slots: set[str | None] = {None}
        for loader in self._indexed if self._uses_index else ():
            with_graph = with_graphs and loader.snapshot.slot not in slots and loader.is_worth_storing()
            slots.add(loader.snapshot.slot)
            try:
                if with_graph or self.parse_cache.fresh or loader.has_learned():
                    loader.store(with_graph=with_graph)
            except sqlite3.OperationalError as error:
                if not database.is_index_fault(error):
                    raise
        for barrels in self._known_barrels.values():
            barrels.save(self._loaders[0].opened_ns)
        self._close_graphs()

    def has_index(self) -> bool:
        """Whether some graph is stored."""
        return database.holds_a_graph(self._index_path)

    def has_changed(self, besides: Set[str] = frozenset()) -> bool:
        """Whether a refresh would find other files, or other content. That of some files, from the top, is left out."""
        with self._lock:
            old, new = self.tree.blobs, working_tree(self.project).blobs
        return any(path not in besides or path not in old or path not in new for path, _ in old.items() ^ new.items())

    def refresh(self) -> None:
        """Makes the next question see the files, the ignore rules and the branch as they are then."""
        with self._lock:
            self.close()
            self._look_anew()

    def close(self) -> None:
        self._close_graphs()
        self.ignores.close()
        stop_blob_reader(self.project.top)

    @cached_property
    def _index_path(self) -> str:
        return database.index_path(self.project)

    def _look_anew(self, tree: Listing | None = None) -> None:
        self.ignores = IgnoreRules(self.project)
        self._disk = Disk(self.project, self.ignores, lambda: self._list_files(tree))
        self._unchanged: list[Snapshot] = [self._disk]
        """The working tree's own snapshots. What was resolved in them holds from one question to the next."""
        self._kept: dict[str, KeptSummaries] = {}
        self._linkers: dict[tuple[Snapshot, str], Linker] = {}

    def _list_files(self, tree: Listing | None) -> Listing:
        self._unchanged.append(listing := tree or working_tree(self.project, self.meanwhile))
        return listing

    def _linker(self, snapshot: Snapshot, options: GraphOptions) -> Linker:
        """Snapshots in which every specifier has the same target share what was resolved."""
        if (key := (snapshot.same_targets_as or snapshot, options.key)) not in self._linkers:
            self._linkers[key] = Linker(key[0], options)
        return self._linkers[key]

    def _barrels_for(self, options: GraphOptions) -> KnownBarrels:
        if options.key not in self._known_barrels:
            self._known_barrels[options.key] = KnownBarrels(self._disk, options)
        return self._known_barrels[options.key]

    def _indexed_loader(self, options: GraphOptions, listing: Listing) -> IndexedLoader:
        db = database.connect(self._index_path if self._uses_index else None)
        self._indexed.append(
            IndexedLoader(listing, options, self._linker(listing, options), db, self.parse_cache, self._summaries_read)
        )
        return self._indexed[-1]

    def _graph_on(self, loader: Loader, re_exports_of: Callable[[Graph], ReExports] | None = None) -> Graph:
        self._loaders.append(loader)
        return Graph(loader, re_exports_of)

    def _close_graphs(self) -> None:
        for loader in self._loaders:
            loader.tables.close()
        self._graphs, self._loaders, self._indexed, self._summaries_read = {}, [], [], {}
        self._known_barrels = {}
        self._linkers = {key: linker for key, linker in self._linkers.items() if key[0] in self._unchanged}


def ask_once[**P, T](
    project: Project, work: Callable[Concatenate[Workspace, P], T], *arguments: P.args, **options: P.kwargs
) -> T:
    with Workspace(project) as workspace:
        return workspace.ask(work, *arguments, **options)
