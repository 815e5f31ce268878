"""Chooses the pairs of answers whose bits bound a set's cost. Any choice gives a true bound."""

from collections.abc import Callable

import numpy as np

from gpu_words.backends.layouts.score import Subsets
from gpu_words.backends.layouts.sets import SIEVE_LEVELS, SIEVE_STEP, Lineup, Sieve
from gpu_words.backends.native.kernel import Kernel
from gpu_words.game.feedback import pattern_dtype
from gpu_words.game.metrics import CostTables, Metric
from gpu_words.support.arrays import Array, round_up
from gpu_words.support.threads import map_parts

SAMPLE_GUESSES = 512
BITS_AN_ANSWER = 16
SIEVE_BYTES = 256 << 20  # For all guesses.
PART_PAIRS = 1 << 19
_RIVALS = 48  # Lookalikes of each answer, among which the likest pairs of all are sought.

NO_SIEVE = Sieve(0, np.empty((0, 2), np.int32), 1, np.zeros(SIEVE_LEVELS, np.int64), 1)

_find_lookalikes = Kernel("host.sieve", "find_lookalikes")


def has_sieve(lineup: Lineup) -> bool:
    return lineup.sort in (Metric.expected, Metric.entropy, Metric.groups)


def choose_sieve(
    guesses: Array,
    subsets: Subsets,
    tables: CostTables,
    metric: Metric,
    depth: int,
    fill_patterns: Callable[[Array, Array, Array], None],
    threads: int,
) -> Sieve:
    """By `expected` every pair adds the same, so the likest of all are taken, and `depth` is 1.

    By the other sums an answer's first lookalike adds most, so each answer gets a cell.
    """
    answers = len(subsets.answers)
    sample = guesses[np.linspace(0, len(guesses) - 1, SAMPLE_GUESSES).astype(np.int64)]
    patterns = np.empty((len(sample), answers), pattern_dtype(guesses.shape[1]))
    fill_patterns(sample, subsets.answers, patterns)
    is_flat = metric == Metric.expected
    keys = _lookalikes(patterns, subsets, _RIVALS if is_flat else depth, threads)
    likeness = (keys >> 32).astype(np.int16)
    unit = {Metric.expected: 2, Metric.entropy: tables.one_bit // 16, Metric.groups: 1}[metric]
    points = tables.slopes(metric, range(1, SIEVE_LEVELS + 1), unit)
    if is_flat:
        depth, cells = 1, np.argsort(-likeness.ravel(), kind="stable")
    else:
        cells = np.argsort(-(likeness**3.0).sum(axis=1), kind="stable")
    if subsets.weights is not None and metric != Metric.groups:
        # A cell is worth its weight. It gets a copy for each whole share that it has.
        share, weights = max(1, int(subsets.weights.mean()) // 2), subsets.weights
        if is_flat:
            lookalikes = keys.astype(np.int32)
            weights = ((weights[:, None] + weights[lookalikes]) * (lookalikes >= 0)).ravel() // 2
        cells, unit = cells.repeat(weights[cells] // share), unit * share
    most = BITS_AN_ANSWER * answers * (1 if subsets.weights is None else 2)
    bits = round_up(min(len(cells) * depth, most, 8 * SIEVE_BYTES // len(guesses)), SIEVE_STEP)
    chosen = (cells[: bits // depth, None] * depth + np.arange(depth)).ravel()
    pairs = np.full((bits, 2), -1, np.int32)
    pairs[: len(chosen), 0] = chosen // keys.shape[1]
    pairs[: len(chosen), 1] = keys.take(chosen).astype(np.int32)
    return Sieve(bits, pairs, depth, points, unit)


def _lookalikes(patterns: Array, subsets: Subsets, most: int, threads: int) -> Array:
    sample, answers = patterns.shape
    by_answer = np.ascontiguousarray(patterns.T)
    starts = np.repeat(subsets.starts[:-1], np.diff(subsets.starts)).astype(np.int32)
    keys, step = np.full((answers, most), -1, np.int64), max(1, PART_PAIRS // answers)

    def find(start: int) -> None:
        _find_lookalikes(by_answer, sample, starts, start, min(answers, start + step), most, keys)

    map_parts(find, range(0, answers, step)[::-1], threads)
    return keys
