"""Finds the answers that guesses confuse most. It runs on the host for every backend."""

from gpu_words.backends.native.jit import Pointer, jit
from gpu_words.backends.native.simd import (
    advance,
    convert,
    equal_mask,
    keep_loops_rolled,
    lane_sum,
    load,
    splat,
)

_LANES = 64


@jit
def find_lookalikes(
    samples: Pointer, sample: int, starts: Pointer, start: int, stop: int, most: int, out: Pointer
) -> int:
    """For each answer, the earlier ones of its subset that most often get the same pattern.

    samples  (answers, sample)  patterns from a sample of guesses, in whole vectors
    starts   (answers,)         where each answer's subset starts
    out      (answers, most)    int64: how often, << 32 | the lookalike; likest first, -1 at first
    """
    keep_loops_rolled()
    for answer in range(start, stop):
        mine, row = advance(samples, answer * sample), advance(out, answer * most)
        for other in range(starts[answer], answer):
            same, theirs = splat(0, samples, _LANES), advance(samples, other * sample)
            for at in range(0, sample, _LANES):
                same -= equal_mask(load(mine, at, _LANES), load(theirs, at, _LANES))
            key, place = lane_sum(convert(same, starts)) << 32 | other, most - 1
            if key > row[place]:
                while place and key > row[place - 1]:
                    row[place] = row[place - 1]
                    place -= 1
                row[place] = key
    return 0
