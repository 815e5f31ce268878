"""Ranking pairs or triples, as a job. A set's id is its sorted guess ids, read as digits."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gpu_words.backends.host.triples import Triples
from gpu_words.backends.layouts.score import Subsets
from gpu_words.backends.protocol import Backend
from gpu_words.game.game import Game
from gpu_words.game.metrics import NO_LIMIT, Metric
from gpu_words.game.split import split_blind
from gpu_words.openers.letter_costs import LetterCosts
from gpu_words.openers.pairs import Pairs
from gpu_words.runner.job import Entry, Leaders, Outcome
from gpu_words.support.arrays import Array
from gpu_words.support.lazy import cached_property
from gpu_words.support.progress import Share
from gpu_words.support.threads import map_parts

PART_CELLS = 1 << 30  # About a second of scoring pairs, if none were ruled out.
TRIPLES_A_PAIR = 4  # How much more work a lead's triples are than its pairs, roughly.


@dataclass(frozen=True)
class SetJob:
    """Finds the best sets, and counts the sets that are better than each of `targets`.

    With `worst_first` it finds the worst, as entries whose cost and id are negated.
    """

    game: Game
    size: int
    sort: str
    after: tuple[int, ...]
    keep: int = 0
    worst_first: bool = False
    targets: tuple[Entry, ...] = ()

    @property
    def leads_a_part(self) -> int:
        cells = len(self.game.guesses) * len(self.game.answers)
        return max(1, PART_CELLS // (cells * (TRIPLES_A_PAIR if self.size == 3 else 1)))

    @property
    def core_seconds(self) -> float:
        if self.size == 3:  # Only the CPU's kernel rules triples out, so a GPU never ends sooner.
            return 0.0
        return self.game.scoring_seconds * len(self.game.guesses) / 30  # Bounds spare the rest.

    def options(self) -> dict[str, Any]:
        return {
            "job": "openers",
            "size": self.size,
            "sort": self.sort,
            "after": [self.game.guesses[guess] for guess in self.after],
            "keep": self.keep,
            "worst_first": self.worst_first,
            "targets": self.targets,
            "leads_a_part": self.leads_a_part,
        }

    def parts(self) -> Sequence[int]:
        parts = range(-(-len(self.game.guesses) // self.leads_a_part))
        return parts[::-1] if self.worst_first else parts

    def most_parts(self, has_bound: bool) -> int:
        return sys.maxsize

    def open(self, backend: Backend) -> "_SetWorker":
        return _SetWorker(self, SetCosts(self.game, self.after, backend), backend)


class SetCosts:
    """The costs of any sets of guesses, played after some others."""

    def __init__(
        self, game: Game, after: tuple[int, ...], backend: Backend, only: Array | None = None
    ) -> None:
        """With `only`, it holds just those guesses, and a set is made of places in that array."""
        self.game, self._after, self._backend = game, np.array(after, np.int64), backend
        self._ids = np.arange(len(game.guesses)) if only is None else only
        self.subsets = Subsets.of(game.answer_letters, *split_blind(game, after))
        self._scorer = backend.set_scorer(game.guess_letters[self._ids], self.subsets, game.tables)

    @cached_property
    def _letters(self) -> LetterCosts:
        return LetterCosts(self.game, self._after)

    @cached_property
    def singles(self) -> Array:
        return self._backend.total_costs(self.game.guess_letters, self.subsets, self.game.tables)

    def of(self, sets: Array, sort: str, limit: int = NO_LIMIT) -> Array:
        """Exact up to `limit`, and otherwise above it."""
        if sort == "letters":
            return self._letters.costs(self._ids.take(sets))
        return self._scorer.costs(sets, Metric[sort], limit)

    def letter_scores(self, sets: Array) -> Array:
        return self._letters.scores(self._ids.take(sets))


def encode_sets(sets: Array, guesses: int) -> Array:
    ids: Array = np.sort(sets, axis=1).astype(np.int64) @ guesses ** np.arange(sets.shape[1])[::-1]
    return ids


def decode_sets(ids: Array, guesses: int, size: int) -> Array:
    sets: Array = ids[:, None] // guesses ** np.arange(size)[::-1] % guesses
    return sets.astype(np.int32)


class _SetWorker:
    def __init__(self, job: SetJob, costs: SetCosts, backend: Backend) -> None:
        self._job, self._costs, self._backend = job, costs, backend
        self._metric = Metric.__members__.get(job.sort)
        self._source = (
            Pairs(job.game, costs.subsets, costs.singles[:, Metric.entropy])
            if job.size == 2
            else Triples(job.game)
        )

    def run(self, parts: Sequence[int], bound: Entry | None, share: Share) -> list[Outcome]:
        return map_parts(lambda part: self._run(part, bound), parts, self._backend.threads)

    def _run(self, part: int, bound: Entry | None) -> Outcome:
        job, leaders = self._job, Leaders(self._job.keep, bound)
        leaders.add(Outcome(counts=(0,) * len(job.targets)))
        first = part * job.leads_a_part
        leads = range(first, min(len(job.game.guesses), first + job.leads_a_part))
        for lead in leads[::-1] if job.worst_first else leads:
            for sets in self._batches(lead, leaders.bound):
                if len(sets):
                    leaders.add(self._score(sets, leaders.bound))
        return leaders.outcome()

    def _limit(self, bound: Entry | None) -> int:
        """The highest cost that matters."""
        if self._job.worst_first or (self._job.keep and bound is None):
            return NO_LIMIT
        return max(cost for cost, _ in [*self._job.targets, *([bound] if bound else [])])

    def _batches(self, lead: int, bound: Entry | None) -> Iterator[Array]:
        if isinstance(self._source, Pairs):
            return self._source.batches(lead, self._metric, self._limit(bound))
        return self._source.batches(lead)

    def _score(self, sets: Array, bound: Entry | None) -> Outcome:
        job, limit = self._job, self._limit(bound)
        if job.worst_first and bound and self._metric is not None:
            # A set is no worse than any one of its words.
            is_poor = self._costs.singles[:, self._metric] >= -bound[0]
            sets = sets[is_poor[sets].all(axis=1)]
        costs = self._costs.of(sets, job.sort, limit)
        matters = costs >= -bound[0] if job.worst_first and bound else costs <= limit
        costs, ids = costs[matters], encode_sets(sets[matters], len(job.game.guesses))
        counts = tuple(
            int(np.count_nonzero((costs < cost) | (costs == cost) & (ids < target)))
            for cost, target in job.targets
        )
        entries = np.stack([costs, ids], axis=1)[: len(costs) if job.keep else 0]
        return Outcome(-entries if job.worst_first else entries, counts)
