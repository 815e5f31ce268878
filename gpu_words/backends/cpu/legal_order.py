"""Orders the guesses so that those which hard mode allows in a position share few blocks."""

import numpy as np

from gpu_words.backends.layouts.search import SCORE_LANES, Problem
from gpu_words.support.arrays import Array

CLUES = 64  # The commonest. The others are too rarely shown to be worth a split.


def in_legal_order(problem: Problem) -> Problem:
    """A look skips a block with no legal guess, and wastes lanes on one with few.

    So the guesses are split again and again, by a clue that is often shown and about halves them.
    """
    if not problem.clue_rows.size:
        return problem
    shown = np.bincount(problem.clue_rows.ravel())
    clues = np.argsort(-shown, kind="stable")[:CLUES]
    holds, weights = np.ascontiguousarray(problem.holders[clues].T), shown[clues].astype(float)
    runs: list[Array] = []
    stack = [(np.arange(len(holds)), True)]
    while stack:
        guesses, are_holders_first = stack.pop()
        own = holds[guesses]
        holders = own.sum(axis=0, dtype=np.int32)
        gains = weights * holders * (len(guesses) - holders)
        if len(guesses) <= SCORE_LANES // 2 or not gains.any():
            runs.append(guesses)
            continue
        is_first = own[:, gains.argmax()] == are_holders_first
        # The second half is mirrored, so that like guesses meet in the middle.
        stack += [(guesses[~is_first], False), (guesses[is_first], True)]
    order = np.concatenate(runs)
    return problem._replace(
        guesses=problem.guesses[order],
        order=problem.order[order],
        most_groups=problem.most_groups[order],
        guess_of_answer=np.argsort(order)[problem.guess_of_answer].astype(np.int32),
        holders=problem.holders.take(order, axis=1),
    )
