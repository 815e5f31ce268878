"""The strategies that score every legal guess on the candidates."""

from collections.abc import Iterator, Sequence

import numpy as np

from gpu_words.backends.layouts.score import Subsets
from gpu_words.backends.protocol import Backend
from gpu_words.game.metrics import NO_LIMIT, Metric
from gpu_words.game.node import Node
from gpu_words.game.split import Groups
from gpu_words.support.arrays import Array

FEW = 12  # Among more candidates than this, one rarely tells the others apart.
BATCH_COSTS = 1 << 19  # Guesses times positions, in one call.


class Scored:
    """The legal guess with the best score. Ties go to a candidate, then to the alphabet."""

    def __init__(self, metric: Metric, backend: Backend) -> None:
        self.metric, self._backend = metric, backend

    def choose(self, nodes: Sequence[Node]) -> list[int]:
        # Nothing beats a candidate that tells all the others apart, and among two, either does.
        guesses = {s: min(s.candidates().tolist()) for s in nodes if len(s.members) <= 2}
        for batch in _batches([s for s in nodes if 2 < len(s.members) <= FEW]):
            guesses.update(self._perfect_candidates(batch))
        for batch in _batches([s for s in nodes if s not in guesses]):
            costs = self._costs(batch[0].game.guess_letters, batch)
            guesses.update(zip(batch, map(_best_guess, batch, costs), strict=True))
        return [guesses[node] for node in nodes]

    def _perfect_candidates(self, nodes: Sequence[Node]) -> Iterator[tuple[Node, int]]:
        candidates = np.concatenate([node.candidates() for node in nodes])
        costs, start = self._costs(nodes[0].game.guess_letters[candidates], nodes), 0
        for node, row in zip(nodes, costs, strict=True):
            own = slice(start, start + len(node.members))
            if perfect := candidates[own][row[own] == 0].tolist():
                yield node, min(perfect)
            start = own.stop

    def _costs(self, guesses: Array, nodes: Sequence[Node]) -> Array:
        """(nodes, guesses)"""
        tables = nodes[0].game.tables
        return self._backend.subset_costs(guesses, _subsets(nodes), tables, self.metric).T


def _best_guess(node: Node, costs: Array) -> int:
    """The first of the lowest `tie_keys`, in one pass over the guesses."""
    if (legal := node.legal()) is not None:
        costs = np.where(legal, costs, NO_LIMIT)
    best, candidates = costs.argmin(), node.candidates()
    return int(min(candidates[costs[candidates] == costs[best]].tolist(), default=best))


def _batches(nodes: Sequence[Node]) -> Iterator[Sequence[Node]]:
    step = max(1, BATCH_COSTS // len(nodes[0].game.guesses)) if nodes else 1
    return (nodes[start : start + step] for start in range(0, len(nodes), step))


def all_costs(node: Node, backend: Backend) -> Array:
    """(guesses, metrics) on the candidates."""
    return backend.total_costs(node.game.guess_letters, _subsets([node]), node.game.tables)


def tie_keys(node: Node, costs: Array) -> Array:
    """Lower is better: by cost, then for a candidate. An illegal guess gets NO_LIMIT."""
    keys: Array = 2 * costs + 1
    keys[node.candidates()] -= 1
    if (legal := node.legal()) is not None:
        keys[~legal] = NO_LIMIT
    return keys


def _subsets(nodes: Sequence[Node]) -> Subsets:
    return Subsets.of(nodes[0].game.answer_letters, *Groups.of([node.members for node in nodes]))
