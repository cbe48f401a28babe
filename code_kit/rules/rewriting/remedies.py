"""The ways to rewrite a file's imports of one target. Whether one removes a violation is for the judge to say."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from typing import NamedTuple

from code_kit.analyzer.editing.edits import Edit
from code_kit.analyzer.editing.endings import Example
from code_kit.analyzer.editing.spelling import Speller, is_relative, split_request
from code_kit.analyzer.editing.statement import Destination, Name, Statement
from code_kit.analyzer.languages import DECLARATIONS, JAVASCRIPT
from code_kit.analyzer.loads import NEVER
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.rules.rewriting.origins import Offer, Origins
from code_kit.rules.rewriting.rewrite import examples_in, read_imports
from code_kit.rules.rewriting.side_effects import SideEffects

_Destinations = list[tuple[Name, Destination]]


class Remedy(NamedTuple):
    title: str
    """What it does, as in `Import from ./order`."""
    edits: list[Edit]
    specifiers: frozenset[str]
    """Those that the edited statements have afterwards."""


class NoRemedyError(ValueError):
    """A way that does not apply. With a message, that is worth telling."""


class Remedies:
    """Each way takes some imports of one file and one target, and raises ValueError if it cannot be taken."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._speller = Speller(graph.resolver)
        self._side_effects = SideEffects(graph)
        self.origins = Origins(graph)
        self.read = cache(partial(read_imports, graph))
        self._imports = cache(lambda path: graph.imports([path], where.OF_A_FILE, where.AS_WRITTEN))
        self._examples = cache(partial(examples_in, graph))

    def with_type(self, imports: list[Import]) -> Remedy:
        """For statements that the compiler drops."""
        untyped = [found for found in imports if not found.type_only]
        if not untyped or any(found.loads != NEVER or found.source.endswith(DECLARATIONS) for found in untyped):
            raise NoRemedyError

        def as_types(found: Import, names: list[Name]) -> _Destinations:
            return [(name, Destination(found.specifier, name.imported, True)) for name in names]

        return self._remedy(untyped, as_types)._replace(title="Use `import type`")

    def from_origins(self, imports: list[Import]) -> Remedy:
        """From the files that declare the names, or from the nearest to those that can be imported."""
        if not any(self.passes_on(found) for found in imports):
            raise NoRemedyError
        return self._remedy(imports, self._origins_of)

    def from_entry(self, imports: list[Import], entry: str) -> Remedy:
        """From another file that exports all the names too."""

        def from_there(found: Import, names: list[Name]) -> _Destinations:
            destinations = []
            for name in names:
                offers = self.origins.in_front(found.target or "", name.imported, [entry])
                is_type = found.type_only or name.is_type or found.loads == NEVER
                if not offers or name.imported == "*" or (offers[0].type_only and not is_type):
                    raise NoRemedyError
                if not (specifier := self.spell(found, entry)):
                    raise NoRemedyError
                destinations.append((name, Destination(specifier, offers[0].name)))
            return destinations

        return self._remedy(imports, from_there)

    def passes_on(self, found: Import) -> bool:
        """Whether the target has one of the imported names from another file."""
        return any(len(self.origins.behind(found.target or "", name)) > 1 for name, _ in found.imported_names)

    def spell(self, found: Import, path: str) -> str | None:
        """A specifier for another file in the place of an import, unless that would reach into a package."""
        speller, from_top = self._speller, self._graph.project.from_top
        source, old, target = from_top(found.source), from_top(found.target or ""), from_top(path)
        package = speller.package_of(target)
        may_be_relative = package is speller.package_of(source) or (
            is_relative(found.specifier) and package is speller.package_of(old)
        )
        like, neighbours = Example(found.specifier, old), partial(self._examples, found.source)
        for request in speller.spellings(source, target, like, neighbours, found.kind, bool(found.type_only)):
            if speller.is_exported(source, target, request, found.kind) and (
                may_be_relative or not is_relative(request)
            ):
                return request
        return None

    def imports_like(self, found: Import) -> list[Import]:
        """All of its file's imports of the same file. Through a barrel, that is the barrel."""
        imports = self._imports(found.source)
        own = (it.target for it in imports if (it.line, it.specifier) == (found.line, found.specifier))
        target = next(own, None)
        return [it for it in imports if it.target == target]

    def _origins_of(self, found: Import, names: list[Name]) -> _Destinations:
        barrel = found.target or ""
        if found.others:
            raise NoRemedyError(f"{found.specifier} stands for several files")
        placed: list[tuple[Offer, Name, str]] = []
        skipped: set[str] = set()
        for name in names:
            way = self.origins.behind(barrel, name.imported)
            spelled = ((at, self.spell(found, way[at].path)) for at in range(len(way) - 1, 0, -1))
            usable = ((at, it) for at, it in spelled if it and way[at].path != found.source)
            at, specifier = next(usable, (0, found.specifier))
            if not at and len(way) > 1 and way[-1].path != found.source:
                raise NoRemedyError(f"its package does not export {way[-1].path}")
            placed.append((way[at], name, specifier))
            if not name.is_type:
                skipped.update(offer.path for offer in way[:at])
        loaded = {offer.path for offer, name, _ in placed if not name.is_type and not offer.type_only}
        self._check_effects(found, sorted({barrel, *skipped} - loaded), loaded)
        may_say_type = not found.source.endswith(JAVASCRIPT)
        return [
            (name, Destination(specifier, offer.name, offer.type_only and may_say_type))
            for offer, name, specifier in sorted(placed, key=lambda it: it[0].order)
        ]

    def _check_effects(self, found: Import, barrels: list[str], loaded: Collection[str]) -> None:
        if found.loads != NEVER and (reason := self._side_effects.of_skipping(found.source, barrels, loaded)):
            raise NoRemedyError(reason)

    def _remedy(self, imports: list[Import], place: Callable[[Import, list[Name]], _Destinations]) -> Remedy:
        edits: list[Edit] = []
        specifiers: dict[str, None] = {}
        for found, statement in self._statements(imports):
            destinations = place(found, statement.names)
            edits += statement.redirected(destinations)
            specifiers |= {to.specifier: None for _, to in destinations}
        if not edits:
            raise NoRemedyError
        return Remedy(f"Import from {', '.join(specifiers)}", edits, frozenset(specifiers))

    def _statements(self, imports: list[Import]) -> Iterator[tuple[Import, Statement]]:
        content, written = self.read(imports[0].source)
        for place in dict.fromkeys((found.line, found.specifier, found.kind) for found in imports):
            if split_request(place[1])[1] != place[1]:
                raise NoRemedyError
            same = [found for found in imports if (found.line, found.specifier, found.kind) == place]
            for found, it in zip(same, (it for it in written if it[:3] == place), strict=False):
                yield found, Statement(content, it)
