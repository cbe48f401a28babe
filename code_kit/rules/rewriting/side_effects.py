"""Whether an import may be there for what the files behind a barrel do when they load."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, partial

from code_kit.analyzer.editing.effects import first_effect
from code_kit.documents import strings
from code_kit.globs import Globs
from code_kit.index.algorithms.traversal import walk
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.paths import below, parent


class SideEffects:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._effect = cache(self._effect_of)
        self._behind = cache(self._files_behind)
        self._eager = cache(lambda path: graph.imports([path], where.OF_A_FILE, where.LOADS_EAGERLY))

    def of_skipping(self, source: str, barrels: Collection[str], targets: Collection[str]) -> str | None:
        """Why the source may need more than the `targets` that it would import in the place of the barrels."""
        for barrel in barrels:
            if effect := self._effect(barrel, True):
                return effect
            if barrel in self._mocked:
                return f"{self._mocked[barrel].source} mocks {barrel}"
        skipped = {path for barrel in barrels for path in self._behind(barrel)} - {source, *targets}
        effects = {path: effect for path in sorted(skipped) if (effect := self._effect(path, False))}
        still_loaded = self._loaded([source, *targets], barrels) if effects else ()
        return next((effect for path, effect in effects.items() if path not in still_loaded), None)

    @cached_property
    def _mocked(self) -> dict[str | None, Import]:
        return {found.target: found for found in self._graph.imports(where.ALL, where.one_of("kind", ["mock"]))}

    def _files_behind(self, barrel: str) -> Collection[str]:
        """Those that it loads, and all that these pass on. What else they load, they load for their own use."""

        def passed_on(path: str) -> Iterator[tuple[str, None]]:
            again = {found.specifier for found in self._graph.re_exports.passed_on([path])}
            return ((it.target or "", None) for it in self._eager(path) if path == barrel or it.specifier in again)

        return walk([barrel], passed_on)

    def _loaded(self, starts: Iterable[str], avoided: Collection[str]) -> Collection[str]:
        return walk(
            starts, lambda path: ((it.target or "", None) for it in self._eager(path) if it.target not in avoided)
        )

    def _effect_of(self, path: str, is_barrel: bool) -> str | None:
        """A component's own stylesheet is of no use without the component, but that of a barrel may be."""
        package = self._graph.package_around(parent(path))
        declared = package.manifest.get("sideEffects") if package else None
        if package and isinstance(declared, list):
            globs = Globs(glob.removeprefix("./") if "/" in glob else "**/" + glob for glob in strings(declared))
            if globs(below(self._graph.project.from_top(path), package.folder) or ""):
                return f'{path} is listed under "sideEffects" in its package.json'
        try:
            line = self._graph.parsed_for(
                path, f"effect {is_barrel}", partial(first_effect, with_stylesheets=is_barrel)
            )
        except OSError:
            return f"{path} cannot be read"
        return f"{path}:{line} may have a side effect" if line else None
