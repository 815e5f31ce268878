"""Calls the numba kernels as cached machine code, without importing numba.

Importing numba and loading one function from its own cache takes longer than most jobs. So each
kernel is compiled once to an object file, which later runs link through llvmlite alone.

A kernel's arguments are integers, C-contiguous arrays, and named tuples of those. It sees an array
as a pointer to the first element, as a CUDA kernel does, and it returns one integer.
"""

import ctypes
import hashlib
import logging
import os
import threading
from array import array
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from gpu_words.support.arrays import address_of
from gpu_words.support.errors import InputError
from gpu_words.support.files import whole_files
from gpu_words.support.threads import stop_if_cancelled, wait_for

# What a kernel is specialised on: int, an array's dtype, or (a named tuple's class, *its kinds).
Kind = Any

# numba's calling convention: status = function(&result, &exception, argument).
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_DIGEST_SIZE = hashlib.sha256().digest_size

# All that a kernel may import, which a contract in pyproject.toml ensures.
KERNEL_FOLDERS = ("cpu/kernels", "host/kernels", "layouts", "native")

_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )
_engines: list[Any] = []  # Each owns the memory of a loaded kernel.


class Kernel:
    """The function `name`, loaded on first use. The module `cpu.score` is cpu/kernels/score.py."""

    def __init__(self, module: str, name: str) -> None:
        self.module, self.name = module, name
        self._entries: dict[tuple[Kind, ...], Callable[..., int]] = {}

    def __call__(self, *arguments: Any) -> int:
        stop_if_cancelled()
        slots = [0, 0]  # The result and the exception, then the arguments.
        kinds = _flatten(arguments, slots)
        entry = self._entries.get(kinds) or wait_for(partial(self._load, kinds))
        packed = array("q", slots)
        address = packed.buffer_info()[0]
        if entry(address, address + 8, address + 16):
            raise RuntimeError(f"the kernel {self.name} failed")
        return packed[0]

    def _load(self, kinds: tuple[Kind, ...]) -> Callable[..., int]:
        with _lock:
            if kinds not in self._entries:
                key = hashlib.sha256(_fingerprint() + repr((self.module, kinds)).encode())
                symbol = f"{self.name}_{key.hexdigest()[:24]}"
                code = _read_cached(symbol) or self._compile(kinds, symbol)
                self._entries[kinds] = _link(code, symbol)
            return self._entries[kinds]

    def _compile(self, kinds: tuple[Kind, ...], symbol: str) -> bytes:
        _announce_compiling()
        from gpu_words.backends.native.compiler import compile_kernel

        code = compile_kernel(self.module, self.name, kinds, symbol, _target_machine())
        _write_cached(symbol, code)
        return code


def cache_folder() -> Path:
    if chosen := os.environ.get("GPUWORDS_CACHE_DIR"):
        return Path(chosen)
    base = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME")
    return Path(base or os.path.expanduser("~/.cache")) / "gpuwords"  # noqa: PTH111


def _flatten(values: tuple[Any, ...], slots: list[int]) -> tuple[Kind, ...]:
    """Append each value's 64-bit slots, and return the values' kinds."""
    kinds: list[Kind] = []
    for value in values:
        if isinstance(value, np.ndarray):
            slots.append(address_of(value))
            kinds.append(value.dtype)
        elif isinstance(value, tuple):
            kinds.append((type(value), *_flatten(value, slots)))
        else:
            slots.append(value)
            kinds.append(int)
    return tuple(kinds)


@cache
def processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system.
        features = ""
    return llvm.get_host_cpu_name(), features


def _target_machine() -> Any:
    name, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # The relocation models that LLVM's in-process linker needs; numba picks the same.
    reloc = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(
        cpu=name, features=features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True
    )


@cache
def _fingerprint() -> bytes:
    """Changes with the processor, with LLVM, and with any source that a kernel may call."""
    digest = hashlib.sha256(
        repr((llvm.get_process_triple(), processor(), llvmlite.__version__)).encode()
    )
    for folder in KERNEL_FOLDERS:
        for path in sorted(Path(__file__).parents[1].glob(f"{folder}/**/*.py")):
            digest.update(path.read_bytes())
    return digest.digest()


def _read_cached(symbol: str) -> bytes | None:
    try:
        stored = (cache_folder() / f"{symbol}.bin").read_bytes()
    except OSError:
        return None
    digest, code = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    return code if hashlib.sha256(code).digest() == digest else None


def _write_cached(symbol: str, code: bytes) -> None:
    folder = cache_folder()
    with suppress(OSError, InputError):
        folder.mkdir(parents=True, exist_ok=True)
        with whole_files(folder / f"{symbol}.bin") as (file,):
            file.write(hashlib.sha256(code).digest() + code)
        return
    _announce_no_cache()


@cache
def _announce_compiling() -> None:
    logging.getLogger("gpu_words").info(
        "compiling kernels for this processor; later runs skip this"
    )


@cache
def _announce_no_cache() -> None:
    logging.getLogger("gpu_words").info(
        "cannot keep compiled kernels in %s. Set GPUWORDS_CACHE_DIR to a writable folder.",
        cache_folder(),
    )


def _link(code: bytes, symbol: str) -> Callable[..., int]:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return _Entry(engine.get_function_address(symbol))
