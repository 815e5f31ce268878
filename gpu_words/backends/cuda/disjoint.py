"""Host code for kernels/disjoint.cu."""

from collections.abc import Iterator, Sequence

import numpy as np

from gpu_words.backends.cuda.gpu import WARP, Gpu
from gpu_words.backends.layouts.disjoint import Frontier, MaskIndex
from gpu_words.support.arrays import Array, DeviceArray

FRONTIER_STATES = 1 << 21  # 32 MB for each depth of the search.
CALL_BLOCKS = 1 << 28  # Blocks that one launch may test, which keeps it short enough for Ctrl-C.


class CudaFrontiers:
    def __init__(self, gpu: Gpu, index: MaskIndex) -> None:
        self._gpu, self._cupy = gpu, gpu.cupy
        self._slots = len(index.keeps)
        self._call_states = max(1, CALL_BLOCKS // max(1, len(index.fits)))
        self._lookup = (
            *map(self.upload, (index.first_block, index.fits)),
            np.int32(len(index.chunks)),
        )
        self._keeps = *map(self.upload, (index.keeps, index.vowels)), np.int32(index.length)
        self._weights = (
            *map(self.upload, (index.spellings, index.extra_spellings)),
            np.int32(index.planes),
        )

    def upload(self, array: Array) -> DeviceArray:
        return self._cupy.asarray(array)

    def download(self, array: DeviceArray) -> Array:
        host: Array = array.get()
        return host

    def expand(self, states: DeviceArray, needed: int) -> Iterator[tuple[Frontier, int]]:
        out = self._new_frontier(min(FRONTIER_STATES, len(states) * self._slots))
        capacity = len(out.free)
        start, step = 0, self._call_states
        while start < len(states):
            count = min(step, len(states) - start)
            size = self._cupy.zeros(1, np.uint64)
            self._gpu.launch(
                "disjoint",
                "expand",
                count * WARP,
                *(*self._lookup, *self._keeps),
                *(states, np.int32(start), np.int32(start + count), np.int32(needed)),
                *(*out, np.uint64(capacity), size),
            )
            children = int(size.get()[0])
            if children <= capacity:
                yield out.head(children), count
                start += count
            # Aim the next launch at three quarters of the room. After an overflow it is a retry.
            step = max(1, min(self._call_states, 3 * count * capacity // (4 * children + 1)))

    def count_last(self, frontier: Frontier, needed: int, totals: DeviceArray) -> None:
        for start in range(0, len(frontier.free), self._call_states):
            part = [array[start : start + self._call_states] for array in frontier]
            self._gpu.launch(
                "disjoint",
                "count_last",
                len(part[0]) * WARP,
                *(*self._lookup, *self._weights),
                *(*part, np.int32(len(part[0])), np.int32(needed), totals),
            )

    def trace(self, frontiers: Sequence[Frontier]) -> Array:
        count, size = len(frontiers[-1].free), len(frontiers)
        paths = self._cupy.empty((count, size), np.int32)
        for depth, frontier in reversed(list(enumerate(frontiers))):
            where = np.int32(depth), np.int32(size), np.int32(count)
            self._gpu.launch(
                "disjoint", "trace", count, frontier.parent, frontier.slot, *where, paths
            )
        return self.download(paths)

    def _new_frontier(self, capacity: int) -> Frontier:
        """As large as asked or as memory allows, and never too small for one state's children."""
        while True:
            try:
                kinds = np.uint64, np.int32, np.int32
                return Frontier(*[self._cupy.empty(max(capacity, self._slots), k) for k in kinds])
            except MemoryError:
                if capacity <= self._slots:
                    raise
                capacity //= 8
