"""Runs a function over many items in child processes.

The standard pools need semaphores, which sandboxes refuse and an interrupted run leaks. Pipes are enough here.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from code_kit.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")
_BATCH = 64


def map_in_processes(
    function: Callable[[Item], Result], items: list[Item], workers: int
) -> Iterator[tuple[int, Result]]:
    """Each item's position and result, as they get done."""
    batches = [(start, items[start : start + _BATCH]) for start in range(0, len(items), _BATCH)]
    awaited: dict[Any, int] = {}
    # The children inherit this, so that only the parent reports Ctrl-C.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        for worker in range(min(workers, len(batches))):
            receiver, sender = multiprocessing.Pipe(duplex=False)
            share = batches[worker::workers]
            multiprocessing.Process(target=_work, args=(function, share, sender), daemon=True).start()
            sender.close()
            awaited[receiver] = len(share)
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
    while awaited:
        for ready in wait(list(awaited)):
            start, results = _receive(ready)
            awaited[ready] -= 1
            if not awaited[ready]:
                del awaited[ready]
            yield from enumerate(results, start)


def _receive(connection: Any) -> Any:
    try:
        message = connection.recv()
    except (EOFError, OSError):
        raise UserError("A parser process died, perhaps for lack of memory. Nothing was judged.") from None
    if isinstance(message, Exception):
        raise message
    return message


def _work(function: Callable[[Item], Result], batches: list[tuple[int, list[Item]]], sender: Connection) -> None:
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    try:
        for start, items in batches:
            sender.send((start, list(map(function, items))))
    except Exception as error:
        with contextlib.suppress(OSError):
            sender.send(error)


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
