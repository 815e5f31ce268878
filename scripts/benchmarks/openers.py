"""Openers against numpy, and pairs and triples against scoring every pair."""

import math
from argparse import Namespace
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

import gpu_words as gw
from benchmarks.measure import (
    GPUWORDS,
    Row,
    at_most,
    default_lists,
    faster,
    medians,
    process_row,
    run,
    seconds_text,
    timed,
)
from gpu_words.backends import choose_backend
from gpu_words.game.game import Game
from gpu_words.openers.sets import SetCosts
from gpu_words.support.arrays import Array

SAMPLE_LEADS = 32


def rows(options: Namespace) -> Iterator[Row]:
    yield from ranking_rows("openers, 1 thread", "cpu")
    yield process_row("openers", 2)
    yield process_row("openers --sort word-distances", 2)
    for sort in ("expected", "entropy"):
        yield from _set_rows(sort)


def bincount_seconds() -> float:
    """One pass of numpy's bincount over each row of the default lists' matrix, which is ready."""
    return timed(partial(_bincounts, _default_matrix()))


def ranking_rows(what: str, backend: str) -> Iterator[Row]:
    rank = partial(gw.rank_openers, *default_lists(), backend=backend, threads=1)
    table, objects, theirs = medians(rank, lambda: list(rank()), bincount_seconds, rounds=15)
    yield faster(f"{what}, words to ranked table", table, "`bincount` of a ready matrix", theirs, 2)
    yield Row(
        "the same, with a Python object for each row",
        seconds_text(objects),
        ratio=f"{theirs / objects:.2f}× faster",
    )


@cache
def _default_matrix() -> Array:
    matrix: Array = gw.pattern_matrix(*default_lists(), "cpu")
    return matrix


def _bincounts(matrix: Array) -> None:
    for row in matrix:
        np.bincount(row)


def _set_rows(sort: str) -> Iterator[Row]:
    """Each ranking is one whole process on one thread, which gives both its time and its memory."""
    command = [*GPUWORDS, "openers", "--sort", sort, "--threads", 1]
    few = default_lists()[1][::20]
    for size in (2, 3):  # So that no kernel is left to compile.
        gw.rank_openers(few, few, sort, size=size, top=1, backend="cpu")
    pairs, triples = (run([*command, "--size", size]) for size in (2, 3))
    what = f"ten best pairs by {sort}"
    yield faster(f"{what}, 1 thread", pairs.seconds, "scoring every pair", _every_pair(sort), 8)
    peak = pairs.peak_bytes
    yield Row(f"{what}, peak memory", f"{peak / 1e6:.0f} MB", target="< 1 GB", met=peak < 1e9)
    yield at_most(
        f"ten best triples by {sort}, 1 thread", triples.seconds, "pairs", pairs.seconds, 5
    )


def _every_pair(sort: str) -> float:
    """The seconds to score all pairs in full, scaled from a few first words with every partner."""
    game = Game(*default_lists())
    costs, guesses = SetCosts(game, (), choose_backend("cpu", 1)), len(game.guesses)
    leads = np.random.default_rng(0).choice(guesses, SAMPLE_LEADS, replace=False)
    sample = np.column_stack([leads.repeat(guesses), np.tile(np.arange(guesses), len(leads))])
    (seconds,) = medians(partial(costs.of, sample.astype(np.int32), sort), rounds=3)
    return seconds * math.comb(guesses, 2) / len(sample)
