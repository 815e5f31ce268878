"""The core-hours of the proof over all openers, estimated from a sample. The peer's takes long."""

import random
import time
from argparse import Namespace
from collections.abc import Iterator

from gpu_words.optimal.prover import Prover, Settings

import gpu_words as gw
from benchmarks.measure import Row, default_lists
from benchmarks.optimal import OPENERS, ask_peer
from gpu_words.backends import choose_backend
from gpu_words.game.game import Game

SAMPLE = 200


def rows(options: Namespace) -> Iterator[Row]:
    game = Game(*default_lists())
    bound = gw.find_optimal(game.guesses, game.answers, openers=OPENERS[:1], backend="cpu").total
    assert bound is not None
    sample = random.Random(0).sample(game.guesses, SAMPLE)
    hours = len(game.guesses) / SAMPLE / 3600  # For each second that the sample takes.

    prover = Prover(game, Settings.checked(False, 6, None), choose_backend("cpu", 1))
    start = time.perf_counter()
    for word in sample:
        prover.total(prover.root, game.guess_id(word), bound, 1)
    ours = (time.perf_counter() - start) * hours
    what = f"proof over all openers, from {SAMPLE} under the bound {bound:,}"
    if options.selby is None:
        yield Row(what, f"{ours:.2f} core-hours")
        return
    theirs = hours * sum(
        seconds for _, seconds in ask_peer(options.selby, sample, "-s", f"-b{bound}")
    )
    against = f"Selby's: {theirs:.1f} core-hours"
    yield Row(what, f"{ours:.2f} core-hours", against, f"{theirs / ours:.0f}× faster")
