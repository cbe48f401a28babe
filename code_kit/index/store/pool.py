"""Runs a function over many items in child processes.

The standard pools need semaphores, which sandboxes refuse and an interrupted run leaks. Pipes are enough here.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any

from code_kit.errors import UserError

_MAX_BATCH = 64
_BATCHES_AHEAD = 4


def map_in_processes[Item, Result](
    function: Callable[[Item], Result], items: list[Item], workers: int
) -> Iterator[tuple[int, Result]]:
    """Each item's position and result, as they get done."""
    size = min(_MAX_BATCH, len(items) // (8 * workers) + 1)  # Many batches each make the shares even.
    batches = ((start, items[start : start + size]) for start in range(0, len(items), size))
    context: Any = multiprocessing.get_context(_start_method())
    processes = {}
    try:
        with _as_children_inherit():
            for _ in range(workers):
                connection, other_end = context.Pipe()
                processes[connection] = context.Process(target=_work, args=(function, other_end), daemon=True)
                processes[connection].start()
                other_end.close()
        # A worker gets a new batch for each that it has done, as one file can take as long as a thousand others.
        for connection, batch in zip([*processes] * _BATCHES_AHEAD, batches, strict=False):
            _send(batch, connection)
        left = len(items)
        while left:
            for ready in wait(list(processes)):
                start, results = _receive(ready)
                left -= len(results)
                if following := next(batches, None):
                    _send(following, ready)
                yield from enumerate(results, start)
    finally:
        for connection, process in processes.items():
            if process.pid:
                process.kill()
                process.join()
            connection.close()


def _start_method() -> str:
    """A fork is quickest, but a child of a program with threads may inherit a lock that is held."""
    chosen = multiprocessing.get_start_method(allow_none=True) or ("fork" if sys.platform == "linux" else "spawn")
    return "fork" if chosen == "fork" and threading.active_count() == 1 else "spawn"


@contextlib.contextmanager
def _as_children_inherit() -> Iterator[None]:
    """Only the parent reports Ctrl-C. A spawned Python must not import from the current folder, which is the user's."""
    with contextlib.ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        if not os.environ.get("PYTHONSAFEPATH"):
            os.environ["PYTHONSAFEPATH"] = "1"
            undo.callback(os.environ.pop, "PYTHONSAFEPATH", None)
        yield


def _send(batch: object, connection: Any) -> None:
    with contextlib.suppress(OSError):  # Receiving then tells that the worker has died.
        connection.send(batch)


def _receive(connection: Any) -> Any:
    try:
        message = connection.recv()
    except EOFError, OSError:
        raise UserError("A parser process died, perhaps for lack of memory. Nothing was judged.") from None
    if isinstance(message, Exception):
        raise message
    return message


def _work[Item, Result](function: Callable[[Item], Result], connection: Connection) -> None:
    batches: SimpleQueue[tuple[int, list[Item]]] = SimpleQueue()
    threading.Thread(target=_listen, args=(connection, batches), daemon=True).start()
    try:
        while True:
            start, items = batches.get()
            connection.send((start, list(map(function, items))))
    except Exception as error:
        with contextlib.suppress(OSError):
            connection.send(error)


def _listen(connection: Connection, batches: SimpleQueue[Any]) -> None:
    """Takes each batch at once, so that neither side can wait for the other. The worker leaves with its parent."""
    parent = multiprocessing.parent_process()
    assert parent
    try:
        while parent.sentinel not in wait([connection, parent.sentinel]):
            batches.put(connection.recv())
    finally:
        os._exit(1)
