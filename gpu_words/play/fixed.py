"""The strategies that rank the words once, and then play the best candidate."""

from collections.abc import Sequence

import numpy as np

from gpu_words.backends.protocol import Backend
from gpu_words.game.game import Game
from gpu_words.game.metrics import Metric
from gpu_words.game.node import Node
from gpu_words.play.scored import all_costs
from gpu_words.support.arrays import Array
from gpu_words.words.counts import LetterCounts


class Fixed:
    def __init__(self, game: Game, keys: Sequence[Array], opens_freely: bool = False) -> None:
        """`keys` rank the guesses, the first deciding most, low before high.

        Ties go to the heaviest, then to the alphabet. A guess that is no answer counts as the
        lightest answer does, so that equal weights change nothing.
        """
        self.keys = list(keys)
        if game.weights is not None:
            self.keys.append(-np.maximum(game.guess_weights, game.weights.min()))
        self.order = np.lexsort(self.keys[::-1])
        self.ranks = np.argsort(self.order)
        self._opens_freely = opens_freely

    def choose(self, nodes: Sequence[Node]) -> list[int]:
        return [
            int(self.order[0])
            if self._opens_freely and not node.turns
            else int(self.order[self.ranks[node.candidates()].min()])
            for node in nodes
        ]


def opener_rank(game: Game, backend: Backend) -> Fixed:
    return Fixed(game, [all_costs(Node.start(game, "normal"), backend)[:, Metric.expected]], True)


def letters(game: Game) -> Fixed:
    return Fixed(game, [-LetterCounts(game.answer_letters).word_counts(game.guess_letters)])


def cooccurrence(game: Game) -> Fixed:
    counts = LetterCounts(game.answer_letters)
    ids = counts.ids(game.guess_letters)
    distinct = (counts.distinct_ids(game.guess_letters) < len(counts.alphabet)).sum(axis=1)
    together = np.max([counts.pairs[column[:, None], ids].min(axis=1) for column in ids.T], axis=0)
    in_place = counts.positions[ids, np.arange(game.length)].sum(axis=1)
    return Fixed(game, [-distinct, -together, -in_place])
