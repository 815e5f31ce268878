"""Every bound on a cost. kernels/search_bounds.cuh has the same ones.

Of n candidates, at most one is found by the next guess, so they cost at least 2n - 1. That bound on
each of its groups shows that a guess costs at least 3n - its score.
"""

from gpu_words.backends.cpu.kernels.search.looks import (
    count_groups,
    credit_candidates,
    merged_by_candidates,
)
from gpu_words.backends.cpu.kernels.search.position import Position, goal_of, guesses_left
from gpu_words.backends.layouts.search import FITS, IMPOSSIBLE, Bound, Tables, Workspace
from gpu_words.backends.native.jit import Pointer, inline, jit, signed
from gpu_words.backends.native.simd import keep_loops_rolled

TINY = 12  # Among more candidates than this, one rarely tells the others apart.


@inline
def pack(bound: Bound) -> int:
    return signed(2 * bound.least + bound.is_exact)


@inline
def unpack(known: int) -> Bound:
    return Bound(signed(known >> 1), known & 1 == 1)


@inline
def least_of_group(goal: int, size: int) -> int:
    return 0 if goal == FITS else 2 * size - 1


@inline
def least_of_guess(goal: int, size: int, score: int) -> int:
    return 0 if goal == FITS else 3 * size - score


@inline
def is_too_late(rules: int, size: int, groups: int, is_candidate: bool) -> bool:
    """The last guess must win, so the one before must tell all apart."""
    left = guesses_left(rules)
    return left < 1 or (left <= 2 and groups < size) or (left == 1 and size > is_candidate)


@jit
def glance(tables: Tables, work: Workspace, position: Position) -> Bound:
    """What the candidates alone tell of three or more, with at least two guesses left."""
    keep_loops_rolled()
    size, goal, left = position.size, goal_of(position.rules), guesses_left(position.rules)
    if goal == FITS and size <= left:
        return Bound(signed(0), True)
    merged = merged_by_candidates(tables, work, position)
    is_exact = merged <= (left > 2)  # One pair takes two more guesses.
    return Bound(signed(least_of_guess(goal, size, size + (merged == 0))), is_exact)


@jit
def first_look(tables: Tables, work: Workspace, position: Position, scores: Pointer) -> Bound:
    """What one level of scores tells of such a position."""
    keep_loops_rolled()
    size, goal, spare = position.size, goal_of(position.rules), guesses_left(position.rules) - 2
    known = glance(tables, work, position)
    if known.is_exact:
        return known
    # A guess that merges m leaves at most m + 1 together, and so many fit in as many guesses.
    enough = size - spare if goal == FITS else size
    least = enough if goal == FITS or not spare else 1
    groups = count_groups(tables, work, position, scores, signed(0), least, enough)
    if not spare and groups < size:
        return Bound(signed(IMPOSSIBLE), True)
    if goal == FITS:
        return Bound(signed(0), groups >= enough)
    # No candidate merges fewer than two, so a guess that merges fewer is best.
    score = size if groups == size else credit_candidates(tables, position, scores, groups)
    return Bound(signed(least_of_guess(goal, size, score)), groups >= size - 1)
