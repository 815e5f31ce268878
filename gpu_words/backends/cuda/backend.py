"""The backend protocol, on a GPU."""

from collections.abc import Iterator

from gpu_words.backends.cuda import disjoint, matrix, score
from gpu_words.backends.cuda.gpu import Gpu
from gpu_words.backends.layouts.disjoint import MaskIndex
from gpu_words.backends.layouts.score import Subsets
from gpu_words.backends.protocol import Frontiers, SetScorer
from gpu_words.game.metrics import CostTables, Metric
from gpu_words.support.arrays import Array, DeviceArray


class CudaBackend:
    name = "cuda"
    threads = 1  # One host thread feeds the device.

    def __init__(self, gpu: Gpu, cores: int) -> None:
        self.gpu, self.cores = gpu, cores

    def fill_patterns(self, guesses: Array, answers: Array, out: Array) -> None:
        start = 0
        for block in self.pattern_blocks(guesses, answers):
            out[start : start + len(block)] = block
            start += len(block)

    def pattern_blocks(self, guesses: Array, answers: Array) -> Iterator[Array]:
        return matrix.pattern_blocks(self.gpu, guesses, answers)

    def device_patterns(self, guesses: Array, answers: Array) -> DeviceArray:
        return matrix.device_patterns(self.gpu, guesses, answers)

    def frontiers(self, index: MaskIndex) -> Frontiers:
        return disjoint.CudaFrontiers(self.gpu, index)

    def total_costs(self, guesses: Array, subsets: Subsets, tables: CostTables) -> Array:
        return score.score(self.gpu, guesses, subsets, tables, None)

    def subset_costs(
        self, guesses: Array, subsets: Subsets, tables: CostTables, metric: Metric
    ) -> Array:
        return score.score(self.gpu, guesses, subsets, tables, metric)

    def set_scorer(self, guesses: Array, subsets: Subsets, tables: CostTables) -> SetScorer:
        return score.CudaSetScorer(self.gpu, guesses, subsets, tables)
