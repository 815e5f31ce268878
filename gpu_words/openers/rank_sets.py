"""Ranks pairs and triples of guesses, by up to three jobs: the best, the worst, and given sets."""

import logging
import math
from dataclasses import replace
from typing import Any

import numpy as np

from gpu_words.backends.host.triples import Triples
from gpu_words.game.game import Game
from gpu_words.game.metrics import Metric
from gpu_words.openers.rows import OpenerRanking, Selection
from gpu_words.openers.sets import SetCosts, SetJob, decode_sets, encode_sets
from gpu_words.runner.job import Outcome
from gpu_words.runner.run import Run, own_backend
from gpu_words.support.arrays import Array
from gpu_words.support.errors import InputError
from gpu_words.support.files import StrPath
from gpu_words.support.progress import track

MAX_ROWS = 1_000_000
MAX_GUESSES = 2_000_000  # So that a triple's id fits 63 bits.
_ROWS_A_STEP = 1 << 14


def rank_sets(
    game: Game,
    sort: str,
    after: tuple[int, ...],
    selection: Selection,
    backend: str,
    threads: int | None,
    checkpoint: StrPath | None,
    cluster: Any,
) -> OpenerRanking:
    size, guesses = selection.sets.shape[1], len(game.guesses)
    noun = "pairs" if size == 2 else "triples"
    _check(game, selection, checkpoint)
    if size == 3:
        logging.getLogger("gpu_words").info("ranking only the triples in which no letter repeats")
    top, bottom = selection.top, selection.bottom
    if selection.is_everything or bottom or top > MAX_ROWS:
        count = math.comb(guesses, 2) if size == 2 else Triples(game).count()
        top, bottom = count if selection.is_everything else min(top, count), min(bottom, count)
    if top + bottom > MAX_ROWS:
        raise InputError(
            f"{top + bottom:,} {noun} are too many to list; the most is {MAX_ROWS:,}. "
            "Use --top N or --bottom N with a smaller N."
        )
    job = SetJob(game, size, sort, after)

    def run(label: str, **request: Any) -> Outcome:
        return Run(replace(job, **request), backend, threads, checkpoint, cluster).finish(label)

    def scorer(ids: Array) -> tuple[SetCosts, Array]:
        """A scorer that holds just these sets' words, and the sets as rows of its matrix."""
        used, rows = np.unique(decode_sets(ids, guesses, size), return_inverse=True)
        seconds = game.scoring_seconds * len(Metric) * len(ids) / guesses
        costs = SetCosts(game, after, own_backend(backend, threads, cluster, seconds), used)
        return costs, rows.astype(np.int32).reshape(-1, size)

    ranks: dict[int, int] = {}  # By id.
    if top:
        best = run(f"ranking {noun}", keep=top).entries[:, 1].tolist()
        ranks.update((found, place + 1) for place, found in enumerate(best))
    if bottom:
        worst = run(f"finding the worst {noun}", keep=bottom, worst_first=True).entries[:, 1]
        ranks.update((-found, count - place) for place, found in enumerate(worst.tolist()))
    if targets := sorted(set(encode_sets(selection.sets, guesses).tolist()) - set(ranks)):
        costs, sets = scorer(np.array(targets))
        entries = tuple(zip(costs.of(sets, sort).tolist(), targets, strict=True))
        better = run(f"counting better {noun}", targets=entries).counts
        ranks.update((target, number + 1) for target, number in zip(targets, better, strict=True))

    if not ranks:
        logging.getLogger("gpu_words").info("these guesses make no such %s", noun)
    ids = np.array(sorted(ranks, key=ranks.__getitem__), np.int64)
    table, scores = np.empty((len(ids), len(Metric)), np.int64), None
    if len(ids):
        costs, sets = scorer(ids)
        _fill_costs(table, costs, sets)
        scores = costs.letter_scores(sets) if sort == "letters" else None
    places, played = np.array(sorted(ranks.values()), np.int64), np.array(after, np.int64)
    return OpenerRanking(game, played, places, decode_sets(ids, guesses, size), table, scores)


def _fill_costs(table: Array, costs: SetCosts, sets: Array) -> None:
    order = np.lexsort(sets.T[::-1])  # Neighbours share their first words' groups.
    with track("scoring rows") as task:
        for start in range(0, len(order), _ROWS_A_STEP):
            rows = order[start : start + _ROWS_A_STEP]
            for metric in Metric:
                table[rows, metric] = costs.of(sets[rows], metric.name)
            task.advance(len(rows) / len(order))


def _check(game: Game, selection: Selection, checkpoint: StrPath | None) -> None:
    for ids in selection.sets.tolist():
        words = [game.guesses[guess] for guess in ids]
        if len(set(words)) < len(words):
            raise InputError(f"'{' '.join(words)}' has one word twice. Give different words.")
        if len(words) == 3 and len(set("".join(words))) < 3 * game.length:
            raise InputError(
                f"'{' '.join(words)}' repeats a letter, and --size 3 ranks only triples that do "
                f"not. Score it with: {words[2]} --after {words[0]} --after {words[1]}"
            )
    if checkpoint is not None and sum(map(bool, (*selection[:2], len(selection.sets)))) > 1:
        raise InputError("a checkpoint holds one job. Give only one of --top, --bottom and WORDs.")
    if len(game.guesses) > MAX_GUESSES:
        raise InputError(f"sets of more than {MAX_GUESSES:,} guesses cannot be ranked. Use fewer.")
    game.check_matrix_fits(copies=selection.sets.shape[1] - 1)
