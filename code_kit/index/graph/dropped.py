"""Finds the import statements that the compiler drops. That takes a whole parse, so it is done only where asked."""

from collections.abc import Iterable
from functools import cached_property

from code_kit.index.graph.loader import Loader

_KEY = "dropped"
_STORE_FROM_FILES = 20
_ByFile = dict[str, set[tuple[int, str]]]


class DroppedImports:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._found = 0

    @cached_property
    def _by_file(self) -> _ByFile:
        def unchanged(stored: _ByFile, changed: set[str]) -> _ByFile:
            return {path: dropped for path, dropped in stored.items() if path not in changed}

        return self._loader.summaries.get(_KEY, dict, unchanged)

    def find(self, paths: Iterable[str]) -> None:
        """Many files in one go are quicker than one by one."""
        linker = self._loader.linker
        unknown = sorted(set(paths).difference(self._by_file))
        self._found += len(unknown)
        if self._found >= _STORE_FROM_FILES:
            self._loader.summaries.made[_KEY] = self._by_file
        for path, type_uses in self._loader.type_uses(unknown) if unknown else ():
            emit = linker.emit_of(path)
            self._by_file[path] = {
                (line, specifier)
                for line, specifier, is_in_metadata, jsx_names in type_uses
                if not (is_in_metadata and emit.has_metadata) and set(jsx_names).isdisjoint(emit.jsx_factories)
            }

    def is_dropped(self, source: str, line: int, specifier: str) -> bool:
        if source not in self._by_file:
            self.find([source])
        return self.was_found(source, line, specifier)

    def was_found(self, source: str, line: int, specifier: str) -> bool:
        """For SQL, which may try this on rows that its other conditions rule out."""
        return (line, specifier) in self._by_file.get(source, ())
