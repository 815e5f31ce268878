"""Five words, against stew675/standup5x5."""

import re
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gpu_words as gw
from benchmarks import measure
from benchmarks.measure import Row, medians, memory_row, process_row
from gpu_words.support.threads import map_parts


def rows(options: Namespace) -> Iterator[Row]:
    yield _five_words(options.standup5x5)
    count = partial(gw.count_disjoint_sets, gw.load_words("wordle"), 3, backend="cpu")
    alone = partial(count, threads=1)
    one, two, both = medians(
        alone, partial(count, threads=2), lambda: map_parts(lambda _: alone(), "ab", 2), rounds=41
    )
    yield measure.faster("counting triples, 2 threads", two, "1 thread", one, 1.6)
    what = "two separate counts at once, each: what two cores give here"
    yield Row(what, measure.seconds_text(both / 2), ratio=f"{2 * one / both:.2f}× faster")
    yield memory_row("counting triples", ["fivewords", "wordle", "--size", 3, "--count"])
    yield process_row("fivewords", 2)
    yield process_row("fivewords", 25, cold=True)
    yield process_row("--help", 0.5)


def _five_words(peer_folder: Path | None) -> Row:
    words = gw.load_words("words-alpha")
    search = partial(gw.find_disjoint_sets, words, backend="cpu", threads=1)
    sets = len(search())

    def ours() -> float:
        search()  # The peer's process has just run, and has emptied the processor's caches.
        return measure.timed(lambda: list(search()))

    what = "five words, 1 thread"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "words.txt").write_text("".join(f"{word}\n" for word in words))
        programs = [peer_folder / name for name in ("525", "v25", "s25")] if peer_folder else []
        peers = {p.name: partial(_peer_total, p, folder, sets) for p in programs}
        peers = {name: trial for name, trial in peers.items() if trial() is not None}
        mine, *theirs = medians(ours, *peers.values(), rounds=51)
    if not peers:
        return Row(what, measure.seconds_text(mine), "no --standup5x5 program that runs here")
    best, name = min(zip(theirs, peers, strict=True))
    return measure.at_most(what, mine, f"standup5x5 `{name}`", best, 1)


def _peer_total(program: Path, folder: str, sets: int) -> float | None:
    """The total that the peer reports, or None if it does not run here and find the sets."""
    command = [str(program), "-v", "-t", "1", "-f", "words.txt"]
    try:
        report = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    except OSError:
        return None
    total = re.search(rf"SOLUTIONS = {sets}\b.*Total\s*= ([\d.]+)s", report, re.DOTALL)
    return float(total[1]) if total else None
