"""Grades a finished game."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gpu_words.backends import choose_backend
from gpu_words.backends.protocol import Backend
from gpu_words.game.feedback import format_pattern, pattern
from gpu_words.game.game import Game, word_sequence
from gpu_words.game.metrics import Metric
from gpu_words.game.node import Node
from gpu_words.game.rules import mode_of
from gpu_words.play.scored import all_costs, tie_keys
from gpu_words.support.errors import InputError


@dataclass(frozen=True)
class GradedTurn:
    guess: str
    feedback: str
    before: int  # Candidates.
    after: int
    best: str
    skill: int  # From 0 to 100, as is luck.
    luck: int


@dataclass(frozen=True)
class Review:
    answer: str
    widened: bool  # The answer is not on the list, so every guess counted as a candidate.
    turns: tuple[GradedTurn, ...]


def review(
    guesses: Sequence[str],
    answers: Sequence[str],
    played: Iterable[str],
    answer: str | None = None,
    *,
    hard: bool = False,
    strict: bool = False,
    backend: str = "auto",
    threads: int | None = None,
) -> Review:
    """Grade each guess that was `played`. The answer is the last of them, unless it is given."""
    game = Game(guesses, answers)
    engine = choose_backend(backend, threads, game.scoring_seconds)
    ids = []
    for number, word in enumerate(word_sequence(played), 1):
        try:
            ids.append(game.guess_id(word))
        except InputError as error:
            raise InputError(f"turn {number}: {error}") from None
    if not ids:
        raise InputError("there is no game to review. Give its guesses, in order.")
    answer_id = ids[-1] if answer is None else game.guess_id(answer)
    answer = game.guesses[answer_id]
    if answer_id in ids[:-1]:
        won = ids.index(answer_id) + 1
        raise InputError(f"turn {won + 1}: '{answer}' was found on turn {won}. Drop later guesses.")
    is_widened = answer not in game.answers
    if is_widened:
        logging.getLogger("gpu_words").info(
            "'%s' is not a listed answer, so every allowed guess counts as a candidate", answer
        )
        game = Game(game.guesses, game.guesses)

    node, turns = Node.start(game, mode_of(hard, strict)), []
    for number, guess in enumerate(ids, 1):
        node.rules.check(guess, node.legal(), f"turn {number}: ")
        code = pattern(game.guesses[guess], answer)
        after = node.after(guess, code)
        best, skill = _skill(node, guess, engine)
        turns.append(
            GradedTurn(
                guess=game.guesses[guess],
                feedback=format_pattern(code, game.length),
                before=len(node.members),
                after=len(after.members),
                best=game.guesses[best],
                skill=skill,
                luck=_luck(node, guess, code),
            )
        )
        node = after
    return Review(answer, is_widened, tuple(turns))


def _skill(node: Node, guess: int, backend: Backend) -> tuple[int, int]:
    """The best guess by entropy, and this one's worth as a percentage of that one's.

    A guess is worth its bits, plus its chance of winning at once. Only a tie with the best is 100.
    """
    costs = all_costs(node, backend)[:, Metric.entropy]
    keys = tie_keys(node, costs)
    best, count = int(keys.argmin()), len(node.members)
    if keys[guess] == keys[best]:
        return guess, 100
    pair = [guess, best]
    worth = node.game.tables.entropy(costs[pair], count) + np.isin(pair, node.candidates()) / count
    return best, min(99, round(100 * worth[0] / worth[1]))


def _luck(node: Node, guess: int, code: int) -> int:
    """The percentage of the candidates that would have left more, with ties as halves."""
    groups, _, codes = node.split(guess)
    sizes = groups.sizes
    left = np.where(codes == node.game.all_green, 0, sizes)
    real = left[codes == code][0]
    return round(
        float(100 * (sizes[left > real].sum() + sizes[left == real].sum() / 2) / sizes.sum())
    )
