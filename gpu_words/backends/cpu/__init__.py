"""The CPU backend: numba kernels on threads."""

from collections.abc import Iterator

from gpu_words.backends.cpu import disjoint, matrix
from gpu_words.backends.layouts import Array, MaskIndex
from gpu_words.backends.protocol import Frontiers


class CpuBackend:
    name = "cpu"

    def __init__(self, threads: int) -> None:
        self.threads = threads

    def fill_patterns(self, guesses: Array, answers: Array, out: Array) -> None:
        matrix.fill_patterns(guesses, answers, out, self.threads)

    def pattern_blocks(self, guesses: Array, answers: Array) -> Iterator[Array]:
        return matrix.pattern_blocks(guesses, answers, self.threads)

    def frontiers(self, index: MaskIndex) -> Frontiers:
        return disjoint.CpuFrontiers(index)
