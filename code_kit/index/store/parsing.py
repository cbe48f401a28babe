"""Parses files, on all cores when there are many."""

import marshal
import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from code_kit.analyzer.extraction.found import Extraction, failed
from code_kit.index.snapshots.listing import BlobAddress
lazy from code_kit.analyzer.extraction.extract import extract
lazy from code_kit.analyzer.extraction.uses import used_only_as_types
lazy from code_kit.index.store.pool import map_in_processes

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
    _parser(jobs[0][2])  # Forked workers then need not import it each.
    return map_in_processes(parse_one, jobs, min(cores, _MAX_WORKERS, 2 * len(jobs) // enough))


def parse_one(job: Job) -> Parsed:
    address, dialect, part = job
    try:
        content, blob = address.read()
        found = _parser(part)(content, dialect)
        return Parsed(blob, marshal.dumps(found if part == TYPE_USES else _plain(found)))
    except OSError as error:
        return Parsed(None, marshal.dumps(_plain(failed(error)) if part == IMPORTS else []))


def _parser(part: str) -> Callable[[bytes, str], Any]:
    return used_only_as_types if part == TYPE_USES else extract


def _plain(extraction: Extraction) -> Any:
    return extraction.imports, list(map(tuple, extraction.problems)), extraction.directive
