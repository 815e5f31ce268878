"""Finds a GPU that works, or says what is missing."""

from __future__ import annotations

import atexit
import ctypes
import importlib
import importlib.util
import logging
import os
import sys
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gpu_words.support.errors import BackendError

if TYPE_CHECKING:
    from gpu_words.backends.cuda.gpu import Gpu

_INSUFFICIENT_DRIVER, _NO_DEVICE = 35, 100
_INSTALL = "In the gpuwords folder, run: pip install '.[cuda]' (for CUDA 12, '.[cuda12]')"
_NO_DRIVER = "no NVIDIA driver was found. Install one"


def find_gpu() -> Gpu:
    found, process = _probe()
    if not isinstance(found, str) and process != os.getpid():
        found = "CUDA does not survive a fork. Start workers with the 'spawn' method"
    if isinstance(found, str):
        raise BackendError(f"CUDA cannot run: {found}, or use the cpu backend.")
    return found


@cache
def _probe() -> tuple[Gpu | str, int]:
    return _open_gpu(), os.getpid()


def _open_gpu() -> Gpu | str:
    if "cupy" not in sys.modules:
        if importlib.util.find_spec("cupy") is None:
            return f"CuPy is not installed. {_INSTALL}"
        if not _has_driver():  # Importing CuPy to learn this takes longer than most jobs.
            return _NO_DRIVER
        _provide_kernel_cache()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            cupy = importlib.import_module("cupy")
    except Exception as error:
        return f"CuPy does not load ({_summary(error)}). {_INSTALL}"
    try:
        return _missing_hardware(cupy) or _working_gpu(cupy)
    except Exception as error:  # CuPy has a class of error for each library that may be absent.
        return f"a test kernel failed ({_summary(error)}). Check nvidia-smi. {_INSTALL}"


def _has_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _provide_kernel_cache() -> None:
    """CuPy makes its cache folder as it is imported, and fails if it cannot."""
    import tempfile

    usual = os.path.expanduser("~/.cupy/kernel_cache")  # noqa: PTH111 (Path's can raise)
    folder = Path(os.environ.get("CUPY_CACHE_DIR") or usual)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return
    with suppress(OSError):
        private = tempfile.TemporaryDirectory(prefix="gpuwords-", ignore_cleanup_errors=True)
        atexit.register(private.cleanup)
        os.environ["CUPY_CACHE_DIR"] = private.name
    logging.getLogger("gpu_words").info(
        "cannot keep compiled GPU kernels in %s. Set CUPY_CACHE_DIR to a writable folder.", folder
    )


def _missing_hardware(cupy: Any) -> str | None:
    runtime = cupy.cuda.runtime
    try:
        if runtime.getDeviceCount() > 0:
            return None
    except runtime.CUDARuntimeError as error:
        if error.status == _INSUFFICIENT_DRIVER:
            old = "the NVIDIA driver is too old for this CuPy. Update it"
            return old if runtime.driverGetVersion() else _NO_DRIVER
        if error.status != _NO_DEVICE:
            raise
    return "no CUDA device was found. Check nvidia-smi and CUDA_VISIBLE_DEVICES"


def _working_gpu(cupy: Any) -> Gpu:
    from gpu_words.backends.cuda.gpu import WARP, Gpu

    gpu = Gpu(cupy)
    lanes = cupy.zeros(1, "int32")
    gpu.launch("probe", "count_lanes", WARP, lanes)
    if lanes.get()[0] != WARP:
        raise RuntimeError("it gave a wrong result")
    return gpu


def _summary(error: Exception) -> str:
    lines = [line.strip() for line in str(error).splitlines() if any(map(str.isalpha, line))]
    return lines[0].rstrip(".") if lines else type(error).__name__
