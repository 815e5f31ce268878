"""How long jobs tell a watcher how far they are. Without a watcher they tell no one."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar


class Task:
    """A job under way. Any thread may advance it, and the watcher reads it when it likes."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.done = 0.0
        self._lock = threading.Lock()

    def advance(self, share: float) -> None:
        """Record that this share of the whole job, which is 1, is finished."""
        with self._lock:
            self.done += share


Watcher = Callable[[Task], AbstractContextManager[object]]
watcher: ContextVar[Watcher] = ContextVar("watcher", default=nullcontext)


@contextmanager
def track(label: str) -> Iterator[Task]:
    task = Task(label)
    with watcher.get()(task):
        yield task
