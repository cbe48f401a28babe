"""Suggests the path that a mistyped one was meant to be."""

import heapq

from code_kit.paths import basename, upwards
from code_kit.wording import suggestion

_SHORTLIST = 50


def nearest_path(path: str, files: list[str]) -> str:
    """` Did you mean "x"?` for the nearest file or folder, or nothing."""
    known = sorted({place for file in files for place in upwards(file) if place})
    if ends_alike := [place for place in known if place.endswith("/" + path)]:
        return f' Did you mean "{min(ends_alike, key=len)}"?'
    segments = set(path.split("/"))
    name = basename(path)

    def likeness(place: str) -> tuple[int, int]:
        shared = len(segments.intersection(place.split("/"))) + basename(place).startswith(name[:3])
        return shared, -abs(len(place) - len(path))

    # Comparing letter by letter is too slow for every path of a large repository.
    return suggestion(path, heapq.nlargest(_SHORTLIST, known, key=likeness))
