"""Scores sets of guesses on the CPU."""

import threading

import numpy as np

from gpu_words.backends.cpu.matrix import fill_patterns
from gpu_words.backends.layouts.disjoint import BLOCK_LANES, BLOCK_SLOTS
from gpu_words.backends.layouts.score import Subsets
from gpu_words.backends.layouts.sets import LOOKALIKES, Lookalikes, Runs
from gpu_words.backends.native.kernel import Kernel
from gpu_words.game.feedback import pattern_dtype
from gpu_words.game.metrics import NO_LIMIT, CostTables, Metric
from gpu_words.support.arrays import Array, aligned_empty, round_up
from gpu_words.support.threads import map_parts

CALL_CELLS = 1 << 28  # Cells that one call may read, which keeps it short enough for Ctrl-C.
SAMPLE_GUESSES = 1024

_score_sets = Kernel("cpu.sets", "score_sets")
_find_lookalikes = Kernel("cpu.sets", "find_lookalikes")
_mark_lookalikes = Kernel("cpu.sets", "mark_lookalikes")


class CpuSetScorer:
    def __init__(self, guesses: Array, subsets: Subsets, tables: CostTables, threads: int) -> None:
        self._width, length = subsets.answers.shape
        self._patterns, self._tables, self._threads = 3**length, tables, threads
        self._matrix = np.empty((len(guesses), self._width), pattern_dtype(length))
        fill_patterns(guesses, subsets.answers, self._matrix, threads)
        self._starts = subsets.starts
        self._subsets = Runs(
            np.arange(self._width, dtype=np.int32), np.zeros(self._width, np.int32)
        )
        self._subsets.sizes[subsets.starts[:-1]] = np.diff(subsets.starts)
        self._lookalike_bits: Array | None = None
        self._lock, self._scratch = threading.Lock(), threading.local()

    def costs(self, sets: Array, metric: Metric, limit: int) -> Array:
        is_sum = metric != Metric.worst
        # Pairs leave too many answers together for a few lookalikes of each to show it.
        has_lookalikes = is_sum and sets.shape[1] == 3 and limit < NO_LIMIT and self._width > 3
        bits = self._lookalikes() if has_lookalikes else np.empty((1, 0), np.uint64)
        lookalikes = Lookalikes(bits, bits.shape[1], aligned_empty(bits[0].size, np.uint64))
        scratch = self._scratch
        if not hasattr(scratch, "epoch"):
            first, second = (Runs(*np.empty((2, self._width), np.int32)) for _ in range(2))
            cells, places = np.zeros(self._patterns, np.int32), np.zeros(self._width + 1, np.int32)
            scratch.arrays = first, second, cells, places, np.zeros(self._patterns, np.int64)
            scratch.epoch = 0
        out = np.empty(len(sets), np.int64)
        step = max(1, CALL_CELLS // self._width)
        for start in range(0, len(sets), step):
            part = sets[start : start + step]
            scratch.epoch = _score_sets(
                *(self._matrix, self._width, self._subsets, part, *part.shape),
                *(self._tables.steps[metric], is_sum, limit, lookalikes),
                *(*scratch.arrays, scratch.epoch, out[start:]),
            )
        return out

    def _lookalikes(self) -> Array:
        with self._lock:
            if self._lookalike_bits is None:
                self._lookalike_bits = self._mark(*self._find_lookalikes())
            return self._lookalike_bits

    def _find_lookalikes(self) -> tuple[Array, Array]:
        """The answers, those with the likest lookalikes first, and the lookalikes of each."""
        rows = np.linspace(0, len(self._matrix) - 1, SAMPLE_GUESSES).astype(np.int64)
        samples = np.ascontiguousarray(self._matrix[rows].T)
        starts = np.repeat(self._starts[:-1], np.diff(self._starts))
        lookalikes, likeness = np.full(
            (2, round_up(self._width, BLOCK_SLOTS), LOOKALIKES), -1, np.int32
        )
        step = max(1, 8 * CALL_CELLS // samples.size)
        for start in range(0, self._width, step):
            stop = min(self._width, start + step)
            _find_lookalikes(samples, SAMPLE_GUESSES, starts, start, stop, lookalikes, likeness)
        order = np.argsort(-(likeness.astype(np.int64) ** 3).sum(axis=1), kind="stable")
        return np.minimum(order, self._width - 1), lookalikes[order]

    def _mark(self, answers: Array, lookalikes: Array) -> Array:
        planes = np.ascontiguousarray(
            lookalikes.reshape(-1, BLOCK_SLOTS, LOOKALIKES).transpose(0, 2, 1)
        )
        shape = len(self._matrix), len(planes), LOOKALIKES, BLOCK_LANES
        bits = aligned_empty(int(np.prod(shape)), np.uint64).reshape(shape)
        step = max(1, CALL_CELLS // 8 // lookalikes.size)

        def mark(start: int) -> None:
            rows = self._matrix[start : start + step]
            _mark_lookalikes(
                rows, len(rows), self._width, answers, planes, len(planes), bits[start:]
            )

        map_parts(mark, range(0, len(bits), step), self._threads)
        return bits
