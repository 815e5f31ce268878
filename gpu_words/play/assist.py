"""Advises on a live game."""

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gpu_words.game.figures import figures
from gpu_words.game.game import Game
from gpu_words.game.metrics import NO_LIMIT, Metric
from gpu_words.game.node import Node
from gpu_words.game.turns import TypedTurn, replay
from gpu_words.play.fixed import Fixed
from gpu_words.play.optimal import Optimal
from gpu_words.play.scored import Scored, all_costs, tie_keys
from gpu_words.play.solve import PlayedTurn
from gpu_words.play.strategies import Player, Strategy
from gpu_words.support.arrays import Array
from gpu_words.support.errors import InputError, check_integer
from gpu_words.support.files import StrPath
from gpu_words.support.lazy import cached_property
from gpu_words.trees.tree import Tree
from gpu_words.words.builtin import builtin_text
from gpu_words.words.game_lists import GameName, game_lists
from gpu_words.words.rows import Source
from gpu_words.words.weights import WeightSource

COMMON_WORDS = "scowl70"


@dataclass(frozen=True)
class Suggestion:
    word: str
    expected: float  # Candidates left on average.
    entropy: float
    is_candidate: bool
    mean: float | None = (
        None  # By the optimal strategy: the guesses still needed, this one included.
    )


@dataclass(frozen=True)
class Advice:
    remaining: int
    candidates: tuple[str, ...]
    widened: bool  # No answer fits, so the candidates come from all the guesses.
    solved: bool
    suggestions: tuple[Suggestion, ...]  # The strategy's own guess first. Empty once solved.
    turns: tuple[PlayedTurn, ...]


def assist(
    guesses: Sequence[str] | None = None,
    answers: Sequence[str] | None = None,
    turns: Iterable[TypedTurn] = (),
    strategy: Strategy = "entropy",
    *,
    top: int = 5,
    opener: str | None = None,
    hard: bool = False,
    strict: bool = False,
    tree: Tree | StrPath | None = None,
    max_guesses: int = 6,
    breadth: int | None = None,
    backend: str = "auto",
    threads: int | None = None,
    game: GameName | None = None,
    weights: WeightSource | None = None,
    exclude: Source | None = None,
) -> Advice:
    """The candidates and the `top` next guesses, after turns such as ("crane", "GYYBB")."""
    player = Player(
        Game.of(game_lists(guesses, answers, game, weights, exclude)),
        strategy,
        opener=opener,
        hard=hard,
        strict=strict,
        tree=tree,
        max_guesses=max_guesses,
        breadth=breadth,
        backend=backend,
        threads=threads,
    )
    return Assistant(player, top).advise(turns)


class Assistant:
    """Advice for one player, who may ask many times."""

    def __init__(self, player: Player, top: int) -> None:
        self._player, self._game, self._top = player, player.game, check_integer("top", top, 1)
        self.gives_means = isinstance(player.chooser, Optimal)

    def advise(self, typed: Iterable[TypedTurn]) -> Advice:
        node, turns = self._replay(typed)
        is_widened = node.game is not self._game
        candidates = np.sort(node.candidates())
        if is_widened:
            logging.getLogger("gpu_words").info(
                "no listed answer fits, so the candidates are the guesses that do, common first"
            )
            candidates = candidates[np.argsort(~self._is_common[candidates], kind="stable")]
        words = tuple(self._game.guesses[guess] for guess in candidates.tolist())
        suggestions = () if node.is_won else self._suggest(node, is_widened)
        return Advice(len(words), words, is_widened, node.is_won, suggestions, turns)

    def _replay(self, typed: Iterable[TypedTurn]) -> tuple[Node, tuple[PlayedTurn, ...]]:
        nodes = [self._player.start, *replay(self._player.start, typed, self._widened)]
        return nodes[-1], tuple(
            PlayedTurn(*node.spelled_turns()[-1], len(node.members)) for node in nodes[1:]
        )

    def _widened(self, node: Node) -> Node:
        if len((wide := self._wide_start.after_all(node.turns)).members):
            return wide
        *before, turn = node.turns
        for number, earlier in enumerate([None, *before]):
            if not len(self._wide_start.after_all([turn, earlier] if earlier else [turn]).members):
                cause = f"fits both this and turn {number}" if earlier else "gives that feedback"
                raise InputError(f"no allowed word {cause}. Check the colours.")
        raise InputError("no allowed word fits both this and the turns before. Check the colours.")

    def _suggest(self, node: Node, is_widened: bool) -> tuple[Suggestion, ...]:
        count, player = len(node.members), self._player
        costs = all_costs(node, player.backend)
        is_candidate = np.zeros(len(costs), np.bool_)
        is_candidate[node.candidates()] = True
        metric = player.chooser.metric if isinstance(player.chooser, Scored) else Metric.entropy
        keys = tie_keys(node, costs[:, metric])
        if is_widened:
            order = np.lexsort((keys, ~(is_candidate & self._is_common)))
        elif isinstance(player.chooser, Fixed):
            order = player.chooser.order
            order = order[is_candidate[order]] if node.turns else order
        else:
            order = np.argsort(keys, kind="stable")
        is_useful = is_candidate | (costs[:, Metric.groups] < count - 1) & (keys < NO_LIMIT)
        best = order[is_useful[order]][: self._top].tolist()
        if is_widened or isinstance(player.chooser, Scored):  # The order has its guess first.
            forced = player.forced_guess(node)
            first = [] if forced is None else [forced]
        else:
            first = player.choose([node])
        ids = list(dict.fromkeys(first + best))[: self._top]
        means: list[float | None] = [None] * len(ids)
        if isinstance(player.chooser, Optimal) and not is_widened:
            known = dict(zip(ids, player.chooser.means(node, ids), strict=True))
            ids[1:] = sorted(ids[1:], key=lambda guess: known[guess] or math.inf)
            means = [known[guess] for guess in ids]
        shown = figures(node.game, costs[ids], node.members)
        return tuple(
            map(
                Suggestion,
                [self._game.guesses[guess] for guess in ids],
                shown.expected.tolist(),
                shown.entropy.tolist(),
                is_candidate[ids].tolist(),
                means,
            )
        )

    @cached_property
    def _wide_start(self) -> Node:
        guesses = self._game.guesses
        return Node.start(Game(guesses, guesses), self._player.start.rules.mode)

    @cached_property
    def _is_common(self) -> Array:
        common = set(builtin_text(COMMON_WORDS).split())
        return np.fromiter(map(common.__contains__, self._game.guesses), np.bool_)
