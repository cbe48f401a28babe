"""The files through which a file may be meant to be imported."""

from collections.abc import Collection, Iterator

from code_kit.analyzer.languages import SCRIPTS
from code_kit.documents import strings
from code_kit.globs import Globs
from code_kit.index.graph.graph import Graph
from code_kit.paths import below, join, parent, upwards
from code_kit.rules.config.model import Config


def entries_around(graph: Graph, config: Config, target: str, source: str) -> list[str]:
    """The public files and the index of each folder that holds the target and not the source, the outermost first."""
    folders = [folder for folder in upwards(parent(target)) if below(source, folder) is None]
    entries = (path for folder in reversed(folders) for path in _entries_of_folder(graph, config, folder))
    return [path for path in dict.fromkeys(entries) if path != target]


def layer_entries(graph: Graph, config: Config, layers: Collection[str]) -> Iterator[str]:
    """The index at the top of each of some layers."""
    for folder in (folder for name in layers for folder in config.layers[name].paths.folders()):
        for top in (folder.rstrip("/"), join(folder, "src")):
            yield from _entries_of_folder(graph, config, top)


def _entries_of_folder(graph: Graph, config: Config, folder: str) -> Iterator[str]:
    for module in config.document.get("modules", ()):
        if Globs((glob.removesuffix("/**") for glob in strings(module["paths"])), below=False)(folder):
            yield from _public_files(graph, folder, strings(module.get("public")))
    yield from filter(graph.has_file, (join(folder, "index" + extension) for extension in SCRIPTS))


def _public_files(graph: Graph, folder: str, globs: list[str]) -> Iterator[str]:
    for glob in globs:
        if graph.has_file(join(folder, glob)):
            yield join(folder, glob)
        elif not glob.startswith("index."):
            start = graph.project.from_top(folder) + "/"
            names = (path.removeprefix(start) for path in graph.listing.below(start) if path.endswith(SCRIPTS))
            yield from (join(folder, name) for name in filter(Globs([glob]), names))
