"""A first limit for ranking all triples, from a local search. Any real triples give a true one."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from gpu_words.backends.protocol import Backend
from gpu_words.game.game import Game
from gpu_words.game.metrics import Metric
from gpu_words.openers.blind import subsets_after
from gpu_words.openers.lineup import decode_sets, encode_sets
from gpu_words.runner.job import Entry, Leaders, Outcome
from gpu_words.support.arrays import Array

MOST_STEPS = 160
GUESSES_A_STEP = 64  # Short lists get fewer steps, as they have little to gain.
_POOL = 64  # The triples whose words are exchanged.


def first_limit(
    game: Game, after: tuple[int, ...], metric: Metric, keep: int, backend: Backend
) -> Entry | None:
    """The `keep`th best of some good triples. A step holds two words and tries every third."""
    guesses, leaders = len(game.guesses), Leaders(max(keep, _POOL))
    steps = min(MOST_STEPS, max(8, guesses // GUESSES_A_STEP))
    tried: set[tuple[int, ...]] = set()

    def costs_with(words: tuple[int, ...]) -> Array:
        subsets = subsets_after(game, (*after, *words))
        return backend.total_costs(game.guess_letters, subsets, game.tables)[:, metric]

    def step(pair: tuple[int, ...]) -> tuple[int, ...]:
        """Returns the best triple that has the pair."""
        costs, thirds = costs_with(pair), np.setdiff1d(np.arange(guesses), pair)
        triples = np.column_stack([np.tile(pair, (len(thirds), 1)), thirds])
        entries = np.column_stack([costs[thirds], encode_sets(triples, guesses)])
        leaders.add(Outcome(entries[~np.isin(entries[:, 1], leaders.outcome().entries[:, 1])]))
        tried.add(pair)
        return tuple(sorted(triples[entries[:, 0].argmin()].tolist()))

    def untried(triples: list[tuple[int, ...]]) -> Iterator[tuple[int, ...]]:
        return (pair for three in triples for pair in combinations(three, 2) if pair not in tried)

    # Half of the steps climb from scattered starts, and the rest search around the best triples.
    starts = np.random.default_rng(0).integers(guesses, size=(steps, 2))
    for start in np.sort(starts[starts[:, 0] != starts[:, 1]], axis=1).tolist():
        pair: tuple[int, ...] | None = tuple(start)
        while pair and pair not in tried and 2 * len(tried) < steps:
            pair = next(untried([step(pair)]), None)
    while len(tried) < steps:
        pool = decode_sets(leaders.outcome().entries[:_POOL, 1], guesses, 3).tolist()
        if not (pair := next(untried(list(map(tuple, pool))), None)):
            break
        step(pair)
    entries = leaders.outcome().entries
    return (int(entries[keep - 1, 0]), int(entries[keep - 1, 1])) if len(entries) >= keep else None
