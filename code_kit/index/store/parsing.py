"""Parses files, on all cores when there are many."""

import marshal
import os
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from code_kit.analyzer.extraction.found import Extraction, failed
from code_kit.index.snapshots.listing import BlobAddress

_MAX_WORKERS = 16

# What a file can be parsed for. Each is the ending of its key in the cache.
IMPORTS, TYPE_USES = "", ".types"
# Starting processes costs as much as parsing this many files.
_POOL_FROM_FILES = {IMPORTS: 400, TYPE_USES: 80}

Job = tuple[BlobAddress, str, str]
"""A file, its dialect, and what it is parsed for."""


class Parsed(NamedTuple):
    blob: str | None
    """The hash of what was really parsed; None if it could not be, in which case the result must not be kept."""
    data: bytes
    """The marshalled result."""


def parse_all(jobs: list[Job]) -> Iterator[tuple[int, Parsed]]:
    """Each job's position and result, as they get done."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not jobs or len(jobs) < (enough := _POOL_FROM_FILES[jobs[0][2]]) or cores == 1:
        return enumerate(map(parse_one, jobs))
    from code_kit.index.store.pool import map_in_processes

    _parser(jobs[0][2])  # Forked workers then need not import it each.
    return map_in_processes(parse_one, jobs, min(cores, _MAX_WORKERS, 2 * len(jobs) // enough))


def parse_one(job: Job) -> Parsed:
    address, dialect, part = job
    try:
        content, blob = address.read()
        return Parsed(blob, marshal.dumps(_parser(part)(content, dialect)))
    except OSError as error:
        return Parsed(None, marshal.dumps(_plain(failed(error)) if part == IMPORTS else []))


@cache
def _parser(part: str) -> Callable[[bytes, str], Any]:
    """Imported late, since with the index most runs parse nothing."""
    if part == TYPE_USES:
        from code_kit.analyzer.extraction.uses import used_only_as_types

        return used_only_as_types
    from code_kit.analyzer.extraction.extract import extract

    return lambda content, dialect: _plain(extract(content, dialect))


def _plain(extraction: Extraction) -> Any:
    return extraction.imports, list(map(tuple, extraction.problems)), extraction.directive
