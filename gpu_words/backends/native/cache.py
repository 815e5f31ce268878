"""Compiled kernels on disk. They run as this user, so no one else may be able to write them."""

import hashlib
import logging
import os
import stat
from contextlib import suppress
from functools import cache
from pathlib import Path

from gpu_words.support.errors import InputError
from gpu_words.support.files import whole_files

_DIGEST_SIZE = hashlib.sha256().digest_size


def cache_folder() -> Path:
    if chosen := os.environ.get("GPUWORDS_CACHE_DIR"):
        return Path(chosen)
    base = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME")
    return Path(base or os.path.expanduser("~/.cache")) / "gpuwords"  # noqa: PTH111


def read_cached(symbol: str) -> bytes | None:
    folder = cache_folder()
    with suppress(OSError):
        if _is_private(folder.stat()):
            with (folder / f"{symbol}.bin").open("rb") as file:
                stored = file.read() if _is_private(os.fstat(file.fileno())) else b""
            digest, code = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
            if digest == _digest(symbol, code):
                return code
    return None


def write_cached(symbol: str, code: bytes) -> None:
    folder = cache_folder()
    path = folder / f"{symbol}.bin"
    try:
        folder.mkdir(0o755, parents=True, exist_ok=True)
        if not _is_private(folder.stat()):
            note_once(
                f"not using the kernel cache {folder}, as other users can write to it. Run chmod "
                "go-w on it, or set GPUWORDS_CACHE_DIR to a folder of your own."
            )
            return
        path.unlink(missing_ok=True)  # What is there is unfit, and may be another's.
        with whole_files(path) as (file,):
            file.write(_digest(symbol, code) + code)
            if os.name == "posix":
                os.fchmod(file.fileno(), 0o644)
    except (OSError, InputError):
        note_once(
            f"cannot keep compiled kernels in {folder}. "
            "Set GPUWORDS_CACHE_DIR to a writable folder."
        )


@cache
def note_once(text: str) -> None:
    logging.getLogger("gpu_words").info("%s", text)


def _digest(symbol: str, code: bytes) -> bytes:
    return hashlib.sha256(symbol.encode() + code).digest()


def _is_private(status: os.stat_result) -> bool:
    """Whether only this user and root can write. Windows does not tell by modes."""
    is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return os.name != "posix" or (status.st_uid in (os.geteuid(), 0) and not is_shared)
