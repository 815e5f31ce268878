"""Finds the strategy with the least total of guesses."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

from gpu_words.game.game import Game, word_sequence
from gpu_words.optimal.job import OpenerWorker, OptimalJob, promising_first
from gpu_words.optimal.prover import DEFAULT_CACHE_MB, Prover, Settings
from gpu_words.runner.job import Entry
from gpu_words.runner.run import Run, own_backend
from gpu_words.support.errors import check_integer
from gpu_words.support.files import StrPath
from gpu_words.support.progress import track
from gpu_words.trees.tree import Tree


@dataclass(frozen=True)
class OptimalResult:
    """If no strategy fits in the guesses allowed, `total` and the rest of its figures are None."""

    opener: str | None
    proven: bool  # Whether nothing was cut by a heuristic.
    total: int | None = None
    mean: float | None = None
    max: int | None = None
    distribution: dict[int, int] | None = None
    tree: Tree | None = field(default=None, repr=False)


def find_optimal(
    guesses: Sequence[str],
    answers: Sequence[str],
    *,
    openers: Iterable[str] = (),
    hard: bool = False,
    max_guesses: int = 6,
    breadth: int | None = None,
    cache_mb: int = DEFAULT_CACHE_MB,
    backend: str = "auto",
    threads: int | None = None,
    checkpoint: StrPath | None = None,
    cluster: Any = None,
) -> OptimalResult:
    """The strategy with the least total over all answers, among `openers` or all guesses.

    `breadth` tries only that many promising guesses at each node: quick, but not proven.
    """
    game, settings = Game(guesses, answers), Settings.checked(hard, max_guesses, breadth, cache_mb)
    given = _guess_ids(game, openers)
    found = _search(game, settings, given, 1, backend, threads, checkpoint, cluster)
    only = game.guesses[min(given)] if len(given) == 1 else None
    return found[0] if found else OptimalResult(only, proven=breadth is None)


def rank_optimal(
    guesses: Sequence[str],
    answers: Sequence[str],
    top: int = 10,
    *,
    openers: Iterable[str] = (),
    hard: bool = False,
    max_guesses: int = 6,
    breadth: int | None = None,
    cache_mb: int = DEFAULT_CACHE_MB,
    backend: str = "auto",
    threads: int | None = None,
    checkpoint: StrPath | None = None,
    cluster: Any = None,
) -> list[OptimalResult]:
    """As `find_optimal`, for the `top` best openers with which some strategy fits."""
    top = check_integer("top", top, 1)
    game, settings = Game(guesses, answers), Settings.checked(hard, max_guesses, breadth, cache_mb)
    given = _guess_ids(game, openers)
    return _search(game, settings, given, top, backend, threads, checkpoint, cluster)


def best_openers(
    game: Game,
    settings: Settings,
    given: set[int],
    top: int,
    backend: str,
    threads: int | None,
    checkpoint: StrPath | None = None,
    cluster: Any = None,
) -> tuple[list[int], Run]:
    order = promising_first(game, own_backend(backend, threads, cluster, game.scoring_seconds))
    if given:
        order = [guess for guess in order if guess in given]
    elif settings.breadth:
        order = order[: max(top, settings.breadth)]
    job = OptimalJob(game, settings, tuple(order), min(top, len(order)))
    run = Run(job, backend, threads, checkpoint, cluster)

    with _reporting_ctrl_c(game, run):
        return run.finish("searching", partial(_describe, game)).entries[:, 1].tolist(), run


def _search(game: Game, settings: Settings, *request: Any) -> list[OptimalResult]:
    openers, run = best_openers(game, settings, *request)
    results = []
    with _reporting_ctrl_c(game, run), track("building trees") as task:
        for opener in openers:
            results.append(_result(cast(OpenerWorker, run.worker).prover, opener, settings))
            task.advance(1 / len(openers))
    return results


def _describe(game: Game, entry: Entry) -> str:
    return f"{game.guesses[entry[1]]} {entry[0]:,}"


@contextmanager
def _reporting_ctrl_c(game: Game, run: Run) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        best = run.leaders.outcome().entries[:10].tolist()
        so_far = ", ".join(_describe(game, entry) for entry in best)
        logging.getLogger("gpu_words").info(
            "stopped. %s", f"The best so far: {so_far}" if so_far else "No total was found yet"
        )
        raise


def _result(prover: Prover, opener: int, settings: Settings) -> OptimalResult:
    words = prover.game.guesses._words
    tree = Tree(tuple(tuple(map(words.__getitem__, game)) for game in prover.games(opener)))
    figures = tree.total, tree.mean, tree.max, tree.distribution
    return OptimalResult(tree.opener, not settings.breadth, *figures, tree)


def _guess_ids(game: Game, words: Iterable[str]) -> set[int]:
    return {game.guess_id(word) for word in word_sequence(words)}
