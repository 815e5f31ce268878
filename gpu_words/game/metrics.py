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
    """For N answers in groups of sizes n. With weights w, the groups weigh W."""

    expected = 0  # Σ n² - N; or Σ W (n - 1)
    entropy = 1  # Σ n log₂ n, in fixed point; or Σ W log₂ W - Σ w log₂ w
    worst = 2  # the largest n, less 1
    groups = 3  # N - the number of groups


def cost_columns(is_weighted: bool) -> int:
    """A row of costs has each metric's. With weights it ends with `expected` as if without."""
    return len(Metric) + is_weighted


class CostTables:
    """The tables for up to so many answers, of so much weight. `cost_tables` keeps them."""

    def __init__(self, answers: int, weight: int = 0) -> None:
        weight = max(answers, weight)
        self.one_bit = 1 << min(44, 60 - (weight * weight.bit_length()).bit_length())
        self.n_log_n: Array = np.arange(weight + 2) * _logarithms(weight + 2, self.one_bit)
        # What an answer adds to a cost by joining k others in their group. For `worst`, the cost
        # is the largest of these and not their sum.
        k = np.arange(answers + 1)
        entropy = np.diff(self.n_log_n[: answers + 2])
        self.steps: Array = np.stack([2 * k, entropy, k, np.minimum(k, 1)])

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


cost_tables = lru_cache(maxsize=4)(CostTables)


def _logarithms(count: int, one_bit: int) -> Array:
    """log₂ n in fixed point, summed over prime factors so that equal entropies are equal costs."""
    numbers = np.arange(count, dtype=np.int32)
    factor = numbers.copy()
    for number in range(2, isqrt(count) + 1):
        if factor[number] == number:
            factor[number * number :: number] = number
    primes, logs = np.flatnonzero(factor == numbers)[2:], np.zeros(count, np.int64)
    logs[primes] = np.rint(_log2(primes) * one_bit)
    for bits in range(1, count.bit_length()):  # n / factor is at most half of n, and so is ready.
        span = slice(1 << bits, 2 << bits)
        logs[span] = logs[factor[span]] + logs[numbers[span] // factor[span]]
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
