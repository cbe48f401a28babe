"""Why an import has no target: whether git holds the code at all, and where it led in another snapshot."""

from collections.abc import Iterator

from code_kit.documents import field
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.snapshots.ignores import IgnoreRules
from code_kit.paths import basename, below, join, parent

_ENDINGS = (".ts", ".tsx", ".js", ".mjs", ".d.ts", ".json", "/index.ts", "/index.js")
_ALWAYS_GENERATED = ("$types",)  # SvelteKit names its folder only in a tsconfig that is generated too.


def place_reached(graph: Graph, source: str, found: Import) -> str | None:
    """The file, present or not, that a specifier would lead to if `source` imported it in this graph."""
    importer = graph.resolver.importer(graph.project.from_top(source))
    target = graph.resolver.resolve(importer, found.specifier, found.kind)
    return graph.project.from_root(target.path) if target.path else None


def is_declared(graph: Graph, found: Import) -> bool:
    """Whether a package.json around the importer lists the imported package."""
    return bool(graph.resolver.packages.declaring(parent(graph.project.from_top(found.source)), found.package or ""))


def is_kept_out_of_git(graph: Graph, ignores: IgnoreRules, found: Import) -> bool:
    """Whether git ignores a file that the import may stand for, or that lies in a submodule."""
    nested = tuple(path + "/" for path in graph.listing.nested_repositories)
    if found.target and graph.project.from_top(found.target).startswith(nested):
        return True
    if basename(found.specifier).partition(".")[0] in _ALWAYS_GENERATED:
        return True
    for path in (source for place in _places(graph, found) for source in _sources_of(graph, place)):
        stem = path.removesuffix("/index" + path[path.rfind(".") :]) if "/index." in path else path.rpartition(".")[0]
        if any(map(ignores.ignore, [path, *((stem or path) + ending for ending in _ENDINGS)])):
            return True
    return False


def _places(graph: Graph, found: Import) -> list[str]:
    """Where the import would lead, from the top."""
    if not found.target:
        return []
    target = graph.project.from_top(found.target)
    importer = graph.resolver.importer(graph.project.from_top(found.source))
    package = graph.resolver.packages.at(parent(target))
    if not (found.package and package and basename(target) == "package.json"):
        return [target, *(importer.tsconfig.overlaid(target) if importer.tsconfig else ())]
    subpath = found.specifier.removeprefix(found.package)
    outputs = package.outputs("exports", "." + subpath, frozenset({"types", "import", "require"}))
    if not package.has_exports:
        outputs = [subpath[1:] + ".js" if subpath else field(package.manifest, "main", str) or "index.js"]
    return [join(package.folder, output) for output in outputs]


def _sources_of(graph: Graph, path: str) -> Iterator[str]:
    """Compiled output is ignored too, but it comes from a source, and only that tells whether it is generated."""
    package = graph.resolver.packages.nearest(parent(path))
    for config in graph.resolver.tsconfigs.building(package.folder) if package else ():
        for rest in filter(None, (below(path, folder) for folder in config.out_dirs if folder != config.folder)):
            yield join(join(config.folder, "src") if config.root_dir is None else config.root_dir, rest)
            return
    yield path
