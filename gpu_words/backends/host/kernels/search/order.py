"""Scores every guess at a node, and lists the guesses best first."""

from gpu_words.backends.host.kernels.search.legality import legal_guesses
from gpu_words.backends.layouts.search import EPOCH, IMPOSSIBLE, SCORE_LANES, Record, Stack, Tables
from gpu_words.backends.native.hashing import join_group
from gpu_words.backends.native.jit import Pointer, inline, jit, signed
from gpu_words.backends.native.simd import (
    advance,
    drop_lowest,
    equal_mask,
    from_bits,
    keep_loops_rolled,
    lane_max,
    load,
    lowest_bit,
    maximum,
    nonzero_lanes,
    splat,
    store,
)

_SHORTLIST = 8  # Times the breadth.


@inline
def _count_groups(tables: Tables, node: Record, first: int, scores: Pointer) -> None:
    """The groups that each of SCORE_LANES guesses leaves: the candidates unlike all before them.

    Comparing all pairs takes n² steps, but a step serves a whole vector of guesses.
    """
    keep_loops_rolled()
    columns = advance(tables.by_answer, first)
    groups = splat(node.size, scores, SCORE_LANES)
    for later in range(1, node.size):
        mine = load(columns, node.members[later] * tables.pitch, SCORE_LANES)
        is_repeat = splat(0, scores, SCORE_LANES)
        for earlier in range(later):
            theirs = load(columns, node.members[earlier] * tables.pitch, SCORE_LANES)
            is_repeat |= equal_mask(mine, theirs)
        groups += is_repeat  # All ones is minus one.
    store(scores, first, groups)


@jit
def score_guesses(
    tables: Tables, node: Record, scores: Pointer, is_counted: int, enough: int
) -> int:
    """Give each legal guess its score, and each other guess 0. Returns the best score.

    With `is_counted`, `scores` already holds each guess's groups. If a guess leaves `enough`
    groups, this returns IMPOSSIBLE at once, and `scores` is left unfinished.
    """
    keep_loops_rolled()
    best = 0
    for first in range(0, tables.pitch, SCORE_LANES):
        low = legal_guesses(tables, node, first // 64)
        high = legal_guesses(tables, node, first // 64 + 1)
        if low | high and not is_counted:
            _count_groups(tables, node, first, scores)
        lower = load(scores, first, 64) & from_bits(low, scores)
        upper = load(scores, first + 64, 64) & from_bits(high, scores)
        store(scores, first, lower)
        store(scores, first + 64, upper)
        best = max(best, lane_max(maximum(lower, upper)))
        if best >= enough:
            return IMPOSSIBLE
    for place in range(node.size):
        guess = tables.guess_of_answer[node.members[place]]
        scores[guess] += 1
        best = max(best, scores[guess])
    return best


@jit
def guesses_scoring(tables: Tables, scores: Pointer, score: int, moves: Pointer) -> int:
    """List the guesses with this score, in the order of the alphabet. Returns their number."""
    keep_loops_rolled()
    count = 0
    for first in range(0, tables.pitch, 64):
        found = nonzero_lanes(equal_mask(load(scores, first, 64), score))
        while found:
            moves[count] = first + lowest_bit(found)
            found = drop_lowest(found)
            count += 1
    return count


@jit
def most_promising(
    tables: Tables, stack: Stack, node: Record, scores: Pointer, best: int, moves: Pointer
) -> int:
    """List `tables.breadth` guesses that leave many groups, and even ones. Returns their number."""
    keep_loops_rolled()
    count, score = 0, best
    while score >= 2 and count < _SHORTLIST * tables.breadth:
        count += guesses_scoring(tables, scores, score, advance(moves, count))
        score -= 1
    count = min(count, _SHORTLIST * tables.breadth)
    for move in range(count):
        guess, pairs = moves[move], 0
        for place in range(node.size):
            pattern = tables.by_answer[node.members[place] * tables.pitch + guess]
            pairs += join_group(stack.seen, pattern, stack.state[EPOCH])
        stack.state[EPOCH] += node.size
        moves[move] = (4 * pairs + node.size * (best - signed(scores[guess]))) << 24 | guess
    for move in range(min(count, tables.breadth)):
        for other in range(move + 1, count):
            if moves[other] < moves[move]:
                moves[move], moves[other] = moves[other], moves[move]
        moves[move] &= (1 << 24) - 1
    return min(count, tables.breadth)
