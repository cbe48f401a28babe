"""A snapshot as it would be after a move."""

import contextlib
from collections.abc import Mapping

from code_kit.analyzer.languages import WITH_IMPORTS
from code_kit.analyzer.resolution.finder import is_settings
from code_kit.index.project import as_bytes
from code_kit.index.snapshots.listing import Listing


def with_moves(listing: Listing, new_paths: Mapping[str, str]) -> Listing:
    """Paths are from the top. A moved file that has no say in the graph, such as an image, is not read."""
    moved = listing.with_changes(dict.fromkeys(new_paths))
    for old, new in new_paths.items():
        moved.put(new, listing.blobs[old])
        if (link := listing.link(old)) is not None:
            moved.links.add(new)
            moved.contents[new] = as_bytes(link)
        elif new.endswith((*WITH_IMPORTS, ".json")) or is_settings(new):
            with contextlib.suppress(OSError):  # Whoever reads it under its new path reports that.
                moved.contents[new] = listing.read(old)
    return moved
