"""The recursion: try guesses best first, and give each group the slack that is left."""

from gpu_words.backends.host.kernels.search.bounds import largest_family, quick_bound
from gpu_words.backends.host.kernels.search.cache import remember
from gpu_words.backends.host.kernels.search.legality import shown_by
from gpu_words.backends.host.kernels.search.order import (
    guesses_scoring,
    most_promising,
    score_guesses,
)
from gpu_words.backends.layouts.search import (
    BEST_GUESS,
    IMPOSSIBLE,
    IS_COUNTED,
    STOP,
    STOPPED,
    WANTS_GUESS,
    Cache,
    Record,
    Stack,
    Tables,
)
from gpu_words.backends.native.jit import Pointer, inline, jit, signed
from gpu_words.backends.native.simd import advance, keep_loops_rolled

_START, _SIZE, _SHOWN, _LEAST = range(4)  # The places of a row of Stack.groups.


@inline
def _split(
    tables: Tables, stack: Stack, node: Record, guess: int, members: Pointer, groups: Pointer
) -> int:
    """Lay out the groups of three or more that a guess leaves. Returns their number."""
    keep_loops_rolled()
    column, cells = advance(tables.by_answer, guess), stack.cells
    for place in range(node.size):
        cells[column[node.members[place] * tables.pitch]] -= 1
    count = end = 0
    # A cell holds minus the size of its group, and then 1 + the place for its next member.
    for place in range(node.size):
        pattern = column[node.members[place] * tables.pitch]
        cell = cells[pattern]
        if cell <= -3:
            groups[4 * count + _START], groups[4 * count + _SIZE] = end, -cell
            count, cell, end = count + 1, end + 1, end - cell
        if cell > 0:
            members[cell - 1] = node.members[place]
            cells[pattern] = cell + 1
    for place in range(node.size):
        cells[column[node.members[place] * tables.pitch]] = 0
    return count


@inline
def _child(node: Record, guess: int, members: Pointer, group: Pointer) -> Record:
    size = signed(group[_SIZE])
    left = min(node.left - 1, size)  # No candidates need more guesses than their number.
    return Record(advance(members, group[_START]), size, left, signed(group[_SHOWN]), guess)


@jit
def _open_groups(
    tables: Tables,
    cache: Cache,
    stack: Stack,
    node: Record,
    guess: int,
    total: int,
    bound: int,
    depth: int,
) -> tuple[int, int]:
    """Raise a guess's `total` by its groups' quick bounds.

    Returns it, and the number of groups whose costs are still open. Those come first in the depth's
    row, smallest first: they are quick, and leave the large ones less slack.
    """
    keep_loops_rolled()
    members = advance(stack.members, depth * tables.answers)
    groups = advance(stack.groups, depth * tables.answers * 4)
    still_open = 0
    if total >= bound:
        return total, 0
    for number in range(_split(tables, stack, node, guess, members, groups)):
        group = advance(groups, 4 * number)
        group[_SHOWN] = shown_by(tables, guess, members[group[_START]])
        known = quick_bound(tables, cache, stack, _child(node, guess, members, group))
        total += known // 2 - (2 * group[_SIZE] - 1)
        if total >= bound:
            return total, 0
        if known % 2 == 0:
            start, size, shown, place = group[_START], group[_SIZE], group[_SHOWN], 4 * still_open
            while place and groups[place - 4 + _SIZE] > size:
                place -= 4
                for field in range(4):
                    groups[place + 4 + field] = groups[place + field]
            groups[place + _START], groups[place + _SIZE] = start, size
            groups[place + _SHOWN], groups[place + _LEAST] = shown, known // 2
            still_open += 1
    return total, still_open


@inline
def _family(tables: Tables, stack: Stack, node: Record, members: Pointer) -> Record:
    """The node's largest family of near-twins, if that may be impossible. Else a node of size 0."""
    count = 0
    if node.guess >= 0 and node.size > node.left + 1 > 3 and not tables.breadth:
        count = largest_family(tables, stack, node, members)
    if not node.left < count < node.size:
        return Record(members, signed(0), node.left, node.shown, node.guess)
    return Record(members, count, node.left, shown_by(tables, node.guess, members[0]), node.guess)


@inline
def _tells_all_apart(tables: Tables, node: Record, guess: int, score: int) -> bool:
    is_candidate = False
    for place in range(node.size):
        is_candidate |= tables.guess_of_answer[node.members[place]] == guess
    return score - is_candidate == node.size


@jit
def solve(
    tables: Tables, cache: Cache, stack: Stack, node: Record, bound: int, depth: int, flags: int
) -> int:
    """The cost of a node under a bound, or STOPPED once stack.state[STOP] is set.

    With WANTS_GUESS, stack.state[BEST_GUESS] gets the first guess in the fixed order that has that
    cost, whatever the cache holds. It is one function as numba cannot compile mutual recursion.
    """
    keep_loops_rolled()
    known = quick_bound(tables, cache, stack, node)
    least, size, no_flags = known // 2, node.size, signed(0)
    if least >= bound or (known % 2 and not flags & WANTS_GUESS):
        return least
    scores = advance(stack.scores, depth * tables.pitch)
    moves = advance(stack.moves, depth * tables.pitch)
    members = advance(stack.members, depth * tables.answers)
    groups = advance(stack.groups, depth * tables.answers * 4)

    family = _family(tables, stack, node, members)
    if family.size:
        cost = solve(tables, cache, stack, family, signed(IMPOSSIBLE), depth + 1, no_flags)
        if not STOPPED < cost < IMPOSSIBLE:
            return cost

    # Once no candidate can cost 2n - 1, any guess that tells all apart is best.
    enough = size if least == 2 * size and not flags else IMPOSSIBLE
    score = score_guesses(tables, node, scores, flags & IS_COUNTED, enough)
    if score == IMPOSSIBLE:
        remember(cache, node, 2 * least + 1)
        return least

    is_narrow = tables.breadth > 0 and node.left > 2
    best, floor, is_exact = IMPOSSIBLE, least, False
    lowest_score = size if node.left == 2 else 2  # A guess that splits nothing only costs.
    while score >= lowest_score and best > least:
        if is_narrow:
            count, score = most_promising(tables, stack, node, scores, score, moves), 0
        elif 3 * size - score < bound:
            floor = max(least, 3 * size - score)  # For every guess that is left.
            count, score = guesses_scoring(tables, scores, score, moves), score - 1
        else:
            best = min(best, 3 * size - score)
            break
        for move in range(count):
            guess = moves[move]
            if stack.state[STOP]:
                return STOPPED
            if node.left == 2 and not _tells_all_apart(tables, node, guess, scores[guess]):
                continue
            total = 3 * size - signed(scores[guess])
            total, unsure = _open_groups(tables, cache, stack, node, guess, total, bound, depth)
            for number in range(unsure):
                group = advance(groups, 4 * number)
                others, child = total - group[_LEAST], _child(node, guess, members, group)
                cost = solve(tables, cache, stack, child, bound - others, depth + 1, no_flags)
                if cost == STOPPED:
                    return STOPPED
                total = max(total, others + cost)
                if total >= bound:
                    break
            best = min(best, total)
            if total < bound:
                bound, is_exact = total, True
                if flags & WANTS_GUESS:
                    stack.state[BEST_GUESS] = guess
                if total <= floor:
                    break
    remember(cache, node, 2 * best + (is_exact or best == IMPOSSIBLE))
    return best
