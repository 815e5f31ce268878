"""Runs a job's parts."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any

from gpu_words.backends import choose_backend
from gpu_words.files import StrPath
from gpu_words.jobs.job import Entry, Job, Leaders, Outcome, Worker
from gpu_words.progress import track
from gpu_words.threads import map_parts


class Run:
    """One run of a job. After Ctrl-C, `leaders` holds what the finished parts found."""

    def __init__(
        self,
        job: Job,
        backend: str,
        threads: int | None,
        checkpoint: StrPath | None = None,
        cluster: Any = None,
    ) -> None:
        self._job, self._backend = job, choose_backend(backend, threads)
        self.leaders = Leaders(job.keep)

    @cached_property
    def worker(self) -> Worker:
        """This process's own worker."""
        return self._job.open(self._backend)

    def finish(self, label: str, describe_best: Callable[[Entry], str] | None = None) -> Outcome:
        lock, parts = threading.Lock(), self._job.parts()
        with track(label) as task:
            worker = self.worker

            def run(part: int) -> None:
                outcome = worker.run(part, self.leaders.bound)
                with lock:
                    self.leaders.add(outcome)
                    if describe_best and len(outcome.entries):
                        cost, best = self.leaders.outcome().entries[0].tolist()
                        task.label = f"{label}, best so far {describe_best((cost, best))}"
                task.advance(1 / len(parts))

            map_parts(run, parts, self._backend.threads)
        return self.leaders.outcome()
