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


class Share:
    """A piece of a job, which may be cut further. Without a task it is reported to no one."""

    def __init__(self, task: Task | None = None, size: float = 1.0) -> None:
        self._task, self._size = task, size

    def split(self, *weights: float) -> list["Share"]:
        whole = sum(weights) or 1
        return [Share(self._task, self._size * weight / whole) for weight in weights]

    def advance(self, fraction: float) -> None:
        if self._task is not None:
            self._task.advance(self._size * fraction)

    def finish(self) -> None:
        self.advance(1)


Watcher = Callable[[Task], AbstractContextManager[object]]
watcher: ContextVar[Watcher] = ContextVar("watcher", default=nullcontext)


@contextmanager
def track(label: str) -> Iterator[Task]:
    task = Task(label)
    with watcher.get()(task):
        yield task
