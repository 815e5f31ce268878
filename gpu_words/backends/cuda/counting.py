"""Host code for counting with kernels/disjoint.cu. States never leave the device."""

from collections.abc import Iterator

import numpy as np

from gpu_words.backends.cuda.disjoint import CudaFrontiers
from gpu_words.backends.cuda.gpu import WARP, Gpu
from gpu_words.backends.host.counting import Advance, Merged, from_digits
from gpu_words.backends.layouts.disjoint import Frontier, Level, MaskIndex
from gpu_words.support.arrays import DeviceArray


class CudaCounter(CudaFrontiers):
    def __init__(self, gpu: Gpu, index: MaskIndex) -> None:
        super().__init__(gpu, index)
        self._spellings, self._extra = gpu.upload(index.spellings, index.extra_spellings)

    def merged_children(
        self, level: Level, missing: int, limit: int, advance: Advance
    ) -> Iterator[Merged]:
        table, left = None, level.states
        for children, expanded in self.expand(level.free, missing):
            start = 0
            while start < len(children.free):
                if table is not None and table.is_full:
                    merged, table = self._drain(table, level.digits, is_last=False), None
                    yield merged
                to_come = len(children.free) * left // expanded
                table = table or _Table(self._gpu, min(limit, to_come), level.digits)
                part = Frontier(*(array[start : start + table.room] for array in children))
                table.add(part, level, self._spellings)
                start += len(part.free)
            left -= expanded
            advance(expanded)
        yield self._drain(table or _Table(self._gpu, 1, level.digits), level.digits, is_last=True)

    def count_last_two(self, level: Level, advance: Advance) -> list[int]:
        totals = self._gpu.cupy.zeros((level.states, 3), np.uint64)
        for children, expanded in self.expand(level.free, 2):
            for start in range(0, len(children.free), self.call_states):
                part = [array[start : start + self.call_states] for array in children]
                self._gpu.launch(
                    *("disjoint", "count_last", len(part[0]) * WARP, *self.lookup),
                    *(self._spellings, self._extra, np.int32(self.index.planes)),
                    *(*part, np.int32(len(part[0])), np.int32(self.index.length), totals),
                )
            advance(expanded)
        return self._weigh(level, totals)

    def _drain(self, table: "_Table", digits: int, is_last: bool) -> Merged:
        level = table.drain(digits)
        return Merged(level, self._weigh(level, None)[0], is_last)

    def _weigh(self, level: Level, totals: DeviceArray | None) -> list[int]:
        sums = self._gpu.cupy.zeros((3, level.digits + 2), np.uint64)
        self._gpu.launch(
            *("disjoint", "weigh_totals", level.states, level.ways),
            *(np.int32(level.digits), np.int32(level.states), totals, sums),
        )
        return list(map(from_digits, sums.get()))


class _Table:
    """A hash table for about so many states. It is full at half its cells, and takes a few more."""

    def __init__(self, gpu: Gpu, states: int, digits: int) -> None:
        def allocate(wanted: int) -> DeviceArray:
            return gpu.cupy.zeros((2 << wanted.bit_length(), 1 + digits), np.uint64)

        self._gpu, self._cells = gpu, gpu.largest(allocate, states, 1)
        self._bits = np.int32(len(self._cells).bit_length() - 1)
        self._counter, self._size = gpu.cupy.zeros(1, np.uint32), 0

    @property
    def is_full(self) -> bool:
        return 2 * self._size >= len(self._cells)

    @property
    def room(self) -> int:
        return 3 * len(self._cells) // 4 - self._size

    def add(self, children: Frontier, parents: Level, spellings: DeviceArray) -> None:
        count = len(children.free)
        self._gpu.launch(
            *("disjoint", "merge_states", count, *children, np.int32(count), parents.ways),
            *(spellings, np.int32(parents.digits), self._cells, self._bits, self._counter),
        )
        self._size = int(self._counter.get()[0])

    def drain(self, digits: int) -> Level:
        cupy, size = self._gpu.cupy, self._size
        free, ways = cupy.empty(size, np.uint64), cupy.empty((size, 2, digits), np.uint32)
        self._gpu.launch(
            *("disjoint", "drain_states", len(self._cells) if size else 0, self._cells),
            *(self._bits, np.int32(digits), free, ways, cupy.zeros(1, np.uint32)),
        )
        return Level(free, ways, size, digits)
