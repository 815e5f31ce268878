"""The share of a one-thread run that more threads cannot shorten."""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

from benchmarks.measure import Row, seconds_text
from gpu_words.backends.native.kernel import Kernel
from gpu_words.support.threads import map_parts


def serial_row(what: str, job: Callable[[], object], *, warm: bool = True) -> Row:
    """All time counts but that inside kernels which `map_parts` would put on every thread."""
    if warm:
        job()
    depth, shared = 0, 0.0

    def counted_map(*arguments: Any) -> Any:
        nonlocal depth
        depth += 1
        try:
            return map_parts(*arguments)
        finally:
            depth -= 1

    def clocked(entry: Callable[..., int]) -> Callable[..., int]:
        def call(*arguments: Any) -> int:
            nonlocal shared
            start = time.perf_counter()
            status = entry(*arguments)
            shared += (time.perf_counter() - start) * bool(depth)
            return status

        return call

    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            values = list(vars(module).values()) if name.startswith("gpu_words.") else []
            if any(value is map_parts for value in values):
                stack.enter_context(patch.object(module, "map_parts", counted_map))
            for kernel in (value for value in values if isinstance(value, Kernel)):
                entries = {kinds: clocked(entry) for kinds, entry in kernel._entries.items()}
                stack.enter_context(patch.object(kernel, "_entries", entries))
        start = time.perf_counter()
        job()
        whole = time.perf_counter() - start
    share, against = 1 - shared / whole, f"the whole run: {seconds_text(whole)}"
    what = f"{what}, serial or holding the GIL"
    return Row(what, seconds_text(whole - shared), against, f"{share:.1%}", "≤ 3%", share <= 0.03)
