"""Shows a snapshot with some files under other paths, so that rules written for those paths can judge it."""

from collections.abc import Mapping

from code_kit.analyzer.extraction.found import Found, Problem
from code_kit.analyzer.resolution.emit import Emit
from code_kit.index.graph.linker import Linker
from code_kit.index.graph.model import GraphOptions
from code_kit.index.graph.tables import Row
from code_kit.index.snapshots.listing import BlobAddress, Listing
from code_kit.index.store.database import GRAPH_TABLES

_COLUMNS = GRAPH_TABLES["imports"][0].split(", ")
_ENDS = [(_COLUMNS.index(end), _COLUMNS.index(f"{end}_layer")) for end in ("source", "target")]


class RenamedListing(Listing):
    def __init__(self, real: Listing, shown_as: Mapping[str, str]) -> None:
        """`shown_as` has paths from the root on both sides."""
        from_top = real.project.from_top
        self.real_listing, self.shown_as = real, shown_as
        self._real_paths = {from_top(shown): from_top(path) for path, shown in shown_as.items()}
        hidden = set(self._real_paths.values())
        blobs = {path: blob for path, blob in real.blobs.items() if path not in hidden}
        blobs |= {shown: real.blobs[path] for shown, path in self._real_paths.items()}
        super().__init__(real.project, blobs, None, real.hash_length)
        self.links, self.commit = real.links - hidden, real.commit

    def address(self, path: str) -> BlobAddress:
        return self.real_listing.address(self._real_paths.get(path, path))


class RenamingLinker(Linker):
    """Specifiers are written for the real paths, so they are resolved there."""

    def __init__(self, listing: RenamedListing, options: GraphOptions) -> None:
        super().__init__(listing, options)
        self._real = Linker(listing.real_listing, options)
        self._shown_as = listing.shown_as
        self._real_paths = {shown: path for path, shown in listing.shown_as.items()}

    def link(self, source: str, found: list[Found], directive: str, rows: list[Row]) -> tuple[str, list[Problem]]:
        own: list[Row] = []
        result = self._real.link(self._real_paths.get(source, source), found, directive, own)
        rows += map(self._renamed, own)
        return result

    def emit_of(self, source: str) -> Emit:
        return self._real.emit_of(self._real_paths.get(source, source))

    def _renamed(self, row: Row) -> Row:
        values = list(row)
        for path, layer in _ENDS:
            if shown := self._shown_as.get(values[path]):
                values[path], values[layer] = shown, self._layer_of(shown) or 0
        return tuple(values)
