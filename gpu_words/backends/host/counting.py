"""Counts the disjoint sets without listing them, exactly and in bounded memory.

What can follow a state depends only on its free letters. So equal states are merged, each with the
number of sets and of combinations that reach it. Those numbers have as many digits as they need.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from gpu_words.backends.layouts.disjoint import Level, MaskIndex
from gpu_words.support.arrays import Array, DeviceArray
from gpu_words.support.progress import Task

TALLY_BYTES = 600 << 20  # For the merged states of all depths together.

Advance = Callable[[int], None]  # Hears how many more states have been expanded.


class Merged(NamedTuple):
    """The distinct children of some of a level's states."""

    level: Level
    sets: int  # Their ways as sets, summed: the size that their frontier would have.
    is_last: bool


class Counter(Protocol):
    """A backend's kernels for one index."""

    index: MaskIndex

    def upload(self, array: Array) -> DeviceArray: ...

    def merged_children(
        self, level: Level, missing: int, limit: int, advance: Advance
    ) -> Iterator[Merged]:
        """The children of states that lack `missing` words, about `limit` distinct ones at most."""

    def count_last_two(self, level: Level, advance: Advance) -> list[int]:
        """The sets, the combinations and the states between, that two more words make."""


class Counting:
    """One count, as `Backend.count_disjoint` describes it."""

    def __init__(self, counter: Counter, size: int, task: Task) -> None:
        self._counter, self._size, self._task = counter, size, task
        self._combinations, self._frontier_sizes = 0, [0] * size

    def run(self) -> tuple[int, list[int]]:
        index = self._counter.index
        words = int(index.spellings.sum())
        if self._size == 1:
            return words, [int(np.count_nonzero(index.spellings))]
        # No merged state holds more than size - 2 words, nor is reached in more ways than there
        # are choices of that many.
        digits = math.comb(words, min(self._size - 2, words // 2)).bit_length() // 32 + 1
        ways = np.zeros((1, 2, digits), np.uint32)
        ways[0, :, 0] = 1
        free, ways = map(self._counter.upload, (index.root, ways))
        self._count(Level(free, ways, 1, digits), self._size, TALLY_BYTES, 1.0)
        return self._combinations, self._frontier_sizes

    def _count(self, level: Level, missing: int, budget: int, share: float) -> None:
        """Add what `missing` more words make of these states. They are `share` of the job."""
        while missing > 2 and level.states:
            level, share = self._descend(level, missing, budget, share)
            missing -= 1
        if level.states:
            sets, combinations, states = self._counter.count_last_two(
                level, lambda done: self._task.advance(share * done / level.states)
            )
            self._frontier_sizes[-2] += states
            self._frontier_sizes[-1] += sets
            self._combinations += combinations

    def _descend(
        self, level: Level, missing: int, budget: int, share: float
    ) -> tuple[Level, float]:
        """Count what follows all batches of children but the last. Returns it, and its share."""
        step, expanded = share / (missing - 1), []

        def advance(states: int) -> None:
            expanded.append(states / level.states)
            self._task.advance(step * states / level.states)

        # A state has up to four cells of the table, and then a place in the new level.
        state_bytes = 8 * (1 + level.digits)
        limit = max(1, budget // (5 * state_bytes))
        for merged in self._counter.merged_children(level, missing, limit, advance):
            self._frontier_sizes[self._size - missing] += merged.sets
            part = (share - step) * sum(expanded)
            expanded.clear()
            if merged.is_last:
                break
            self._count(merged.level, missing - 1, budget - 2 * state_bytes * limit, part)
        return merged.level, part


def from_digits(sums: Array) -> int:
    """The number whose digits in base 2^32 these are, though each may be larger than that."""
    return sum(digit << 32 * place for place, digit in enumerate(sums.tolist()))
