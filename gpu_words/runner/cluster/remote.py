"""What runs on a Dask worker."""

import os
import pickle
import socket
import threading
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

from gpu_words.backends import MAX_THREADS, choose_backend, wanted_backend
from gpu_words.backends.cuda.probe import use_gpu
from gpu_words.runner.finished import run_parts
from gpu_words.runner.job import Entry, Worker
from gpu_words.support import threads
from gpu_words.support.errors import BackendError
from gpu_words.support.extras import import_extra
from gpu_words.support.progress import Share


@dataclass(frozen=True)
class _Opened:
    worker: Worker
    seat: int  # Among the workers that see the same GPUs.
    turns: threading.Lock  # One batch at a time has all the threads, or the GPU.


_newest: dict[str, _Opened] = {}  # One job at most, by its id.
_opening = threading.Lock()


def answer(
    job_id: str,
    job: tuple[bytes, dict[str, int]] | None,
    backend: str,
    parts: list[int],
    bound: Entry | None,
) -> tuple[str, Any]:
    """Run a batch. The reply is a kind, which `Dispatcher` knows, and a plain value.

    `job` is pickled, and comes with the seats of the workers that have asked for it.
    """
    dask_worker = import_extra("distributed", "cluster", "a worker").get_worker()
    try:
        with threads.cancelled_by(_Abandoned(dask_worker)):
            opened = _open(job_id, job, backend, dask_worker)
            if opened is None:
                return "no job", f"{socket.gethostname()} {os.environ.get('CUDA_VISIBLE_DEVICES')}"
            with opened.turns:
                threads.stop_if_cancelled()
                _take_seat(backend, opened.seat)  # Each of Dask's threads starts on GPU 0.
                return "finished", [
                    f.pack() for f in run_parts(opened.worker, parts, bound, Share())
                ]
    except CancelledError:
        return "stopped", None
    except BackendError as error:
        return "no backend", str(error)


def _open(
    job_id: str, job: tuple[bytes, dict[str, int]] | None, backend_name: str, dask_worker: Any
) -> _Opened | None:
    with _opening:
        if job_id not in _newest and job is not None and dask_worker.address in job[1]:
            pickled, seat = job[0], job[1][dask_worker.address]
            _newest.clear()  # First, so that two matrices need not fit at once.
            _take_seat(backend_name, seat)
            backend = choose_backend(backend_name, min(dask_worker.state.nthreads, MAX_THREADS))
            _newest[job_id] = _Opened(pickle.loads(pickled).open(backend), seat, threading.Lock())
        return _newest.get(job_id)


def _take_seat(backend: str, seat: int) -> None:
    if wanted_backend(backend) != "cpu":
        use_gpu(seat)


class _Abandoned:
    """Like an event, set once no one waits for this thread's task. Dask only marks such a task."""

    def __init__(self, dask_worker: Any) -> None:
        self._worker = dask_worker
        self._task = dask_worker.state.tasks.get(dask_worker.get_current_task())

    def is_set(self) -> bool:
        return (
            self._task is None
            or self._task.state == "cancelled"
            or self._worker.status.name in ("closing", "closed", "failed")
        )
