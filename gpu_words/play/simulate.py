"""Plays every answer at once, by building the strategy's tree level by level."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from gpu_words.game.game import Game
from gpu_words.game.node import children
from gpu_words.play.strategies import Player, Strategy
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
        is_whole=True,
    )
    nodes, words = [player.start], game.guesses._words
    games: list[tuple[str, ...]] = [()] * len(game.answers)
    clock.lap("prepare")
    with track(f"playing {player.name}") as task:
        while nodes:
            chosen = player.choose(nodes)
            clock.lap("choose")
            parents, nodes = nodes, []
            for child in children(parents, chosen):
                if child.is_won:
                    games[child.members[0]] = tuple([words[guess] for guess, _ in child.turns])
                else:
                    nodes.append(child)
            task.advance((1 - task.done) / 2)  # Each level has much less to score than the last.
            clock.lap("split")
    tree = Tree(tuple(games))
    figures = tree.opener, len(games), tree.total, tree.mean, tree.max, tree.distribution
    failed = tuple(played[-1] for played in games if len(played) > player.max_guesses)
    clock.lap("report")
    speed = len(games) / sum(clock.seconds.values())
    return Simulation(player.name, *figures, failed, speed, clock.seconds, tree)
