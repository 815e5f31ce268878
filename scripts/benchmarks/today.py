"""How well `--game today` plays on answers from outside the first list. It needs --selby."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

import gpu_words as gw
from benchmarks.measure import Row

PLAUSIBLE = "wordlist_nyt20230701_hidden"  # The answers that WordleBot allows for.
MAX_GUESSES = 6
MOST_LOST, LATER_MEAN, FIRST_MEAN = 8, 4.15, 3.50


def rows(options: Namespace) -> Iterator[Row]:
    if options.selby is None:
        return
    first = gw.load_words("nyt-answers")
    later = [word for word in gw.load_words(options.selby / PLAUSIBLE) if word not in first]
    lengths = {game[-1]: len(game) for game in gw.simulate(game="today").tree.games}
    for name, words, limit, most_lost in [
        ("other plausible answers", later, LATER_MEAN, MOST_LOST),
        ("first answers", first, FIRST_MEAN, None),
    ]:
        what = f"`--game today` on the {len(words):,} {name}"
        mean = fmean(lengths[word] for word in words)
        yield Row(f"{what}, mean", f"{mean:.3f}", target=f"≤ {limit:.2f}", met=mean <= limit)
        lost = sum(lengths[word] > MAX_GUESSES for word in words)
        row = Row(f"{what}, lost", str(lost))
        yield replace(row, target=f"≤ {most_lost}", met=lost <= most_lost) if most_lost else row
