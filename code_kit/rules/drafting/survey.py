"""What drafting needs to know of a project: its folders, how large they are, and the imports between them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property

from code_kit.globs import Globs
from code_kit.index.algorithms.ordering import Pair
from code_kit.index.graph.graph import Graph
from code_kit.paths import basename, parent, upwards
from code_kit.rules.drafting.suites import find_suites


class Survey:
    """Tests may import anything, so they are set apart, and the folders hold only the other code."""

    def __init__(self, graph: Graph, ignore: Globs) -> None:
        # MDX is prose, often by the thousand, and would outweigh the code.
        self.files = sorted(path for path in graph.sources() if not path.endswith(".mdx") and not ignore(path))
        self.imports: list[Pair] = graph.edges(self.files)
        """The importer and the target of each import within the project."""
        manifests = map(graph.project.from_root, graph.listing.json_files(graph.project.prefix + "**/package.json"))
        self.packages = set(map(parent, manifests))
        self.suites = find_suites(self.files, self.imports, self.packages)
        tests = {path for suite in self.suites for path in suite.files}
        folder_of = {path: parent(path) for path in self.files if path not in tests}
        self.code = list(folder_of)
        self.sizes = Counter(folder_of.values())
        """The number of files directly in each folder."""
        self.weights = Counter(
            (folder_of[source], folder_of[target])
            for source, target in self.imports
            if source in folder_of and target in folder_of
        )
        self.below: dict[str, set[str]] = defaultdict(set)
        """Each folder's own and deeper folders that hold code."""
        for folder in self.sizes:
            for above in upwards(folder):
                self.below[above].add(folder)

    def size(self, folders: Collection[str]) -> int:
        return sum(map(self.sizes.__getitem__, folders))

    def children(self, folder: str) -> list[str]:
        """The folders one step down. Below the root `src` is no step, since it names nothing."""
        direct = self._children[folder]
        return [
            child
            for step in direct
            for child in (self._children[step] if folder and basename(step) == "src" else [step])
        ]

    def holds_packages(self, folder: str) -> bool:
        """Whether this is a folder like `packages`, whose children are packages or groups of them."""
        return folder not in self.packages and self._packages_below[folder] > 1

    def crossing(self, folders: set[str]) -> tuple[Counter[str], Counter[str]]:
        """How often some folders import each other folder, and how often each other folder imports them."""
        outgoing: Counter[str] = Counter()
        incoming: Counter[str] = Counter()
        for folder in folders:
            for (source, target), weight in self._edges_at[folder]:
                if target not in folders:
                    outgoing[target] += weight
                elif source not in folders:
                    incoming[source] += weight
        return outgoing, incoming

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for folder in sorted(filter(None, self.below)):
            children[parent(folder)].append(folder)
        return children

    @cached_property
    def _packages_below(self) -> Counter[str]:
        return Counter(above for folder in self.packages if folder in self.below for above in upwards(folder))

    @cached_property
    def _edges_at(self) -> dict[str, list[tuple[Pair, int]]]:
        edges = defaultdict(list)
        for edge in self.weights.items():
            for folder in edge[0]:
                edges[folder].append(edge)
        return edges
