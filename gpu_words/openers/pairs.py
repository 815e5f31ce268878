"""Lists the pairs of guesses that can reach a given cost."""

import math
from collections.abc import Iterator

import numpy as np

from gpu_words.backends.layouts.score import Subsets
from gpu_words.game.game import Game
from gpu_words.game.metrics import NO_LIMIT, Metric
from gpu_words.support.arrays import Array
from gpu_words.words.counts import LetterCounts

SHARED_LETTERS = 4  # Of a guess, that the bound looks for in its partner.
_MARGIN = 1e-6  # Bits. Far more than the rounding of the floats and of the fixed point.


class Pairs:
    """Each pair once: a lead, with a partner that has more entropy, or as much and comes earlier.

    The lead is the worse word because its large groups rule a pair out soonest.
    """

    def __init__(self, game: Game, subsets: Subsets, entropy_costs: Array) -> None:
        self._answers = len(game.answers)
        self._tables = game.tables
        self._bits = game.tables.entropy(entropy_costs, self._answers)
        self._leads = np.argsort(entropy_costs, kind="stable")
        self._rank = np.argsort(self._leads).astype(np.int32)
        self._subset_of = np.repeat(np.arange(len(subsets.starts) - 1), np.diff(subsets.starts))

        counts = LetterCounts(game.answer_letters)
        self._letters = counts.distinct_ids(game.guess_letters)
        self._frequency = counts.frequency.tolist()
        self._in_guesses = _holders(self._letters, len(self._frequency))
        self._in_answers = _holders(counts.ids(subsets.answers), len(self._frequency))
        self._shared: dict[tuple[int, ...], float] = {}

    def batches(self, lead: int, metric: Metric | None, limit: int) -> Iterator[Array]:
        """The pairs of the `lead`th best word, less some that surely cost more than `limit`."""
        guess = self._leads[lead]
        is_partner = self._rank < lead
        needed = self._least_entropy(metric, limit) - self._bits[guess] - _MARGIN
        if needed > self._bits[self._leads[0]]:
            return
        if needed > -self._bits[guess]:
            is_partner &= self._bits - self._overlap(guess) >= needed
        partners = np.flatnonzero(is_partner)
        pairs = np.empty((len(partners), 2), np.int32)
        pairs[:, 0], pairs[:, 1] = guess, partners
        yield pairs

    def _least_entropy(self, metric: Metric | None, limit: int) -> float:
        """No split that costs at most `limit` has fewer bits than this."""
        if limit >= NO_LIMIT or metric is None or metric is Metric.groups:
            return 0.0
        if metric is Metric.entropy:
            return float(self._tables.entropy(np.array(limit), self._answers))
        # An answer's group has a mean log size of at most the log of its mean, or largest, size.
        size = limit / self._answers + 1 if metric is Metric.expected else limit + 1
        return math.log2(self._answers / size)

    def _overlap(self, guess: int) -> Array:
        """For each partner, bits that both words tell: which shared letters the answer has."""
        letters = sorted(self._letters[guess].tolist(), key=lambda i: (-self._frequency[i], i))
        choices: list[tuple[int, ...]] = [()]
        shared = np.zeros(len(self._rank), np.uint8)
        for letter in letters[:SHARED_LETTERS]:
            shared += self._in_guesses[letter] * np.uint8(len(choices))
            choices += [(*choice, letter) for choice in choices]
        return np.array([self._shared_bits(choice) for choice in choices]).take(shared)

    def _shared_bits(self, letters: tuple[int, ...]) -> float:
        """The entropy of the subset, with which of these letters the answer has."""
        if letters not in self._shared:
            groups = self._subset_of
            for letter in letters:
                groups = 2 * groups + self._in_answers[letter]
            cost = self._tables.n_log_n[np.bincount(groups)].sum()
            self._shared[letters] = float(self._tables.entropy(cost, self._answers))
        return self._shared[letters]


def _holders(ids: Array, letters: int) -> Array:
    holders = np.zeros((letters, len(ids)), np.uint8)
    holders[ids, np.arange(len(ids))[:, None]] = 1
    return holders
