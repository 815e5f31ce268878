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
from gpu_words.play.likely import Likely, worth_costs
from gpu_words.play.optimal import Optimal
from gpu_words.play.outsiders import Outsiders
from gpu_words.play.scored import Scored, all_costs, tie_keys
from gpu_words.play.solve import PlayedTurn
from gpu_words.play.strategies import Player, Strategy
from gpu_words.support.arrays import Array
from gpu_words.support.errors import InputError, check_integer
from gpu_words.support.files import StrPath
from gpu_words.support.lazy import cached_property
from gpu_words.trees.tree import Tree
from gpu_words.words.builtin import builtin_text
from gpu_words.words.game_lists import GameLists, GameName, game_lists
from gpu_words.words.rows import Source
from gpu_words.words.weights import WeightSource

EVERYDAY_WORDS, KNOWN_WORDS = "common", "scowl70"

_log = logging.getLogger("gpu_words")


@dataclass(frozen=True)
class Suggestion:
    word: str
    expected: float  # Candidates left on average.
    entropy: float
    is_candidate: bool
    mean: float | None = (
        None  # By the optimal strategy: the guesses still needed, this one included.
    )
    chance: float = 0.0  # Of being the answer.


@dataclass(frozen=True)
class Advice:
    remaining: int
    candidates: tuple[str, ...]  # Heaviest first, then by the alphabet.
    widened: bool  # No answer fits, so the candidates come from all the guesses.
    solved: bool
    suggestions: tuple[Suggestion, ...]  # The strategy's own guess first. Empty once solved.
    turns: tuple[PlayedTurn, ...]
    lost: bool = False  # No guess is left. The suggestions are then for playing on.


def assist(
    guesses: Sequence[str] | None = None,
    answers: Sequence[str] | None = None,
    turns: Iterable[TypedTurn] = (),
    strategy: Strategy | None = None,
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
    lists = game_lists(guesses, answers, game, weights, exclude)
    player = Player(
        Game.of(lists),
        lists.strategy if strategy is None else strategy,
        opener=opener,
        hard=hard,
        strict=strict,
        tree=tree,
        max_guesses=max_guesses,
        breadth=breadth,
        backend=backend,
        threads=threads,
    )
    return Assistant(player, lists, top).advise(turns)


class Assistant:
    """Advice for one player, who may ask many times."""

    def __init__(self, player: Player, lists: GameLists, top: int) -> None:
        self._player, self._game, self._top = player, player.game, check_integer("top", top, 1)
        self.gives_means = isinstance(player.chooser, Optimal)
        self.is_weighted = player.game.weights is not None
        self._outsiders = Outsiders(lists)

    def advise(self, typed: Iterable[TypedTurn]) -> Advice:
        node, turns = self._replay(typed)
        is_widened = node.game is not self._game
        candidates = np.sort(node.candidates())
        if is_widened:
            _log.info(
                "no listed answer fits, so the candidates are the guesses that do, common first"
            )
            candidates = candidates[np.argsort(~self._is_known[candidates], kind="stable")]
        candidates = candidates[np.argsort(-node.game.guess_weights[candidates], kind="stable")]
        words = tuple(map(self._game.guesses._words.__getitem__, candidates.tolist()))
        if node.is_won:
            return Advice(len(words), words, is_widened, True, (), turns)
        self._outsiders.note_fitting(node)
        is_lost = len(turns) >= self._player.max_guesses
        return Advice(len(words), words, is_widened, False, self._suggest(node), turns, is_lost)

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

    def _suggest(self, node: Node) -> tuple[Suggestion, ...]:
        player, is_widened = self._player, node.game is not self._game
        costs = all_costs(node, player.backend)
        weights = node.guess_weights()
        is_candidate = weights > 0
        ids = self._best_guesses(node, costs, weights)
        means: list[float | None] = [None] * len(ids)
        if isinstance(player.chooser, Optimal) and not is_widened:
            known = dict(zip(ids, player.chooser.means(node, ids), strict=True))
            ids[1:] = sorted(
                ids[1:], key=lambda g: (known[g] or math.inf, not self._is_everyday[g])
            )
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
                (weights[ids] / weights.sum()).tolist(),
            )
        )

    def _best_guesses(self, node: Node, costs: Array, weights: Array) -> list[int]:
        """The player's own guess, then its rivals. `weights` is 0 for all but the candidates."""
        chooser, is_widened = self._player.chooser, node.game is not self._game
        metric = chooser.metric if isinstance(chooser, Scored) else Metric.entropy
        own = worth_costs(node, costs) if isinstance(chooser, Likely) else costs[:, metric]
        keys = [tie_keys(node, own)]  # The first decides most, and low is good.
        is_candidate = weights > 0
        splits = costs[:, Metric.groups] < len(node.members) - 1
        is_useful = is_candidate | splits & (keys[0] < NO_LIMIT)
        if is_widened:
            keys.insert(0, ~(is_candidate & self._is_known))
        elif isinstance(chooser, Fixed):
            keys, is_useful = [*chooser.keys], is_candidate if node.turns else is_useful

        is_last = len(node.turns) + 1 == self._player.max_guesses
        is_ranked = isinstance(chooser, Scored | Likely) or (
            is_last and isinstance(chooser, Optimal)
        )
        first = forced = self._player.forced_guess(node)
        if forced is None and not (is_widened or is_ranked):
            (first,) = chooser.choose([node])
        if is_last:  # Only winning at once counts now.
            keys, is_useful = [-weights, *keys], is_candidate
            if first is not None and weights[first] < weights.max():
                if forced is not None:
                    word = self._game.guesses[forced]
                    _log.info("one guess is left, so a likelier word takes the place of '%s'", word)
                first = None
        useful = np.flatnonzero(is_useful)
        keys = [key[useful] for key in reversed(keys)]
        if first is None:
            first = int(useful[np.lexsort(keys)[0]])
        rivals = useful[np.lexsort([~self._is_everyday[useful], *keys])]
        return [first, *rivals[rivals != first][: self._top - 1].tolist()]

    @cached_property
    def _wide_start(self) -> Node:
        return Node.start(self._game.widened(), self._player.start.rules.mode)

    @cached_property
    def _is_everyday(self) -> Array:
        return self._are_in(EVERYDAY_WORDS)

    @cached_property
    def _is_known(self) -> Array:
        return self._are_in(KNOWN_WORDS)

    def _are_in(self, name: str) -> Array:
        words = set(builtin_text(name).split())
        return np.fromiter(map(words.__contains__, self._game.guesses), np.bool_)
