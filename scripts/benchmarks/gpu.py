"""The CUDA kernels, against the device's own limits."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import gpu_words as gw
from benchmarks.matrix import large_file_row
from benchmarks.measure import Row, medians, process_row, seconds_text
from benchmarks.openers import ranking_rows
from gpu_words.backends.cuda.matrix import MAX_TERMS, DeviceAnswers
from gpu_words.backends.cuda.probe import find_gpu
from gpu_words.backends.host.terms import term_bands
from gpu_words.support.arrays import round_up
from gpu_words.words.letters import code_points

LAUNCHES = 50


def rows(options: Namespace) -> Iterator[Row]:
    if options.backend != "cuda":
        return
    yield _matrix_kernels()
    wordle = gw.load_words("wordle")
    to_host = partial(gw.pattern_matrix, wordle, wordle, "cuda")
    yield Row("GPU matrix, words to host array", seconds_text(*medians(to_host, rounds=11)))

    five = partial(gw.find_disjoint_sets, gw.load_words("words-alpha"), backend="cuda")
    search, whole = medians(lambda: five().stats.seconds["search"], five, rounds=51)
    yield Row("GPU five words, search", seconds_text(search), target="< 1 ms", met=search < 1e-3)
    yield Row("GPU five words, list to sets", seconds_text(whole))

    yield from ranking_rows("GPU openers", "cuda")
    for command in ("pattern-matrix", "fivewords", "openers"):
        yield process_row(f"{command} --backend cuda", 2)
    yield process_row("pattern-matrix --backend cuda", 25, cold=True)
    yield large_file_row("GPU matrix", "cuda")


def _matrix_kernels() -> Row:
    gpu, letters = find_gpu(), code_points(gw.load_words("wordle"))
    cupy, side = gpu.cupy, len(letters)
    answers = DeviceAnswers(gpu, letters)
    ((_, terms),) = term_bands(letters, MAX_TERMS)
    terms = terms._replace(keys=cupy.asarray(terms.keys), ids=cupy.asarray(terms.ids))
    term_rows = cupy.empty(terms.count * round_up(side, 16) // 4, np.uint32)
    out = cupy.empty(side * side, np.uint8)

    def kernels() -> None:
        answers.build_terms(terms, 0, side, term_rows)
        answers.sum_terms(terms, side, term_rows, out)

    # CuPy fills an array with zeros by cudaMemsetAsync.
    trials = (partial(_queued, cupy, work) for work in (kernels, partial(out.fill, 0)))
    ours, memset = medians(*trials, rounds=5)
    against, share = f"device memset: {seconds_text(memset)}", memset / ours
    what = f"GPU matrix kernels, {side:,}²"
    return Row(what, seconds_text(ours), against, f"{share:.0%}", "≥ 70%", share >= 0.7)


def _queued(cupy: Any, work: Callable[[], None]) -> float:
    """The device's time for one of many launches in a row."""
    start, stop = cupy.cuda.Event(), cupy.cuda.Event()
    start.record()
    for _ in range(LAUNCHES):
        work()
    stop.record()
    stop.synchronize()
    return float(cupy.cuda.get_elapsed_time(start, stop)) / 1000 / LAUNCHES
