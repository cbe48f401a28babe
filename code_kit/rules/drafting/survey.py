"""What drafting needs to know of a project: its folders, how large they are, and the imports between them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.globs import Globs
from code_kit.index.algorithms.ordering import Pair
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.paths import basename, parent, upwards
from code_kit.rules.drafting.layer import MIN_COVERAGE, Part, Parts
from code_kit.rules.drafting.manifests import declared_dependencies, manifest_folders, package_of_folders
from code_kit.rules.drafting.suites import find_suites

# A glob counts once for each match, which would outweigh all other imports.
_NAMES_ONE_FILE = where.holds(lambda kind: kind != "glob")


class Survey:
    """Tests may import anything, so they are set apart, and the folders hold only the other code."""

    def __init__(self, graph: Graph, ignore: Globs) -> None:
        # MDX is prose, often by the thousand, and would outweigh the code.
        self.files = sorted(path for path in graph.sources() if not path.endswith(".mdx") and not ignore(path))
        self.imports: list[Pair] = graph.edges(self.files, _NAMES_ONE_FILE)
        """The importer and the target of each import within the project."""
        manifests = manifest_folders(graph.listing)
        self.suites = find_suites(self.files, self.imports, manifests)
        tests = {path for suite in self.suites for path in suite.files}
        folder_of = {path: parent(path) for path in self.files if path not in tests}
        self.code = list(folder_of)
        self.sizes = Counter(folder_of.values())
        """The number of files directly in each folder."""
        self.weights = _by_folder(self.imports, folder_of)
        of_types = where.holds(lambda source, type_only: type_only or source.endswith(DECLARATIONS))
        self.value_weights = self.weights - _by_folder(graph.edges(self.files, of_types, _NAMES_ONE_FILE), folder_of)
        """Without the imports of types."""
        self.package_of = package_of_folders(manifests, self.sizes)
        self.packages = set(self.package_of.values())
        self.declared = dict(declared_dependencies(graph, self.packages))
        """Each package with one that its manifest lists, and whether it needs that for more than development."""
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

    def is_package_list(self, part: Part, parts: Parts) -> bool:
        """Whether a part is what remains of such a folder, with its packages whole and not divided by role."""
        is_rest = part.is_rest and bool(part.folder) and self.holds_packages(part.folder)
        return is_rest and not any(other.role and other.folder == part.folder for other in parts)

    def is_left_over(self, parts: Parts) -> bool:
        """Whether what stays in the root is so little that it gets no layer."""
        return 0 < self.size(parts.get(Part(""), ())) <= (1 - MIN_COVERAGE) * len(self.files)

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


def _by_folder(imports: Iterable[Pair], folder_of: dict[str, str]) -> Counter[Pair]:
    between_code = (pair for pair in imports if pair[0] in folder_of and pair[1] in folder_of)
    return Counter((folder_of[source], folder_of[target]) for source, target in between_code)
