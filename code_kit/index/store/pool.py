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
from typing import Any, TypeVar

from code_kit.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")
_MAX_BATCH = 64


def map_in_processes(
    function: Callable[[Item], Result], items: list[Item], workers: int
) -> Iterator[tuple[int, Result]]:
    """Each item's position and result, as they get done."""
    size = min(_MAX_BATCH, len(items) // (8 * workers) + 1)  # Many batches each make the shares even.
    batches = [(start, items[start : start + size]) for start in range(0, len(items), size)]
    context: Any = multiprocessing.get_context(_start_method())
    processes = {}
    awaited: dict[Any, int] = {}
    try:
        with _as_children_inherit():
            for worker in range(min(workers, len(batches))):
                receiver, sender = context.Pipe(duplex=False)
                share = batches[worker::workers]
                process = context.Process(target=_work, args=(function, share, sender), daemon=True)
                process.start()
                sender.close()
                processes[receiver], awaited[receiver] = process, len(share)
        while awaited:
            for ready in wait(list(awaited)):
                start, results = _receive(ready)
                awaited[ready] -= 1
                if not awaited[ready]:
                    del awaited[ready]
                yield from enumerate(results, start)
    finally:
        for receiver, process in processes.items():
            process.kill()
            process.join()
            receiver.close()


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
