"""Turns the imports found in a file into rows of the graph, by resolving each."""

from code_kit.analyzer.extraction.found import FilePattern, Found, Problem
from code_kit.analyzer.languages import DECLARATIONS
from code_kit.analyzer.loads import EAGER, IF_KEPT, IF_USED, NEVER
from code_kit.analyzer.resolution.emit import Emit
from code_kit.analyzer.resolution.resolver import Importer, Resolver, Target, depends_on_folder
from code_kit.analyzer.resolution.targets import UnknownFilesError
from code_kit.index.graph.model import PATH_SEPARATOR, GraphOptions
from code_kit.index.graph.tables import Row
from code_kit.index.snapshots.base import Snapshot
lazy from code_kit.analyzer.resolution.file_patterns import FilePatterns

_Targets = list[tuple[Row, bool]]
"""The columns of each file that an import may stand for, and whether that is a declaration in its `also`."""
_Memo = dict[tuple[str, str, bool], tuple[_Targets, set[str]]]
_WITHOUT_TSCONFIG = Emit()


class Linker:
    def __init__(self, snapshot: Snapshot, options: GraphOptions) -> None:
        self._snapshot = snapshot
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

    def link(self, source: str, found: list[Found], directive: str, rows: list[Row]) -> tuple[str, list[Problem]]:
        """Appends the rows of a file to `rows`.

        Gives the keys that resolution probed, between slashes, and the patterns whose files are not known.
        """
        if not found:
            return "", []
        importer = self.resolver.importer(self._project.prefix + source)
        if importer not in self._local:
            if len(self._local) > 64:  # Files come in order, so a folder seldom comes back.
                self._local.clear()
            self._local[importer] = ({}, self._bare.setdefault(importer.widened(), {}))
        local, bare = self._local[importer]
        layer = self._layer_of(source) or 0
        is_declaration = source.endswith(DECLARATIONS)
        emit = importer.tsconfig.emit if importer.tsconfig else _WITHOUT_TSCONFIG
        keeps_unused = emit.keeps_unused
        probed: set[str] = set()
        problems: list[Problem] = []
        first = len(rows)
        for line, specifier, kind, type_only, names, passes_on, loads, pattern in found:
            if pattern:
                self.resolver.finder.probed = probed
                try:
                    for written, target in self._matches(source, specifier, pattern):
                        start = source, len(rows) - first, layer
                        rows.append((*start, *target, line, written, kind, 0, "*", 0, loads, directive))
                except UnknownFilesError as error:
                    problems.append(Problem(line, "computed", str(error)))
                continue
            if loads == IF_KEPT:
                type_only, loads = (False, EAGER) if emit.keeps_inline_types else (type_only, NEVER)
            elif keeps_unused and loads == IF_USED:
                loads = EAGER
            key = specifier, kind, type_only or is_declaration
            known = bare.get(key) or local.get(key)
            if not known:
                known = (local if depends_on_folder(specifier, kind) else bare)[key] = self._resolve(importer, *key)
            targets, keys = known
            probed |= keys
            for target, never_loads in targets:
                start = source, len(rows) - first, layer
                end = line, specifier, kind, +type_only, names, +passes_on, NEVER if never_loads else loads, directive
                rows.append(start + target + end)
        return f"/{'/'.join(probed)}/", problems

    def emit_of(self, source: str) -> Emit:
        tsconfig = self.resolver.importer(self._project.prefix + source).tsconfig
        return tsconfig.emit if tsconfig else _WITHOUT_TSCONFIG

    def _resolve(self, importer: Importer, specifier: str, kind: str, type_only: bool) -> tuple[_Targets, set[str]]:
        probed: set[str] = set()
        self.resolver.finder.probed = probed
        target = self.resolver.resolve(importer, specifier, kind, type_only)
        if target.state == "folder":
            return [], probed
        targets = [(self._columns(target, 0), False)]
        for path in target.also:
            others = tuple(other for other in (target.path, *target.also) if other and other != path)
            columns = self._columns(Target("file", path, target.package, also=others), 1)
            targets.append((columns, path.endswith(DECLARATIONS)))
        return targets, probed

    def _matches(self, source: str, specifier: str, pattern: FilePattern) -> list[tuple[str, Row]]:
        """The specifier and the columns of each file that a pattern stands for. Raises UnknownFilesError."""
        listed = self._project.prefix + source
        patterns = FilePatterns(self.resolver, self.resolver.importer(listed), self._snapshot.listed().below)
        matches = patterns.matches(specifier, pattern).items()
        return [(written, self._columns(Target("file", path), 0)) for path, written in matches if path != listed]

    def _columns(self, target: Target, is_also: int) -> Row:
        state, path, package, reason, also = target
        path = path and self._project.from_root(path)
        others = PATH_SEPARATOR.join(map(self._project.from_root, also)) if also else ""
        return (path and self._layer_of(path)) or 0, state, reason or 0, path or 0, package or 0, others, is_also
