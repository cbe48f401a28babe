"""Turns the imports found in a file into rows of the graph, by resolving each."""

from code_kit.analyzer.extraction.extract import Found
from code_kit.analyzer.languages import DECLARATIONS
from code_kit.analyzer.resolution.resolver import Importer, Resolver, depends_on_folder
from code_kit.index.graph.model import GraphOptions
from code_kit.index.graph.tables import Row
from code_kit.index.snapshots.base import Snapshot

_RUNTIME_KINDS = frozenset({"import", "export", "require", "dynamic"})
_Memo = dict[tuple[str, str, bool], tuple[Row, set[str]]]


class Linker:
    def __init__(self, snapshot: Snapshot, options: GraphOptions) -> None:
        self._project = snapshot.project
        self._layer_of = options.layer_of
        from_top = self._project.from_top
        aliases = {
            folder and from_top(folder): {prefix: from_top(path) for prefix, path in table.items()}
            for folder, table in options.aliases.items()
        }
        self.resolver = Resolver(snapshot, aliases.pop("", {}), aliases)
        self._bare: dict[Importer, _Memo] = {}
        self._local: dict[Importer, tuple[_Memo, _Memo]] = {}

    def link(self, source: str, found: list[Found], rows: list[Row]) -> str:
        """Appends the rows of a file to `rows`, and gives the keys that resolution probed, between slashes."""
        if not found:
            return ""
        importer = self.resolver.importer(self._project.prefix + source)
        if importer not in self._local:
            if len(self._local) > 64:  # Files come in order, so a folder seldom comes back.
                self._local.clear()
            self._local[importer] = ({}, self._bare.setdefault(importer.widened(), {}))
        local, bare = self._local[importer]
        layer = self._layer_of(source) or 0
        is_declaration = source.endswith(DECLARATIONS)
        probed: set[str] = set()
        for position, (line, specifier, kind, type_only, names, passes_on) in enumerate(found):
            key = specifier, kind, type_only or is_declaration
            known = bare.get(key) or local.get(key)
            if not known:
                known = (local if depends_on_folder(specifier, kind) else bare)[key] = self._resolve(importer, *key)
            target, keys = known
            probed |= keys
            if target:
                runtime = not (type_only or is_declaration) and kind in _RUNTIME_KINDS
                rows.append(
                    (source, position, line, specifier, kind, +type_only, names, +passes_on, +runtime, layer, *target)
                )
        return f"/{'/'.join(probed)}/"

    def _resolve(self, importer: Importer, specifier: str, kind: str, type_only: bool) -> tuple[Row, set[str]]:
        probed: set[str] = set()
        self.resolver.finder.probed = probed
        state, path, package, reason, _ = self.resolver.resolve(importer, specifier, kind, type_only)
        if state == "folder":
            return (), probed
        target = path and self._project.from_root(path)
        return (state, target or 0, package or 0, reason or 0, (target and self._layer_of(target)) or 0), probed
