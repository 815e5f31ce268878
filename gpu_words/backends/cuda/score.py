"""Host code for kernels/score.cu. Patterns are made and scored on the device; only costs return."""

import numpy as np

from gpu_words.backends.cuda.gpu import Gpu
from gpu_words.backends.cuda.matrix import DeviceAnswers, device_patterns
from gpu_words.backends.layouts.score import SHARED_CELLS, Subsets
from gpu_words.game.metrics import CostTables, Metric
from gpu_words.support.arrays import Array, DeviceArray

BLOCK_BYTES = 256 << 20  # Patterns and costs held at once, when no whole matrix is needed.
TABLE_BYTES = 128 << 20  # Hash tables, when they do not fit in shared memory.
CALL_CELLS = 1 << 32  # Cells that one launch may read, which keeps it short enough for Ctrl-C.
SCORE_THREADS = 256
BLOCKS_A_PROCESSOR = 8


class _Launcher:
    def __init__(self, gpu: Gpu, subsets: Subsets, tables: CostTables) -> None:
        self._gpu, cupy = gpu, gpu.cupy
        self.width = len(subsets.answers)
        sizes = np.diff(subsets.starts)
        self._subset_of = cupy.asarray(np.repeat(np.arange(len(sizes), dtype=np.int32), sizes))
        self._steps = cupy.asarray(tables.steps[Metric.entropy])
        self._cells = 2 * self.width
        if 4 * self.width <= 3 * SHARED_CELLS:
            self._cells = min(self._cells, SHARED_CELLS)

    def run(self, matrix: DeviceArray, sets: Array, metric: Metric | None, columns: int) -> Array:
        cupy = self._gpu.cupy
        blocks = min(len(sets), self._gpu.processors * BLOCKS_A_PROCESSOR)
        if self._cells > SHARED_CELLS:
            blocks = min(blocks, max(1, TABLE_BYTES // (8 * self._cells)))
        tables = cupy.empty(2 * self._cells * blocks if self._cells > SHARED_CELLS else 1, np.int32)
        out = cupy.zeros((len(sets), columns), np.uint64)
        self._gpu.kernel("score", "score")(
            (blocks,),
            (SCORE_THREADS,),
            (
                *(matrix.view(np.uint8), np.int32(self.width), np.int32(matrix.dtype.itemsize)),
                *(cupy.asarray(sets), np.int32(len(sets)), np.int32(sets.shape[1])),
                *(self._subset_of, self._steps, tables, np.int32(self._cells)),
                *(np.int32(-1 if metric is None else metric), np.int32(columns), out),
            ),
        )
        costs: Array = out.get().view(np.int64)
        return costs


def score(
    gpu: Gpu, guesses: Array, subsets: Subsets, tables: CostTables, metric: Metric | None
) -> Array:
    """Each subset's cost by `metric`; or without one, all subsets' together by every metric."""
    launcher, answers = _Launcher(gpu, subsets, tables), DeviceAnswers(gpu, subsets.answers)
    columns = len(Metric) if metric is None else len(subsets.starts) - 1
    row_bytes = launcher.width * answers.dtype.itemsize + 8 * columns
    step = min(len(guesses), max(1, BLOCK_BYTES // row_bytes))
    buffer = gpu.cupy.empty((step, launcher.width), answers.dtype)
    out = np.empty((len(guesses), columns), np.int64)
    for start in range(0, len(guesses), step):
        block = buffer[: len(guesses) - start]
        answers.fill(guesses[start : start + step], block)
        rows = np.arange(len(block), dtype=np.int32)[:, None]
        out[start : start + step] = launcher.run(block, rows, metric, columns)
    return out


class CudaSetScorer:
    """Scores every set in full: a block has no order of answers in which to give up early."""

    def __init__(self, gpu: Gpu, guesses: Array, subsets: Subsets, tables: CostTables) -> None:
        self._launcher = _Launcher(gpu, subsets, tables)
        self._matrix = device_patterns(gpu, guesses, subsets.answers)

    def costs(self, sets: Array, metric: Metric, limit: int) -> Array:
        out = np.empty(len(sets), np.int64)
        step = max(1, CALL_CELLS // self._launcher.width)
        for start in range(0, len(sets), step):
            part = sets[start : start + step]
            out[start : start + step] = self._launcher.run(self._matrix, part, metric, 1)[:, 0]
        return out.clip(max=limit + 1)
