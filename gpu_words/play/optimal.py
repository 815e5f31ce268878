"""The strategy that searches from each position."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gpu_words.backends import choose_backend
from gpu_words.game.game import Game
from gpu_words.game.metrics import Metric
from gpu_words.game.node import Node
from gpu_words.play.scored import Scored
from gpu_words.support.lazy import cached_property
from gpu_words.support.progress import Share, track

if TYPE_CHECKING:
    from gpu_words.optimal.search import Search

_log = logging.getLogger("gpu_words")


class Optimal:
    """Where nothing fits in the guesses left, `groups` takes over."""

    def __init__(
        self,
        game: Game,
        hard: bool,
        max_guesses: int,
        breadth: int | None,
        backend: str,
        threads: int | None,
    ) -> None:
        from gpu_words.optimal.search import Settings  # Most games need none of the search.
        from gpu_words.optimal.weights import Weights

        self._game, self._where = game, (backend, threads)
        self._settings = Settings.checked(hard, max_guesses, breadth)
        Weights(game).check_costs_fit(self._settings.max_guesses)
        self._search: Search | None = None
        self._has_failed = False

    def choose(self, nodes: Sequence[Node]) -> list[int]:
        guesses = self.best_guesses(nodes)
        stuck = [node for node, guess in zip(nodes, guesses, strict=True) if guess is None]
        if stuck and not self._has_failed:
            self._has_failed = True
            _log.info(
                "no strategy surely wins in %s guesses from here; until one does, `groups` plays",
                self._settings.max_guesses,
            )
        backend = choose_backend(*self._where, self._game.scoring_seconds)
        others = iter(Scored(Metric.groups, backend).choose(stuck) if stuck else [])
        return [next(others) if guess is None else guess for guess in guesses]

    def best_guesses(self, nodes: Sequence[Node]) -> list[int | None]:
        if not nodes[0].turns:
            return [self._opener]
        with track("searching") as task:
            return self._search_for(nodes).best_guesses(nodes, Share(task))

    def means(self, node: Node, guesses: Sequence[int]) -> list[float | None]:
        """The guesses still needed with each of these and perfect play. None if it may lose."""
        from gpu_words.backends.layouts.search import IMPOSSIBLE

        with track("searching") as task:
            search = self._search_for([node])
            totals = search.costs([node], guesses, Share(task)).tolist()
        weight = search.weights.total([node])
        return [total / weight if total < IMPOSSIBLE else None for total in totals]

    def _search_for(self, nodes: Sequence[Node]) -> Search:
        from gpu_words.optimal.search import Search, search_seconds

        if self._search is None:
            seconds = search_seconds(self._game, [len(node.members) for node in nodes])
            self._search = Search(self._game, self._settings, choose_backend(*self._where, seconds))
        return self._search

    @cached_property
    def _opener(self) -> int | None:
        from gpu_words.optimal.question import Question
        from gpu_words.optimal.rank import Ranking

        if not self._settings.breadth:
            _log.info("searching every opener. --breadth 10 is much quicker, but proves nothing")
        ranking = Ranking(Question(self._game, self._settings), 1, *self._where)
        found = ranking.best()
        self._search = ranking.search
        return found[0].words[0] if found else None
