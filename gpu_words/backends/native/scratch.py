"""Scratch memory that outlives a call. Faulting in fresh pages would double a short job's time."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gpu_words.support.arrays import Array, aligned_empty

_spare: deque[Array] = deque(maxlen=8)


@contextmanager
def borrowed(words: int) -> Iterator[Array]:
    """That many uint64 with any content, starting on a cache line."""
    try:
        memory = _spare.pop()
    except IndexError:
        memory = None
    if memory is None or len(memory) < words:
        memory = aligned_empty(words, np.uint64)
    try:
        yield memory[:words]
    finally:
        _spare.append(memory)
