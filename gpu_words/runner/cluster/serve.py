"""One process of a local cluster. It listens on the loopback address, and serves no HTTP."""

import asyncio
import os
import shutil
import sys
import threading
from typing import Any

from gpu_words.support.extras import import_extra

_LOOPBACK = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
_SETTINGS = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.scheduler.worker-ttl": None,  # A machine that wakes from sleep has lost no one.
    "distributed.scheduler.idle-timeout": None,
}


def serve(role: str, folder: str) -> None:
    """The scheduler prints its address, and a worker reads that from its input."""
    config = import_extra("dask.config", "cluster", "--cluster")
    config.refresh(paths=[], env={})  # The user's settings are for clusters of their own.
    distributed = import_extra("distributed", "cluster", "--cluster")
    config.set({**_SETTINGS, "temporary-directory": folder})
    address = sys.stdin.readline().strip() if role == "worker" else None
    if address == "":
        _end_with_parent(folder)
    threading.Thread(target=_end_with_parent, args=(folder,), daemon=True).start()
    asyncio.run(_serve(distributed, address))
    os._exit(0)


async def _serve(distributed: Any, address: str | None) -> None:
    if address:
        node = await distributed.Worker(address, nthreads=1, memory_limit=0, **_LOOPBACK)
    else:
        node = await distributed.Scheduler(**_LOOPBACK)
    node.http_server.stop()  # Dask opens this port even with no dashboard.
    if not address:
        print(node.address, flush=True)
    await node.finished()


def _end_with_parent(folder: str) -> None:
    """The parent holds the other end of our input, so that closes however the parent ends."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)
