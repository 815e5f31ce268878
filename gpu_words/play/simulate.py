"""Plays every answer at once, by building the strategy's tree level by level."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from gpu_words.game.feedback import GREEN
from gpu_words.game.game import Game
from gpu_words.play.state import State
from gpu_words.play.strategies import Player, Strategy
from gpu_words.support.arrays import Array
from gpu_words.support.progress import track
from gpu_words.support.timing import Stopwatch
from gpu_words.trees.tree import Tree


@dataclass(frozen=True)
class Simulation:
    strategy: str
    opener: str
    games: int
    total: int
    mean: float
    max: int
    distribution: dict[int, int]  # How many games take each number of guesses.
    failed: tuple[str, ...] = field(repr=False)  # The answers that took too many guesses.
    games_per_second: float = field(compare=False)
    seconds: Mapping[str, float] = field(repr=False, compare=False)  # By phase.
    tree: Tree = field(repr=False)


def simulate(
    guesses: Sequence[str],
    answers: Sequence[str],
    strategy: Strategy = "entropy",
    *,
    opener: str | None = None,
    hard: bool = False,
    strict: bool = False,
    max_guesses: int = 6,
    breadth: int | None = None,
    backend: str = "auto",
    threads: int | None = None,
) -> Simulation:
    """Play every answer to its end.

    `strategy` is a name, or a function from a Position to a guess. It is asked once for each
    position, however many games pass through it.
    """
    clock = Stopwatch()
    game = Game(guesses, answers)
    player = Player(
        game,
        strategy,
        opener=opener,
        hard=hard,
        strict=strict,
        max_guesses=max_guesses,
        breadth=breadth,
        backend=backend,
        threads=threads,
    )
    states, words = [player.start], game.guesses._words
    games: list[tuple[str, ...]] = [()] * len(game.answers)
    clock.lap("prepare")
    with track(f"playing {player.name}") as task:
        while states:
            chosen = player.choose(states)
            clock.lap("choose")
            parents, states = states, []
            for child in _children(parents, chosen):
                if child.turns[-1][1] == game.all_green:
                    games[child.members[0]] = tuple([words[guess] for guess, _ in child.turns])
                else:
                    states.append(child)
            task.advance((1 - task.done) / 2)  # Each level has much less to score than the last.
            clock.lap("split")
    tree = Tree(tuple(games))
    figures = tree.opener, len(games), tree.total, tree.mean, tree.max, tree.distribution
    failed = tuple(played[-1] for played in games if len(played) > player.max_guesses)
    clock.lap("report")
    speed = len(games) / sum(clock.seconds.values())
    return Simulation(player.name, *figures, failed, speed, clock.seconds, tree)


def _children(states: Sequence[State], guesses: Sequence[int]) -> list[State]:
    game = states[0].game
    members = np.concatenate([state.members for state in states])
    owners = np.repeat(np.arange(len(states)), [len(state.members) for state in states])
    played = np.array(guesses)[owners]
    patterns = _patterns(game.guess_letters[played], game.answer_letters[members])
    keys = owners * (game.all_green + 1) + patterns
    order = np.argsort(keys, kind="stable")
    keys, members = keys[order], members[order]
    starts = [0, *(np.flatnonzero(np.diff(keys)) + 1).tolist(), len(keys)]
    children = []
    for start, stop in itertools.pairwise(starts):
        owner, pattern = divmod(int(keys[start]), game.all_green + 1)
        children.append(states[owner].child((guesses[owner], pattern), members[start:stop]))
    return children


def _patterns(guesses: Array, answers: Array) -> Array:
    """The pattern of each guess against its own answer."""
    is_open = guesses != answers
    codes = np.zeros(len(guesses), np.int64)
    for place in range(guesses.shape[1]):
        letter = guesses[:, place, None]
        held = ((answers == letter) & is_open).sum(axis=1)
        asked = ((guesses == letter) & is_open)[:, :place].sum(axis=1)
        codes += np.where(is_open[:, place], asked < held, GREEN) * 3**place
    return codes
