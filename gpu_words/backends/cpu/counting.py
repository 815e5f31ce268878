"""Counts disjoint sets on the CPU. Each step is a few long calls on every thread."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from gpu_words.backends.cpu.disjoint import borrowed_scratch, call_states
from gpu_words.backends.host.counting import Advance, Merged, from_digits
from gpu_words.backends.layouts.disjoint import Claim, Level, MaskIndex, Tally
from gpu_words.backends.native.kernel import Kernel
from gpu_words.support.arrays import Array
from gpu_words.support.threads import map_parts

Result = TypeVar("Result")

CHILDREN = 1 << 13  # That a thread holds at a time.
CLAIM_STATES, CLAIMS_A_THREAD = 256, 64
THREAD_BLOCKS = 1 << 14  # States times blocks. Less work than this does not pay for a thread.
PART_CELLS = 1 << 18  # Of a table, that a thread copies at a time.
GROWTH_BITS = 3

_merge_children = Kernel("cpu.counting", "merge_children")
_rehash = Kernel("cpu.counting", "rehash")
_drain = Kernel("cpu.counting", "drain")
_count_last_two = Kernel("cpu.counting", "count_last_two")


class CpuCounter:
    def __init__(self, index: MaskIndex, threads: int) -> None:
        self.index, self._threads = index, threads

    def upload(self, array: Array) -> Array:
        return array

    def merged_children(
        self, level: Level, missing: int, limit: int, advance: Advance
    ) -> Iterator[Merged]:
        index, room = self.index, max(CHILDREN, len(self.index.keeps))
        # Each thread may add its children to a tally that is just full, so a quarter is spare.
        claims = self._claims(level, max(1, min(self._threads, limit // (2 * room))))
        least_bits = (4 * len(claims) * room - 1).bit_length()
        most_bits = max(least_bits, (2 * limit - 1).bit_length())

        def fill(claim: Claim) -> None:
            with borrowed_scratch(index, room) as scratch:
                needed = missing * index.length
                while done := _merge_children(index, level, claim, needed, scratch, tally):
                    advance(done)

        tally = _new_tally(least_bits, level.digits, limit)
        while True:
            map_parts(fill, claims, len(claims))
            is_last = all(c.span[0] >= c.span[1] and c.cursor[0] >= level.states for c in claims)
            if not is_last and tally.size[0] < limit:
                tally = self._grown(tally, min(most_bits, tally.bits + GROWTH_BITS), limit)
                continue
            merged = self._drained(tally, is_last)
            tally = _new_tally(tally.bits * (not is_last), level.digits, limit)
            yield merged
            if is_last:
                return

    def count_last_two(self, level: Level, advance: Advance) -> list[int]:
        def count(claim: Claim) -> Array:
            totals = np.zeros((claim.step, 3), np.uint64)
            sums = np.zeros((3, level.digits + 2), np.uint64)
            with borrowed_scratch(self.index, CHILDREN) as scratch:
                while done := _count_last_two(self.index, level, claim, scratch, totals, sums):
                    advance(done)
            return sums

        claims = self._claims(level, self._threads)
        return list(map(from_digits, np.sum(map_parts(count, claims, len(claims)), axis=0)))

    def _claims(self, level: Level, threads: int) -> list[Claim]:
        threads = min(threads, 1 + level.states * len(self.index.fits) // THREAD_BLOCKS)
        step = max(1, min(CLAIM_STATES, level.states // (threads * CLAIMS_A_THREAD)))
        cursor, allowance = np.zeros(1, np.int64), call_states(self.index)
        return [Claim(cursor, step, np.zeros(2, np.int64), allowance) for _ in range(threads)]

    def _grown(self, tally: Tally, bits: int, limit: int) -> Tally:
        digits = tally.keys.shape[1] - 1
        new = _new_tally(bits, digits, limit)._replace(size=tally.size)
        self._over_cells(tally, lambda start, stop: _rehash(tally, start, stop, digits, new))
        return new

    def _drained(self, tally: Tally, is_last: bool) -> Merged:
        states, digits, size = int(tally.size[0]), tally.keys.shape[1] - 1, np.zeros(1, np.int64)
        ways = np.empty((states, 2, digits), np.uint32)
        level = Level(np.empty(states, np.uint64), ways, states, digits)

        def drain(start: int, stop: int) -> int:
            sums = np.zeros(digits, np.uint64)
            _drain(tally, start, stop, level, size, sums)
            return from_digits(sums)

        return Merged(level, sum(self._over_cells(tally, drain)), is_last)

    def _over_cells(self, tally: Tally, work: Callable[[int, int], Result]) -> list[Result]:
        cells = len(tally.keys)
        starts = range(0, cells, PART_CELLS)
        return map_parts(lambda at: work(at, min(cells, at + PART_CELLS)), starts, self._threads)


def _new_tally(bits: int, digits: int, limit: int) -> Tally:
    """Its memory is touched only as it fills."""
    keys = np.zeros((1 << bits, 1 + digits), np.uint64)
    size = np.zeros(1, np.int64)
    return Tally(keys, keys.view(np.uint32), bits, size, min(limit, len(keys) // 2))
