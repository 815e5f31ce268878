"""Counts the disjoint sets without listing them, exactly and in bounded memory.

What can follow a state depends only on its free letters. So equal states are merged, each with the
number of sets and of combinations that reach it. Those numbers have as many digits as they need.
"""

import math

import numpy as np

from gpu_words.backends.host.masks import Masks
from gpu_words.backends.layouts.disjoint import Frontier
from gpu_words.backends.native.kernel import Kernel
from gpu_words.backends.protocol import Backend
from gpu_words.support.arrays import Array
from gpu_words.support.progress import Task
from gpu_words.support.threads import map_parts

TALLY_BYTES = 600 << 20  # For the merged states of all depths together.
MIN_TABLE_BITS = 12
PARTS_A_THREAD = 12

_merge_states = Kernel("host.tally", "merge_states")
_rehash = Kernel("host.tally", "rehash")


class Tally:
    """Distinct states, with the ways to reach each, in base 2^32."""

    def __init__(self, digits: int, budget: int) -> None:
        self._digits, self._budget = digits, budget
        self._size = np.zeros(1, np.int64)
        self._free, self._ways = np.empty(0, np.uint64), np.empty((0, 2, digits), np.uint32)
        self._resize(MIN_TABLE_BITS)

    @property
    def free(self) -> Array:
        return self._free[: self._size[0]]

    @property
    def ways(self) -> Array:
        return self._ways[: self._size[0]]

    @property
    def nbytes(self) -> int:
        return int(self._free.nbytes + self._ways.nbytes + self._table.nbytes)

    def add(self, frontier: Frontier, start: int, parent_ways: Array, spellings: Array) -> int:
        """Merge states from `start` on while the budget lasts. Returns the first one left."""
        stop = len(frontier.free)
        while True:
            tally = self._digits, self._table, self._bits, self._free, self._ways, self._size
            start = _merge_states(frontier, start, stop, parent_ways, spellings, *tally)
            if start == stop or 2 * self.nbytes > self._budget:
                return start
            self._resize(self._bits + 1)

    def clear(self) -> None:
        self._table[:], self._ways[:], self._size[0] = 0, 0, 0

    def _resize(self, bits: int) -> None:
        free, ways = self.free, self.ways
        self._bits, self._table = bits, np.zeros(1 << bits, np.int32)
        self._free = np.empty(1 << (bits - 1), np.uint64)
        self._ways = np.zeros((len(self._free), 2, self._digits), np.uint32)
        self.free[:], self.ways[:] = free, ways
        _rehash(self._table, bits, self._free, len(free))


class Counting:
    """One count. `run` gives the numbers of sets and of combinations."""

    def __init__(self, masks: Masks, size: int, backend: Backend, task: Task) -> None:
        self._masks, self._size, self._backend, self._task = masks, size, backend, task
        self._frontiers = backend.frontiers(masks.index)
        self._combinations = 0
        self.frontier_sizes = [0] * size  # As they would be without merging.
        # No merged state holds more than size - 2 words, nor is reached in more ways than there
        # are choices of that many.
        words = int(masks.index.spellings.sum())
        most_ways = math.comb(words, min(max(size - 2, 0), words // 2))
        self._digits = most_ways.bit_length() // 32 + 1

    def run(self) -> tuple[int, int]:
        if self._size == 1:
            self.frontier_sizes[0] = len(self._masks.masks)
            return self.frontier_sizes[0], int(self._masks.index.spellings.sum())
        ways = np.zeros((1, 2, self._digits), np.uint32)
        ways[0, :, 0] = 1
        self._count(self._masks.root(), ways, self._size, TALLY_BYTES, 1.0)
        return self.frontier_sizes[-1], self._combinations

    def _count(self, free: Array, ways: Array, missing: int, budget: int, share: float) -> None:
        """Add what `missing` more words make of these states. They are `share` of the job."""
        while missing > 2 and len(free):
            tally = Tally(self._digits, budget // 2)
            step = share / (missing - 1)
            reached = counted = 0.0
            states = self._frontiers.upload(free)
            for children, expanded in self._frontiers.expand(states, self._letters(missing)):
                self._task.advance(step * expanded / len(free))
                frontier, start = Frontier(*map(self._frontiers.download, children)), 0
                spellings = self._masks.index.spellings
                while (start := tally.add(frontier, start, ways, spellings)) < len(frontier.free):
                    self._record(tally, missing)
                    rest = budget - tally.nbytes
                    part = (share - step) * (reached - counted)
                    self._count(tally.free, tally.ways, missing - 1, rest, part)
                    tally.clear()
                    counted = reached
                reached += expanded / len(free)
            self._record(tally, missing)
            free, ways = tally.free.copy(), tally.ways.copy()
            missing, share = missing - 1, (share - step) * (1 - counted)
        self._count_last_two(free, ways, share)

    def _record(self, tally: Tally, missing: int) -> None:
        sums = tally.ways[:, 0].sum(axis=0, dtype=np.uint64).tolist()
        paths = sum(total << 32 * digit for digit, total in enumerate(sums))
        self.frontier_sizes[self._size - missing] += paths

    def _count_last_two(self, free: Array, ways: Array, share: float) -> None:
        threads = self._backend.threads
        parts = min(len(free), 1 if threads == 1 else threads * PARTS_A_THREAD)

        def count(part: int) -> list[int]:
            states = self._frontiers.upload(free[part::parts].copy())
            totals = self._frontiers.upload(np.zeros((len(states), 3), np.uint64))
            for children, expanded in self._frontiers.expand(states, self._letters(2)):
                self._frontiers.count_last(children, self._letters(1), totals)
                self._task.advance(share * expanded / len(free))
            totals, reaching = self._frontiers.download(totals), ways[part::parts]
            return [_dot(reaching[:, kind], totals[:, i]) for i, kind in enumerate((0, 1, 0))]

        for sets, combinations, states in map_parts(count, range(parts), threads):
            self.frontier_sizes[-2] += states
            self.frontier_sizes[-1] += sets
            self._combinations += combinations

    def _letters(self, words: int) -> int:
        return words * self._masks.words.length


def _dot(ways: Array, factors: Array) -> int:
    """The exact sum of ways × factors, from products of 32-bit halves."""
    total, low, half = 0, np.uint64(0xFFFFFFFF), np.uint64(32)
    for shift, part in ((0, factors & low), (32, factors >> half)):
        for digit in range(ways.shape[1]):
            products = ways[:, digit] * part
            exact = int((products & low).sum()) + (int((products >> half).sum()) << 32)
            total += exact << (shift + 32 * digit)
    return total
