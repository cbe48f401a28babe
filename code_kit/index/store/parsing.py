"""Parses files, on all cores when there are many."""

import marshal
import os
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.analyzer.extraction.extract import extract, failed
from code_kit.index.snapshots.listing import BlobAddress

# Starting processes costs as much as parsing this many files.
_POOL_FROM_FILES = 400
_MAX_WORKERS = 16

Job = tuple[BlobAddress, str]
"""A file and its dialect."""


class Parsed(NamedTuple):
    blob: str | None
    """The hash of what was really parsed; None if it could not be, in which case the result must not be kept."""
    data: bytes
    """The marshalled imports and problems."""


def parse_all(jobs: list[Job]) -> Iterator[tuple[int, Parsed]]:
    """Each job's position and result, as they get done."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(jobs) < _POOL_FROM_FILES or cores == 1:
        return enumerate(map(parse_one, jobs))
    from code_kit.index.store.pool import map_in_processes

    return map_in_processes(parse_one, jobs, min(cores, _MAX_WORKERS, 2 * len(jobs) // _POOL_FROM_FILES))


def parse_one(job: Job) -> Parsed:
    address, dialect = job
    blob: str | None
    try:
        content, blob = address.read()
        imports, problems = extract(content, dialect)
    except OSError as error:
        blob, (imports, problems) = None, failed(error)
    return Parsed(blob, marshal.dumps((imports, list(map(tuple, problems)))))
