"""How well a guess splits some answers into groups, as integers that every backend agrees on.

Each metric is kept as a cost: lower is better, and it is zero when every group is one answer.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from math import isqrt

import numpy as np

from gpu_words.support.arrays import Array

NO_LIMIT = 1 << 62


class Metric(IntEnum):
    """For N answers in groups of sizes n."""

    expected = 0  # Σ n² - N
    entropy = 1  # Σ n log₂ n, in fixed point
    worst = 2  # the largest n, less 1
    groups = 3  # N - the number of groups


class CostTables:
    """The tables for up to `answers` answers. Use `cost_tables`, which keeps them."""

    def __init__(self, answers: int) -> None:
        self.one_bit = 1 << min(44, 60 - (answers * answers.bit_length()).bit_length())
        sizes = np.arange(answers + 2)
        self.n_log_n: Array = sizes * _logarithms(len(sizes), self.one_bit)
        # What an answer adds to a cost by joining k others in their group. For `worst`, the cost
        # is the largest of these and not their sum.
        k = sizes[:-1]
        self.steps: Array = np.stack([2 * k, np.diff(self.n_log_n), k, np.minimum(k, 1)])

    def entropy(self, cost: Array, answers: int) -> Array:
        bits: Array = (self.n_log_n[answers] - cost) / (answers * self.one_bit)
        return bits

    def slopes(self, metric: Metric, knots: Sequence[int], unit: int) -> Array:
        """Whole units for each step up to each knot, so that their sum never passes `steps`.

        No metric's steps bend upwards, so a line between two points under them stays under them.
        """
        slopes, reached = [], 0
        for before, knot in pairwise([0, *knots]):
            step = int(self.steps[metric].take(knot, mode="clip")) // unit
            slopes.append((step - reached) // (knot - before))
            reached += slopes[-1] * (knot - before)
        return np.array(slopes, np.int64)


cost_tables = lru_cache(maxsize=8)(CostTables)


def _logarithms(count: int, one_bit: int) -> Array:
    """log₂ n in fixed point, summed over prime factors so that equal entropies are equal costs."""
    factor = np.arange(count)
    for number in range(isqrt(count), 1, -1):  # Downwards, so the least factor is written last.
        factor[number * number :: number] = number
    factor[:2] = 1
    prime_logs = np.rint(_log2(factor) * one_bit).astype(np.int64)
    logs = np.zeros(count, np.int64)
    for bits in range(1, count.bit_length()):  # n / factor is at most half of n, and so is ready.
        numbers = np.arange(1 << bits, min(count, 2 << bits))
        logs[numbers] = prime_logs[numbers] + logs[numbers // factor[numbers]]
    return logs


def _log2(numbers: Array) -> Array:
    """By a series of IEEE operations, since the last bit of np.log2 differs between machines."""
    mantissa, exponent = np.frexp(numbers.astype(np.float64))
    z = (2 * mantissa - 1) / (2 * mantissa + 1)
    series = np.zeros_like(z)
    for odd in range(37, 0, -2):
        series = series * z * z + 1 / odd
    logs: Array = exponent - 1 + 2 * z * series / 0.6931471805599453
    return logs
