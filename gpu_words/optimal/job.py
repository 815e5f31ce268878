"""The search over many openers, as a job. A part is an opener, and so is an entry's id."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gpu_words.backends.layouts.score import Subsets
from gpu_words.backends.layouts.search import IMPOSSIBLE
from gpu_words.backends.protocol import Backend
from gpu_words.game.game import Game
from gpu_words.game.metrics import Metric
from gpu_words.game.split import split_blind
from gpu_words.optimal.prover import Prover, Settings
from gpu_words.runner.job import Entry, Outcome


@dataclass(frozen=True)
class OptimalJob:
    game: Game
    settings: Settings
    openers: tuple[int, ...]
    keep: int

    @property
    def core_seconds(self) -> float:
        return self.game.scoring_seconds * (20 + 2 * len(self.openers))

    def options(self) -> dict[str, Any]:
        return {
            "job": "optimal",
            "hard": self.settings.hard,
            "max_guesses": self.settings.max_guesses,
            "breadth": self.settings.breadth,
            "keep": self.keep,
        }

    def parts(self) -> Sequence[int]:
        return self.openers

    def parts_at_once(self, backend: Backend, has_bound: bool) -> int:
        """With no bound a poor opener takes minutes, so until there is one, all share the best."""
        return backend.cores if has_bound and len(self.openers) > 4 * backend.cores else 1

    def open(self, backend: Backend) -> "OpenerWorker":
        return OpenerWorker(self, backend)


class OpenerWorker:
    def __init__(self, job: OptimalJob, backend: Backend) -> None:
        self._job, self._backend = job, backend
        self.prover = Prover(job.game, job.settings, backend)

    def run(self, part: int, bound: Entry | None) -> Outcome:
        limit = IMPOSSIBLE if bound is None else bound[0] + (part < bound[1])
        threads = self._backend.cores // self._job.parts_at_once(self._backend, bound is not None)
        total = self.prover.total(self.prover.root, part, limit, threads)
        return Outcome(np.array([[total, part]], np.int64)) if total < limit else Outcome()


def promising_first(game: Game, backend: Backend) -> list[int]:
    """Every guess, by the number of groups that it leaves, and then by how even they are."""
    everything = Subsets.of(game.answer_letters, *split_blind(game))
    costs = backend.total_costs(game.guess_letters, everything, game.tables)
    merged = costs[:, Metric.groups].copy()
    merged[game.guess_of_answer] -= 1
    return list(np.lexsort((costs[:, Metric.expected], merged)).tolist())
