"""Atomic operations for numba. Each orders the plain reads and writes around it."""

from collections.abc import Callable
from typing import Any

from numba import types

from gpu_words.backends.native.simd import instruction


def _update(operation: str) -> Callable[..., Any]:
    def typer(_: Any, pointer: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            cell = builder.gep(values[0], [values[1]])
            return builder.atomic_rmw(operation, cell, values[2], "acq_rel")

        return pointer.dtype(pointer, types.intp, pointer.dtype), generate

    return instruction(typer)


# (pointer, index, value). Each returns what was there before. The last two are for signed cells.
atomic_add, atomic_min, atomic_max = _update("add"), _update("min"), _update("max")


@instruction
def atomic_load(_: Any, pointer: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cell, kind = builder.gep(values[0], [values[1]]), context.get_value_type(pointer.dtype)
        return builder.load_atomic(cell, "acquire", pointer.dtype.bitwidth // 8, typ=kind)

    return pointer.dtype(pointer, types.intp), generate


@instruction
def claim_cell(_: Any, pointer: Any, index: Any, value: Any) -> Any:
    """Write `value` if the cell is 0. Returns what was there before."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cell, zero = builder.gep(values[0], [values[1]]), values[2].type(0)
        outcome = builder.cmpxchg(cell, zero, values[2], "acq_rel", "acquire")
        return builder.extract_value(outcome, 0)

    return pointer.dtype(pointer, types.intp, pointer.dtype), generate
