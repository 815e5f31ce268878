"""What is known of a cluster's workers: which can take work, and which share their GPUs."""

import errno
import itertools
import logging
import time

from gpu_words.runner.cluster.versions import Versions

PAUSED_SECONDS = 20.0  # Dask can only spill its own data, so a worker seldom resumes by itself.

_MORE_MEMORY = "with a higher --memory-limit, or as fewer workers with more --nthreads"
_log = logging.getLogger("gpu_words")


class Roster:
    def __init__(self, scheduler: str | None, versions: Versions) -> None:
        """`scheduler` is where the user may send workers, if they are theirs to start."""
        self._scheduler, self._versions = scheduler, versions
        self.workers: set[str] = set()
        self.paused: set[str] = set()
        self.threads = 0  # Of those that take work.
        self._is_waiting, self._last_active = False, time.monotonic()
        self._seats: dict[str, tuple[str, int]] = {}

    def update(self, threads: dict[str, int], paused: set[str]) -> None:
        for worker in sorted(self.workers - set(threads)):
            remark = self._versions.remark(f"worker {worker}")
            _log.info("worker %s has left%s; what it was computing will run again", worker, remark)
            self._seats.pop(worker, None)
        for worker in sorted(paused - self.paused):
            _log.info("worker %s is paused at its memory limit, and takes no more parts", worker)
        if not threads and not self._is_waiting and self._scheduler:
            _log.info(
                "waiting for workers; start one, with %s, by: dask worker %s",
                self._versions.ours,
                self._scheduler,
            )
        self.workers, self.paused, self._is_waiting = set(threads), paused, not threads
        self.threads = sum(count for worker, count in threads.items() if worker not in paused)
        if self.threads or not paused:
            self._last_active = time.monotonic()
        elif time.monotonic() - self._last_active >= PAUSED_SECONDS:
            raise OSError(
                errno.ENOMEM,
                f"every worker is paused at its memory limit. Start them again {_MORE_MEMORY}.",
            )

    def seat(self, worker: str, gpus: str) -> dict[str, int]:
        """Number this worker among those that see the same `gpus`. Returns every such number."""
        if worker not in self._seats:
            taken = set(self._seats.values())
            seats = ((gpus, number) for number in itertools.count())
            self._seats[worker] = next(seat for seat in seats if seat not in taken)
        return {worker: number for worker, (_, number) in self._seats.items()}
