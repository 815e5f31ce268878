"""Scores guesses on the CPU. Rows of patterns are made a block at a time, and never kept."""

from collections.abc import Iterator

import numpy as np

from gpu_words.backends.cpu.matrix import fill_rows, letters_by_place
from gpu_words.backends.layouts.matrix import ANYWHERE_RULE, GAME_RULE, LATER_RULE
from gpu_words.backends.layouts.score import SMALL_SUBSET, TILE_GUESSES, Subsets
from gpu_words.backends.native.kernel import Kernel
from gpu_words.backends.native.scratch import borrowed
from gpu_words.game.feedback import pattern_dtype
from gpu_words.game.metrics import CostTables, Metric
from gpu_words.support.arrays import Array, aligned_empty
from gpu_words.support.threads import map_parts

BLOCK_CELLS = 1 << 21
MIN_THREAD_CELLS = 1 << 19

_score_rows = Kernel("cpu.score", "score_rows")
_count_matches = Kernel("cpu.score", "count_matches")


def score(
    guesses: Array, subsets: Subsets, tables: CostTables, metric: Metric | None, threads: int
) -> Array:
    """Each subset's cost by `metric`; or without one, all subsets' together by every metric."""
    count, patterns = len(subsets.starts) - 1, 3 ** guesses.shape[1]
    out = np.zeros((len(Metric) if metric is None else count, len(guesses)), np.int64)
    lookups = tables.n_log_n, tables.steps, tables.steps.shape[1]
    which = -1 if metric is None else int(metric)

    def work(part: slice) -> None:
        counts = np.zeros(patterns * (4 if patterns <= 2 * len(subsets.answers) else 1), np.uint32)
        tile = aligned_empty(SMALL_SUBSET * TILE_GUESSES, pattern_dtype(guesses.shape[1]))
        for start, (rows,) in _blocks(guesses[part], subsets.answers, (GAME_RULE,)):
            where = rows, len(rows), subsets.starts, count, patterns
            costs = out.ravel()[part.start + start :], len(guesses)
            _score_rows(*where, *lookups, counts, tile, which, *costs)

    map_parts(work, _parts(len(guesses), len(subsets.answers), threads), threads)
    return out.T


def word_distances(guesses: Array, answers: Array, threads: int) -> Array:
    """The word-distances score of each guess.

    Its filter keeps the words whose pattern by ANYWHERE_RULE is the answer's by LATER_RULE.
    """
    out = np.empty(len(guesses), np.int64)

    def work(part: slice) -> None:
        counts = np.zeros(3 ** guesses.shape[1], np.uint32)
        for start, (asked, held) in _blocks(guesses[part], answers, (LATER_RULE, ANYWHERE_RULE)):
            _count_matches(asked, held, *held.shape, counts, len(counts), out[part][start:])

    map_parts(work, _parts(len(guesses), len(answers), threads), threads)
    return out


def _parts(guesses: int, answers: int, threads: int) -> list[slice]:
    step = max(-(-guesses // threads), -(-MIN_THREAD_CELLS // answers))
    return [slice(start, start + step) for start in range(0, guesses, step)]


def _blocks(
    guesses: Array, answers: Array, rules: tuple[int, ...]
) -> Iterator[tuple[int, list[Array]]]:
    """(the first guess, a block of rows by each rule), valid until the next is asked for."""
    dtype = np.dtype(pattern_dtype(guesses.shape[1]))
    by_place = letters_by_place(guesses, answers)
    step = min(len(guesses), max(1, BLOCK_CELLS // len(answers)))
    cells = len(rules) * step * len(answers)
    with borrowed(cells * dtype.itemsize // 8 + 1) as memory:
        buffers = memory.view(dtype)[:cells].reshape(len(rules), step, len(answers))
        for start in range(0, len(guesses), step):
            blocks = [buffer[: len(guesses) - start] for buffer in buffers]
            for rule, block in zip(rules, blocks, strict=True):
                fill_rows(guesses[start : start + step], by_place, block, rule)
            yield start, blocks
