"""Parses files, on all cores when there are many."""

import marshal
import os
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.analyzer.extract import extract
from code_kit.errors import UserError
from code_kit.index.snapshots.listing import Origin

# Starting processes costs as much as parsing this many files.
_POOL_FROM_FILES = 400
_MAX_WORKERS = 16
_BATCH = 100

Job = tuple[Origin, str]
"""A file and its dialect."""


class Parsed(NamedTuple):
    blob: str | None
    """The hash of what was really parsed; None if it could not be, in which case the result must not be kept."""
    data: bytes
    """The marshalled imports and problems."""


def parse_all(jobs: list[Job]) -> Iterator[Parsed]:
    """The results in the order of the jobs."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(jobs) < _POOL_FROM_FILES or cores == 1:
        return map(parse_one, jobs)
    return _in_pool(jobs, min(cores, _MAX_WORKERS, len(jobs) // _BATCH))


def parse_one(job: Job) -> Parsed:
    origin, dialect = job
    try:
        content, blob = origin.read()
        imports, problems = extract(content, dialect)
        return Parsed(blob, marshal.dumps((imports, list(map(tuple, problems)))))
    except OSError as error:
        return Parsed(None, marshal.dumps(([], [(0, "unreadable", error.strerror or str(error))])))


def _in_pool(jobs: list[Job], workers: int) -> Iterator[Parsed]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    try:
        yield from pool.map(parse_one, jobs, chunksize=_BATCH)
    except BrokenProcessPool:
        raise UserError(
            "A parser process died, perhaps for lack of memory. Nothing was judged; run it again."
        ) from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker() -> None:
    import multiprocessing
    import signal
    import threading

    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports Ctrl-C.
    threading.Thread(target=leave_with_parent, daemon=True).start()
