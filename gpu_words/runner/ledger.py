"""Hands out a job's parts and takes in their outcomes, wherever they are computed."""

import threading
from collections.abc import Callable, Sequence

from gpu_words.runner.checkpoint import Checkpoint
from gpu_words.runner.finished import Finished
from gpu_words.runner.job import Entry, Leaders

Order = tuple[int, Entry | None]  # A part, and the bound to run it with.


class Ledger:
    """Any thread may take and record.

    With a checkpoint, only what is read back from it is merged. So every bound rests on stored
    entries, also when another run on the same file was the first to finish a part.
    """

    def __init__(
        self,
        parts: Sequence[int],
        leaders: Leaders,
        checkpoint: Checkpoint | None,
        on_merged: Callable[[Finished], None],
    ) -> None:
        self._leaders, self._checkpoint, self._on_merged = leaders, checkpoint, on_merged
        self._untaken, self._total, self._lock = iter(parts), len(parts), threading.Lock()
        self.done: set[int] = set()
        for finished in checkpoint.news() if checkpoint else ():
            self._merge(finished)

    @property
    def is_complete(self) -> bool:
        return len(self.done) == self._total

    def progress(self) -> str:
        return f"{len(self.done):,} of {self._total:,} parts"

    def take(self) -> Order | None:
        """The next part that is not done, with the best bound so far."""
        with self._lock:
            part = next((part for part in self._untaken if part not in self.done), None)
            return None if part is None else (part, self._leaders.bound)

    def record(self, finished: Finished) -> None:
        with self._lock:
            if self._checkpoint:
                self._checkpoint.add(finished)
            for news in self._checkpoint.news() if self._checkpoint else [finished]:
                self._merge(news)

    def _merge(self, finished: Finished) -> None:
        if finished.part not in self.done:
            self.done.add(finished.part)
            self._leaders.add(finished.outcome)
            self._on_merged(finished)
