"""Advises on a live game."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpu_words.game.feedback import format_pattern, parse_pattern
from gpu_words.game.game import Game
from gpu_words.game.metrics import NO_LIMIT, Metric
from gpu_words.game.node import Node, Turn
from gpu_words.play.fixed import Fixed
from gpu_words.play.scored import Scored, all_costs, tie_keys
from gpu_words.play.solve import PlayedTurn
from gpu_words.play.strategies import Player, Strategy
from gpu_words.support.arrays import Array
from gpu_words.support.errors import InputError, check_integer
from gpu_words.support.files import StrPath
from gpu_words.trees.tree import Tree
from gpu_words.words.builtin import builtin_text

COMMON_WORDS = "scowl70"

TypedTurn = str | tuple[str, str | int]  # "crane=GYYBB", ("crane", "GYYBB") or ("crane", 14).


@dataclass(frozen=True)
class Suggestion:
    word: str
    expected: float  # Candidates left on average.
    entropy: float
    is_candidate: bool


@dataclass(frozen=True)
class Advice:
    remaining: int
    candidates: tuple[str, ...]
    widened: bool  # No answer fits, so the candidates come from all the guesses.
    solved: bool
    suggestions: tuple[Suggestion, ...]  # The strategy's own guess first. Empty once solved.
    turns: tuple[PlayedTurn, ...]


def assist(
    guesses: Sequence[str],
    answers: Sequence[str],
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
) -> Advice:
    """The candidates and the `top` next guesses, after turns such as ("crane", "GYYBB")."""
    player = Player(
        Game(guesses, answers),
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
        is_solved = bool(node.turns) and node.turns[-1][1] == self._game.all_green
        suggestions = () if is_solved else self._suggest(node, is_widened)
        return Advice(len(words), words, is_widened, is_solved, suggestions, turns)

    def _replay(self, typed: Iterable[TypedTurn]) -> tuple[Node, tuple[PlayedTurn, ...]]:
        if isinstance(typed, str) or not isinstance(typed, Iterable):
            typed = str(typed).split()
        node, turns = self._player.start, []
        for number, item in enumerate(typed.items() if isinstance(typed, Mapping) else typed, 1):
            try:
                node = self._play(node, self._parse(item))
            except InputError as error:
                shown = "=".join(map(str, item)) if isinstance(item, tuple | list) else item
                raise InputError(f"turn {number} ({shown}): {error}") from None
            guess, code = node.turns[-1]
            feedback = format_pattern(code, self._game.length)
            turns.append(PlayedTurn(self._game.guesses[guess], feedback, len(node.members)))
        return node, tuple(turns)

    def _parse(self, item: TypedTurn) -> Turn:
        parts = item.split("=") if isinstance(item, str) else item
        if not isinstance(parts, tuple | list) or len(parts) != 2:
            raise InputError("give a guess and its feedback, as in crane=GYYBB.")
        word, feedback = parts
        text = (
            feedback if isinstance(feedback, str) else format_pattern(feedback, self._game.length)
        )
        return self._game.guess_id(word), parse_pattern(text, self._game.length)

    def _play(self, node: Node, turn: Turn) -> Node:
        if node.turns and node.turns[-1][1] == self._game.all_green:
            raise InputError("the game was already won. Drop this turn.")
        node.rules.check(turn[0], node.legal())
        after = node.after(*turn)
        if not len(after.members):
            after = self._wide_start.after_all(after.turns)
        if len(after.members):
            return after
        for number, earlier in enumerate([None, *node.turns]):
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
        return tuple(
            map(
                Suggestion,
                [self._game.guesses[guess] for guess in ids],
                ((costs[ids, Metric.expected] + count) / count).tolist(),
                node.game.tables.entropy(costs[ids, Metric.entropy], count).tolist(),
                is_candidate[ids].tolist(),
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
