"""Every opener played out, against the release's simulate in a loop. It takes minutes."""

import random
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

import gpu_words as gw
from benchmarks import release
from benchmarks.measure import Row, default_lists, faster, timed


def rows(options: Namespace) -> Iterator[Row]:
    """Ours is the whole run, as openers share positions. The release plays a sample in a loop."""
    guesses, answers = default_lists()
    play = partial(gw.simulate, guesses, answers, all_openers=True, backend="cpu", threads=1)
    ours, theirs = timed(play) / len(guesses), None
    if options.release:
        sample = random.Random(0).sample(list(guesses), 50)
        code = f"[gw.simulate(G, A, opener=w, backend='cpu', threads=1) for w in {sample}]"
        with release.statement(
            options.release.with_name("python"), code, "gw.simulate(G, A)"
        ) as trial:
            theirs = timed(trial) / len(sample)
    yield faster("`simulate --all-openers`, each opener", ours, "release in a loop", theirs, 4)
