"""The strategies that score every legal guess on the candidates."""

from collections.abc import Iterator, Sequence

import numpy as np

from gpu_words.backends.layouts.score import Subsets
from gpu_words.backends.protocol import Backend
from gpu_words.game.metrics import NO_LIMIT, Metric
from gpu_words.game.split import subsets_of
from gpu_words.play.state import State
from gpu_words.support.arrays import Array

FEW = 12  # Among more candidates than this, one rarely tells the others apart.
BATCH_COSTS = 1 << 19  # Guesses times positions, in one call.


class Scored:
    """The legal guess with the best score. Ties go to a candidate, then to the alphabet."""

    def __init__(self, metric: Metric, backend: Backend) -> None:
        self.metric, self._backend = metric, backend

    def choose(self, states: Sequence[State]) -> list[int]:
        # Nothing beats a candidate that tells all the others apart, and among two, either does.
        guesses = {s: min(s.candidates().tolist()) for s in states if len(s.members) <= 2}
        for batch in _batches([s for s in states if 2 < len(s.members) <= FEW]):
            guesses.update(self._perfect_candidates(batch))
        for batch in _batches([s for s in states if s not in guesses]):
            costs = self._costs(batch[0].game.guess_letters, batch)
            guesses.update(
                {s: int(tie_keys(s, row).argmin()) for s, row in zip(batch, costs, strict=True)}
            )
        return [guesses[state] for state in states]

    def _perfect_candidates(self, states: Sequence[State]) -> Iterator[tuple[State, int]]:
        candidates = np.concatenate([state.candidates() for state in states])
        costs, start = self._costs(states[0].game.guess_letters[candidates], states), 0
        for state, row in zip(states, costs, strict=True):
            own = slice(start, start + len(state.members))
            if perfect := candidates[own][row[own] == 0].tolist():
                yield state, min(perfect)
            start = own.stop

    def _costs(self, guesses: Array, states: Sequence[State]) -> Array:
        """(states, guesses)"""
        tables = states[0].game.tables
        return self._backend.subset_costs(guesses, _subsets(states), tables, self.metric).T


def _batches(states: Sequence[State]) -> Iterator[Sequence[State]]:
    step = max(1, BATCH_COSTS // len(states[0].game.guesses)) if states else 1
    return (states[start : start + step] for start in range(0, len(states), step))


def all_costs(state: State, backend: Backend) -> Array:
    """(guesses, metrics) on the candidates."""
    return backend.total_costs(state.game.guess_letters, _subsets([state]), state.game.tables)


def tie_keys(state: State, costs: Array) -> Array:
    """Lower is better: by cost, then for a candidate. An illegal guess gets NO_LIMIT."""
    keys: Array = 2 * costs + 1
    keys[state.candidates()] -= 1
    if (legal := state.legal()) is not None:
        keys[~legal] = NO_LIMIT
    return keys


def _subsets(states: Sequence[State]) -> Subsets:
    return subsets_of(states[0].game.answer_letters, [state.members for state in states])
