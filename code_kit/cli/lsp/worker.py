"""The one thread that judges, so that messages are read meanwhile and a burst of edits is judged once."""

import contextlib
import gc
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any

_SECONDS_AFTER_FAILURE = 10
_OBJECTS_WORTH_COLLECTING = 2_000  # A closed graph is freed only so, and holds megabytes.


class Worker:
    def __init__(self, work: Callable[[Callable[[], bool]], float | None], report: Callable[[Exception], None]) -> None:
        """`work` runs whenever no task is waiting, and can ask whether one is by now. It gives the seconds to rest."""
        self._work = lambda: work(lambda: not self._tasks.empty())
        self._report = report
        self._tasks: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()
        threading.Thread(target=self._run, daemon=True).start()

    def submit[T](self, task: Callable[[], T]) -> Future[T | None]:
        """A task that fails is reported, and gives None."""
        future: Future[T | None] = Future()
        self._tasks.put((future, task))
        return future

    def _run(self) -> None:
        wait: float | None = None
        while True:
            with contextlib.suppress(Empty):
                future, task = self._tasks.get(timeout=wait)
                if future.set_running_or_notify_cancel():
                    future.set_result(self._attempt(task, None))
                wait = 0
                continue
            wait = self._attempt(self._work, _SECONDS_AFTER_FAILURE)
            if wait != 0 and gc.get_count()[0] > _OBJECTS_WORTH_COLLECTING:
                gc.collect()

    def _attempt[T, U](self, task: Callable[[], T], otherwise: U) -> T | U:
        try:
            return task()
        except Exception as error:
            self._report(error)
            return otherwise
