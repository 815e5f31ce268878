"""Keeps a few batches in flight. Dask places them, and runs a lost worker's parts again."""

import asyncio
import errno
import hashlib
import logging
import pickle
import time
import uuid
from collections.abc import Awaitable, Callable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import suppress
from typing import Any

from gpu_words import __version__
from gpu_words.runner.cluster.local import LocalCluster
from gpu_words.runner.finished import Finished
from gpu_words.runner.job import Job
from gpu_words.runner.ledger import Ledger, Order
from gpu_words.support.errors import BackendError, InputError

CENSUS_SECONDS = 0.25  # Between two counts of the workers.
SILENT_SECONDS = 10.0  # A scheduler that takes longer to answer is lost.
SHORT_SECONDS = 1.0  # After a batch this short, the trip to a worker is worth hiding.

# A task is source text and plain values, so that it loads wherever Dask does: on a scheduler
# without this package, and on a worker that has to say that it lacks this version.
_TASK = """
import distributed
try:
    from gpu_words import __version__ as found
except ImportError:
    found = None
if found == version:
    from gpu_words.runner.cluster.remote import answer
    reply = distributed.get_worker().address, *answer(*request)
else:
    reply = distributed.get_worker().address, "other version", found
"""

_log = logging.getLogger("gpu_words")


class Dispatcher:
    def __init__(
        self, client: Any, job: Job, backend: str, ledger: Ledger, local: LocalCluster | None
    ) -> None:
        self._client, self._backend, self._ledger, self._local = client, backend, ledger, local
        self._address = client.scheduler.address
        self._job = pickle.dumps(job)
        self._job_id = hashlib.sha256(backend.encode() + self._job).hexdigest()
        self._flying: dict[Future[Any], tuple[Any, Order]] = {}  # Dask's future, by its reply.
        self._workers: dict[str, int] | None = None  # Their threads, by address.
        self._batches_a_thread = 1

    def run(self) -> None:
        next_census = 0.0
        try:
            while not self._ledger.is_complete:
                if time.monotonic() >= next_census:
                    self._count_workers()
                    next_census = time.monotonic() + CENSUS_SECONDS
                window = self._batches_a_thread * sum((self._workers or {}).values())
                while len(self._flying) < window and (order := self._ledger.take()):
                    self._submit(order)
                if not self._flying:
                    time.sleep(CENSUS_SECONDS)
                for reply in wait(self._flying, CENSUS_SECONDS, FIRST_COMPLETED).done:
                    task, order = self._flying.pop(reply)
                    task.release()
                    self._receive(reply.result(), order)
        finally:
            if tasks := [task for task, _ in self._flying.values()]:
                with suppress(RuntimeError):  # The client's loop has ended.
                    self._start(lambda: self._client.cancel(tasks, asynchronous=True))

    def _count_workers(self) -> None:
        if self._local:
            self._local.replace_dead_workers()
        self._check_client()
        census = self._start(lambda: self._client.nthreads(asynchronous=True))
        for _ in range(int(SILENT_SECONDS / CENSUS_SECONDS)):
            if wait([census], CENSUS_SECONDS).done:
                break
            self._check_client()
        if not census.done() or not isinstance(workers := census.result(), dict):
            raise self._lost()
        for address in sorted(set(self._workers or ()) - set(workers)):
            _log.info("worker %s has left; what it was computing will run again", address)
        if not workers and self._workers != {} and not self._local:
            _log.info("waiting for workers; start one with: dask worker %s", self._address)
        self._workers = workers

    def _submit(self, order: Order, *, with_job: bool = False) -> None:
        """The job goes along only when a worker has asked for it.

        Dask then picks that worker, as it is idle. Naming it would strand the part if it died.
        """
        self._check_client()
        request = self._job_id, self._job if with_job else None, self._backend, *order
        task = self._client.submit(
            eval,
            "exec(source, globals()) or reply",
            {"source": _TASK, "version": __version__, "request": request},
            key=f"gpuwords-{uuid.uuid4().hex}",
        )
        reply = self._start(lambda: self._client.gather(task, asynchronous=True))
        self._flying[reply] = task, order

    def _receive(self, reply: Any, order: Order) -> None:
        if isinstance(reply, BaseException):
            raise self._explained(reply, order[0][0])
        worker, kind, value = reply
        if kind == "finished":
            batch = [Finished.unpack(*packed) for packed in value]
            self._ledger.record(batch)
            # A batch that waits its turn has an older bound, which long ones cannot afford.
            self._batches_a_thread = 1 + (sum(part.seconds for part in batch) < SHORT_SECONDS)
        elif kind == "no job":
            self._submit(order, with_job=True)
        elif kind == "stopped":
            self._submit(order)
        elif kind == "no backend":
            raise BackendError(f"on worker {worker}, {value}")
        else:
            has = f"has gpuwords {value}" if value else "does not have gpuwords"
            raise InputError(
                f"worker {worker} {has}, and this is {__version__}. Install the same version "
                "there, or stop that worker."
            )

    def _explained(self, error: BaseException, part: int) -> BaseException:
        self._check_client()
        if isinstance(error, CancelledError | asyncio.CancelledError):
            return self._lost()
        if type(error).__name__ == "KilledWorker":
            return ChildProcessError(
                errno.ECHILD,
                f"every worker that ran part {part} died. Check their logs and their memory.",
            )
        return error

    def _start(self, call: Callable[[], Awaitable[Any]]) -> Future[Any]:
        """Calls on the client's loop, so that no wait is endless. An error is the result."""

        async def result() -> Any:
            try:
                return await call()
            except (Exception, asyncio.CancelledError) as error:
                return error

        coroutine = result()
        try:
            return asyncio.run_coroutine_threadsafe(coroutine, self._client.loop.asyncio_loop)
        except RuntimeError:
            coroutine.close()
            raise

    def _check_client(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> ConnectionError:
        return ConnectionError(
            errno.ECONNRESET,
            f"lost the Dask scheduler at {self._address}. Check that it runs, and run this again.",
        )
