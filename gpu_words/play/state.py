"""Positions in a game."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gpu_words.game.feedback import format_pattern
from gpu_words.game.game import Game
from gpu_words.game.rules import Rules
from gpu_words.game.split import few_patterns
from gpu_words.support.arrays import Array
from gpu_words.words.wordlist import WordList

Turn = tuple[int, int]  # A guess's id, and its pattern.


class State:
    """A position, in ids."""

    __slots__ = ("game", "members", "rules", "turns")

    def __init__(self, game: Game, rules: Rules, members: Array, turns: tuple[Turn, ...]) -> None:
        self.game, self.rules, self.turns = game, rules, turns
        self.members = members  # The candidates, as answers, in ascending order.

    @classmethod
    def start(cls, game: Game, mode: str) -> "State":
        return cls(game, Rules(game, mode), np.arange(len(game.answers)), ())

    def child(self, turn: Turn, members: Array) -> "State":
        return State(self.game, self.rules, members, (*self.turns, turn))

    def after(self, guess: int, pattern: int) -> "State":
        return self.child((guess, pattern), self.members[self.patterns(guess) == pattern])

    def after_all(self, turns: Sequence[Turn]) -> "State":
        state = self
        for turn in turns:
            state = state.after(*turn)
        return state

    def patterns(self, guess: int) -> Array:
        """The guess's pattern against each candidate."""
        letters = self.game.guess_letters[guess : guess + 1]
        row: Array = few_patterns(letters, self.game.answer_letters[self.members])[0]
        return row

    def candidates(self) -> Array:
        """The candidates, as guesses."""
        return self.game.guess_of_answer.take(self.members)

    def legal(self) -> Array | None:
        """Which guesses are legal; None for all."""
        return self.rules.legal_after(self.turns)

    def describe(self) -> str:
        turns = " ".join(map("=".join, Position(self).turns))
        return f"after {turns}" if turns else "at the start"


class Position:
    """What a strategy of your own sees."""

    def __init__(self, state: State) -> None:
        """Internal."""
        self._state, self._game = state, state.game

    @cached_property
    def turns(self) -> tuple[tuple[str, str], ...]:
        """Each guess so far, with its feedback: ("crane", "GYYBB")."""
        words, length = self._game.guesses, self._game.length
        return tuple((words[g], format_pattern(code, length)) for g, code in self._state.turns)

    @cached_property
    def candidates(self) -> WordList:
        """The answers that fit all feedback, in the order of their list."""
        return self._words(self._state.candidates())

    @cached_property
    def guesses(self) -> WordList:
        """The legal guesses, in alphabetical order."""
        legal = self._state.legal()
        return self._game.guesses if legal is None else self._words(np.flatnonzero(legal))

    def _words(self, ids: Array) -> WordList:
        words = map(self._game.guesses._words.__getitem__, ids.tolist())
        return WordList._trusted(words, self._game.length, is_distinct=True)

    def __repr__(self) -> str:
        return f"<Position {self._state.describe()}: {len(self._state.members):,} candidates>"
