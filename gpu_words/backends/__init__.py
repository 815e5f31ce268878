"""Chooses a backend. Nothing is probed or compiled until a job asks."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from gpu_words.support.errors import BackendError, check_choice, check_integer
from gpu_words.support.threads import available_threads

if TYPE_CHECKING:
    from gpu_words.backends.protocol import Backend, HostBackend

BACKEND_NAMES = ("auto", "cuda", "cpu")
MAX_THREADS = 1024


def choose_backend(name: str = "auto", threads: int | None = None) -> Backend:
    """The backend of that name. `auto` is GPUWORDS_BACKEND, else CUDA where it works, else CPU."""
    check_choice("backend", name, BACKEND_NAMES)
    threads = (
        available_threads()
        if threads is None
        else check_integer("threads", threads, 1, MAX_THREADS)
    )
    if name == "auto":
        name = os.environ.get("GPUWORDS_BACKEND", "").strip().lower() or "auto"
        check_choice("GPUWORDS_BACKEND", name, BACKEND_NAMES)
    if name != "cpu":
        from gpu_words.backends.cuda.probe import find_gpu

        try:
            gpu = find_gpu()
        except BackendError:
            if name == "cuda":
                raise
        else:
            from gpu_words.backends.cuda.backend import CudaBackend

            return CudaBackend(gpu, threads)
    return host_backend(threads)


def host_backend(threads: int | None) -> HostBackend:
    from gpu_words.backends.cpu import CpuBackend

    return CpuBackend(threads or available_threads())
