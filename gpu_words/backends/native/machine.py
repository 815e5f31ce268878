"""This processor as LLVM knows it, and linking machine code into this process."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm

# numba's calling convention: status = function(&result, &exception, argument).
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)

_engines: list[Any] = []  # Each owns the memory of a loaded kernel.


@cache
def processor() -> tuple[str, str]:
    """Its name and its features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system.
        features = ""
    return llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    name, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # The relocation models that LLVM's in-process linker needs; numba picks the same.
    reloc = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(
        cpu=name, features=features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True
    )


def link(code: bytes, symbol: str) -> Callable[..., int]:
    """The function `symbol` of an object file."""
    if not _engines:
        llvm.check_jit_execution()  # Where the system forbids it, a call would crash.
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    if not (address := engine.get_function_address(symbol)):
        raise LookupError("its code lacks its entry point")
    _engines.append(engine)
    return _Entry(address)
