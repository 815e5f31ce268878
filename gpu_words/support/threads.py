"""Runs independent parts on threads. Kernels release the GIL, so the parts run side by side.

A pool lasts for one call, so there is none for a forked child to inherit.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Protocol, TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

POLL_SECONDS = 0.05

_worker = threading.local()


def available_threads() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_parts(work: Callable[[Part], Result], parts: Sequence[Part], threads: int) -> list[Result]:
    """`work` on each part, in the parts' order. An error or Ctrl-C stops all of them."""
    if threads == 1 or len(parts) <= 1:
        return [work(part) for part in parts]
    cancelled = threading.Event()
    with ThreadPoolExecutor(
        min(threads, len(parts)), initializer=setattr, initargs=(_worker, "cancelled", cancelled)
    ) as pool:
        try:
            futures = [pool.submit(work, part) for part in parts]
            for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                future.result()
            return [future.result() for future in futures]
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)


def wait_for(work: Callable[[], Result]) -> Result:
    """Run what nothing can interrupt, such as compiling. Ctrl-C ends the wait, not the work."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([future], POLL_SECONDS).done:
        stop_if_cancelled()
    return future.result()


class Flag(Protocol):
    def is_set(self) -> bool: ...


@contextmanager
def cancelled_by(flag: Flag) -> Iterator[None]:
    """Have `stop_if_cancelled` watch this flag, on a thread that `map_parts` did not start."""
    _worker.cancelled = flag
    try:
        yield
    finally:
        _worker.cancelled = None


def stop_if_cancelled() -> None:
    """Ends a part whose job has stopped. It runs before each kernel, and kernels are short."""
    cancelled = getattr(_worker, "cancelled", None)
    if cancelled is not None and cancelled.is_set():
        raise CancelledError
