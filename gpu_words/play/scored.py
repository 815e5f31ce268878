"""The strategies that score every legal guess on the candidates."""

from collections.abc import Sequence

import numpy as np

from gpu_words.backends.layouts import Array, Subsets
from gpu_words.backends.protocol import Backend
from gpu_words.play.state import State
from gpu_words.scores import NO_LIMIT, Metric

BATCH_COSTS = 1 << 21  # Guesses times positions, in one call.


class Scored:
    """The legal guess with the best score. Ties go to a candidate, then to the alphabet."""

    def __init__(self, metric: Metric, backend: Backend) -> None:
        self.metric, self._backend = metric, backend

    def choose(self, states: Sequence[State]) -> list[int]:
        guesses = [-1] * len(states)
        hard: list[int] = []
        for number, state in enumerate(states):
            if len(state.members) <= 2:  # Any candidate tells these apart.
                guesses[number] = min(state.candidates().tolist())
            else:
                hard.append(number)
        step = max(1, BATCH_COSTS // len(states[0].game.guesses))
        for start in range(0, len(hard), step):
            batch = hard[start : start + step]
            for number, guess in zip(batch, self._best([states[n] for n in batch]), strict=True):
                guesses[number] = guess
        return guesses

    def _best(self, states: Sequence[State]) -> list[int]:
        game = states[0].game
        costs = self._backend.subset_costs(
            game.guess_letters, _subsets(states), game.tables, self.metric
        )
        return [
            int(tie_keys(state, column).argmin())
            for state, column in zip(states, costs.T, strict=True)
        ]


def all_costs(state: State, backend: Backend) -> Array:
    """(guesses, metrics) on the candidates."""
    return backend.total_costs(state.game.guess_letters, _subsets([state]), state.game.tables)


def tie_keys(state: State, costs: Array) -> Array:
    """Lower is better: by cost, then for a candidate. An illegal guess gets NO_LIMIT."""
    keys = 2 * costs + 1
    keys[state.candidates()] -= 1
    if (legal := state.legal()) is not None:
        keys[~legal] = NO_LIMIT
    return keys


def _subsets(states: Sequence[State]) -> Subsets:
    members = np.concatenate([state.members for state in states])
    starts = np.cumsum([0, *(len(state.members) for state in states)])
    return Subsets(states[0].game.answer_letters[members], starts)
