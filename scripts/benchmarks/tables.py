"""Checks seeded samples of Alex Selby's published tables, and times them."""

import random
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import gpu_words as gw
from benchmarks.measure import Row

SAMPLE = 100


def rows(options: Namespace) -> Iterator[Row]:
    if options.selby is None:
        return
    guesses, answers = _lists(options.selby, "nyt20220316")
    for mode in ("easy", "hard"):
        table = _sample(options.selby / f"results_{mode}_nyt20220316")
        start = time.process_time()
        found = gw.rank_optimal(
            guesses, answers, SAMPLE, openers=table, hard=mode == "hard", backend=options.backend
        )
        hours = (time.process_time() - start) * len(guesses) / SAMPLE / 3600
        flag = " --hard" * (mode == "hard")
        yield _agreement(
            f"`optimal{flag}`", table, {result.opener: result.total for result in found}
        )
        if options.backend == "cpu":
            yield Row(f"`optimal --all{flag}`, estimated from those", f"{hours:.0f} core-hours")
    table = _sample(next(options.selby.glob("twowords-nyt20220316-*")))
    results = (
        gw.find_optimal(guesses, answers, after=[first], openers=[second], backend=options.backend)
        for first, second in map(str.split, table)
    )
    yield _agreement("two fixed words", table, {r.opener: r.total for r in results})


def _lists(repository: Path, name: str) -> list[gw.WordList]:
    return [gw.load_words(repository / f"wordlist_{name}_{kind}") for kind in ("all", "hidden")]


def _sample(path: Path) -> dict[str, int | None]:
    """A line is an opening, its mean and its total. One that cannot fit has no such total."""
    table = {}
    for line in random.Random(0).sample(path.read_text().lower().splitlines(), SAMPLE):
        *words, _, total = line.split()
        table[" ".join(words)] = int(total) if total.isdigit() and int(total) < 10**8 else None
    return table


def _agreement(what: str, table: dict[str, int | None], found: dict[str | None, int | None]) -> Row:
    equal = sum(found.get(opening) == total for opening, total in table.items())
    text = f"{equal} of {len(table)} equal"
    return Row(f"{what}, a sample", text, "Selby's table", target="all", met=equal == len(table))
