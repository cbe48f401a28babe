"""The source files that package.json files name as entry points."""

from collections.abc import Iterable, Iterator
from typing import Any

from code_kit.analyzer.resolution.packages import Package
from code_kit.index.graph.graph import Graph
from code_kit.paths import basename, below, parent

_MAIN_FIELDS = ("main", "module", "types", "typings", "source", "browser", "svelte", "react-native")


def entry_points(graph: Graph) -> set[str]:
    """Those that are named outright. Build output stands for its source."""
    manifests = (path for path in ("package.json", *graph.listing.files()) if basename(path) == "package.json")
    found = (
        graph.resolver.entries.source_of(package, output, subpath)
        for package in filter(None, {graph.package_around(parent(path)) for path in manifests})
        for subpath, output in _outputs(package)
        if "*" not in output
    )
    return {graph.project.from_root(path) for path in found if path}


def exported_by_pattern(graph: Graph, paths: Iterable[str]) -> Iterator[str]:
    """Those of some files that a pattern such as `"./*": "./dist/*.js"` exports."""
    patterns: dict[Package, list[str]] = {}
    for path in paths:
        if package := graph.package_around(parent(path)):
            if package not in patterns:
                patterns[package] = list(dict.fromkeys(output for _, output in _outputs(package) if "*" in output))
            listed = graph.project.from_top(path)
            inside = below(listed, package.folder) or ""
            outputs = (output for pattern in patterns[package] for output in _filled_for(pattern, inside))
            if any(graph.resolver.entries.source_of(package, output, None) == listed for output in outputs):
                yield path


def _outputs(package: Package) -> Iterator[tuple[str | None, str]]:
    """Each path that the manifest names, under every condition, with the subpath by which it is imported."""
    manifest = package.manifest
    for key in _MAIN_FIELDS:
        value = manifest.get(key)
        yield from (("" if isinstance(value, str) else None, output) for output in _texts(value))
    yield from ((None, output) for output in _texts(manifest.get("bin")))
    exports = manifest.get("exports")
    has_subpaths = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    for key, value in exports.items() if isinstance(exports, dict) and has_subpaths else [(".", exports)]:
        yield from ((key[1:], output) for output in _texts(value))
    if not package.has_exports and "main" not in manifest:
        yield None, "."


def _texts(value: Any) -> Iterator[str]:
    pending = [value]
    for item in pending:
        if isinstance(item, dict | list):
            pending += item.values() if isinstance(item, dict) else item
        elif isinstance(item, str) and item:
            yield item


def _filled_for(pattern: str, path: str) -> Iterator[str]:
    """The outputs that a source file may be built to. The `*` stands for some end of its path."""
    before, _, after = pattern.partition("*")
    stem = path.rpartition(".")[0]
    segments = stem.removesuffix(after.rpartition(".")[0].removesuffix(".d")).split("/")
    for start in range(len(segments)):
        middle = "/".join(segments[start:]).removeprefix(basename(before))
        yield pattern.replace("*", middle)
