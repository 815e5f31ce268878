"""How fast `--game today` plays, and with --selby how well on answers outside the first list."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean

import gpu_words as gw
from benchmarks.measure import Row, at_most, medians

PLAUSIBLE = "wordlist_nyt20230701_hidden"  # The answers that WordleBot allows for.
MAX_GUESSES = 6
# The highest mean on the first answers and on the others, and the most of the others to lose.
TARGETS = {"likely": (3.50, 4.15, 8), "entropy": (None, None, None)}


def rows(options: Namespace) -> Iterator[Row]:
    words, play = gw.load_words("nyt"), partial(gw.simulate, backend="cpu", threads=1)
    ours, plain = medians(partial(play, game="today"), partial(play, words, words), rounds=3)
    yield at_most("`simulate --game today`, 1 thread", ours, "no weights", plain, 2)
    if options.selby is None:
        return
    first = gw.load_words("nyt-answers")
    others = [word for word in gw.load_words(options.selby / PLAUSIBLE) if word not in first]
    for strategy, (first_mean, other_mean, other_lost) in TARGETS.items():
        games = gw.simulate(game="today", strategy=strategy).tree.games
        lengths = {game[-1]: len(game) for game in games}
        yield from _judged(strategy, "first", [lengths[w] for w in first], first_mean, None)
        yield from _judged(strategy, "other", [lengths[w] for w in others], other_mean, other_lost)


def _judged(
    strategy: str, kind: str, lengths: Sequence[int], mean: float | None, lost: int | None
) -> Iterator[Row]:
    for name, figure, limit in [
        ("mean", fmean(lengths), mean),
        ("lost", sum(length > MAX_GUESSES for length in lengths), lost),
    ]:
        what = f"`{strategy}` on the {len(lengths):,} {kind} answers, {name}"
        target, met = ("", None) if limit is None else (f"≤ {limit:g}", figure <= limit)
        yield Row(what, f"{figure:.4g}", target=target, met=met)
