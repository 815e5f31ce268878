"""Expands frontiers of disjoint masks on the CPU."""

from collections.abc import Iterator, Sequence

import numpy as np

from gpu_words.backends.layouts.disjoint import BLOCK_LANES, Frontier, Hits, MaskIndex
from gpu_words.backends.native.kernel import Kernel
from gpu_words.backends.native.scratch import borrowed
from gpu_words.support.arrays import Array

FRONTIER_STATES = 1 << 16
BATCH_STATES = 256
BATCH_BLOCKS = 1 << 14
CALL_BLOCKS = 1 << 24  # Blocks that one call may test, which keeps it short enough for Ctrl-C.

_expand = Kernel("cpu.disjoint", "expand")
_count_last = Kernel("cpu.disjoint", "count_last")


class CpuFrontiers:
    def __init__(self, index: MaskIndex) -> None:
        self._index = index
        self._blocks = len(index.fits)
        self._call_states = max(1, CALL_BLOCKS // max(1, self._blocks))

    def upload(self, array: Array) -> Array:
        return array

    def download(self, array: Array) -> Array:
        return array

    def expand(self, states: Array, needed: int) -> Iterator[tuple[Frontier, int]]:
        batch = max(1, min(BATCH_STATES, BATCH_BLOCKS // self._blocks))
        words = (batch * self._blocks + 1) * BLOCK_LANES
        room = max(FRONTIER_STATES, len(self._index.keeps))
        with borrowed(2 * words + 2 * room + batch + 1) as memory:
            bits, origins = memory[: 2 * words].reshape(2, words)
            free, links = memory[2 * words : 2 * (words + room)].reshape(2, room)
            size = memory[2 * (words + room) :].view(np.int64)
            hits = Hits(bits, origins.view(np.int64), size[1:], batch)
            out = Frontier(free, *links.view(np.int32).reshape(2, room))
            start = 0
            while start < len(states):
                stop = min(len(states), start + self._call_states)
                stop = _expand(self._index, states, start, stop, needed, hits, out, room, size)
                yield out.head(int(size[0])), stop - start
                start = stop

    def count_last(self, frontier: Frontier, needed: int, totals: Array) -> None:
        for start in range(0, len(frontier.free), self._call_states):
            stop = min(len(frontier.free), start + self._call_states)
            _count_last(self._index, frontier, start, stop, needed, totals)

    def trace(self, frontiers: Sequence[Frontier]) -> Array:
        paths = np.empty((len(frontiers[-1].free), len(frontiers)), np.int32)
        states: Array | slice = slice(None)
        for depth, frontier in reversed(list(enumerate(frontiers))):
            paths[:, depth] = frontier.slot[states]
            states = frontier.parent[states]
        return paths
