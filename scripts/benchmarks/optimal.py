"""Proofs of optimal play, against alex1770/wordle."""

import re
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import gpu_words as gw
from benchmarks import measure
from benchmarks.measure import Row, default_lists, medians, memory_row, seconds_text

OPENERS = ("salet", "reast", "crate")


def rows(options: Namespace) -> Iterator[Row]:
    ours = theirs = 0.0
    for hard in (False, True):
        for opener in OPENERS:
            prove = partial(
                gw.find_optimal, *default_lists(), openers=[opener], hard=hard, backend="cpu"
            )
            one, two = medians(partial(prove, threads=1), partial(prove, threads=2), rounds=3)
            what, ours = f"proof of {opener}{', hard' * hard}, 2 threads", ours + one
            if options.selby is None:
                yield Row(what, seconds_text(two), f"1 thread: {seconds_text(one)}")
                continue
            ((total, seconds),) = ask_peer(options.selby, [opener], *["-H"] * hard)
            if total != prove().total:
                sys.exit(f"error: the peer's total for {opener} is {total}, and ours is not.")
            theirs += seconds
            yield measure.faster(what, two, "Selby's", seconds, 1)
    what = "those six proofs, 1 thread"
    yield (
        measure.at_most(what, ours, "Selby's", theirs, 1.5)
        if theirs
        else Row(what, seconds_text(ours))
    )
    yield memory_row("proof of crate, hard", ["optimal", "--opener", "crate", "--hard"], 2e9)


def ask_peer(program: Path, openers: Sequence[str], *flags: str) -> list[tuple[int, float]]:
    """The peer's total or bound for each opener, and the seconds that it reports for it alone."""
    with tempfile.TemporaryDirectory() as folder:
        guesses, answers = measure.write_lists(Path(folder))
        chosen = Path(folder, "openers.txt")
        chosen.write_text("".join(f"{word}\n" for word in openers))
        report = measure.run([program, "-a", guesses, "-h", answers, "-t", chosen, *flags]).output
    found = re.findall(r"First guess \w+ +>?= +(\d+).*?dCPU = +([\d.]+)", report)
    return [(int(total), float(seconds)) for total, seconds in found]
