"""Scores sets exactly. The groups that a prefix leaves are found once, for all its partners."""

from gpu_words.backends.cpu.kernels.weighing import EXPECTED, METRICS, WORST, weighted_step
from gpu_words.backends.layouts.sets import NO_LIMIT, Matrix, Runs
from gpu_words.backends.native.hashing import join_group
from gpu_words.backends.native.jit import Pointer, jit
from gpu_words.backends.native.simd import advance, keep_loops_rolled

_STRIDE = 16  # Answers between two looks at the limit.


@jit
def _split(row: Pointer, groups: Runs, size: int, into: Runs, cells: Pointer) -> int:
    """Split groups by one guess, and drop the groups of one. Returns how many answers are left.

    `cells` is (patterns,) zeros, before and after.
    """
    keep_loops_rolled()
    start = left = 0
    while start < size:
        stop = start + groups.sizes[start]
        for place in range(start, stop):
            cells[row[groups.members[place]]] -= 1
        # A cell holds minus the size of its group, and then 1 + the place for its next member.
        for place in range(start, stop):
            answer = groups.members[place]
            cell = cells[row[answer]]
            if cell < -1:
                into.sizes[left] = -cell
                cell, left = left + 1, left - cell
            if cell > 0:
                into.members[cell - 1] = answer
                cells[row[answer]] = cell + 1
        for place in range(start, stop):
            cells[row[groups.members[place]]] = 0
        start = stop
    return left


@jit
def _largest_first(groups: Runs, size: int, into: Runs, places: Pointer) -> None:
    """Sort the groups, as large ones cost most. `into.sizes` gets each member's group's start."""
    keep_loops_rolled()
    start = largest = 0
    while start < size:
        places[groups.sizes[start]] += groups.sizes[start]
        largest = max(largest, groups.sizes[start])
        start += groups.sizes[start]
    place = 0
    for count in range(largest, 0, -1):
        places[count], place = place, place + places[count]
    start = 0
    while start < size:
        count = groups.sizes[start]
        for member in range(count):
            into.members[places[count] + member] = groups.members[start + member]
            into.sizes[places[count] + member] = places[count]
        places[count] += count
        start += count
    for count in range(largest + 1):
        places[count] = 0


@jit
def group_by_prefix(matrix: Matrix, first: int, second: int) -> int:
    """Fill `matrix.groups`, and return their members' number. One guess is given twice."""
    width, groups, size = matrix.width, matrix.subsets, matrix.width
    if second != first:
        row, groups = advance(matrix.patterns, second * width), matrix.halfway
        size = _split(row, matrix.subsets, size, groups, matrix.cells)
    row = advance(matrix.patterns, first * width)
    size = _split(row, groups, size, matrix.unsorted, matrix.cells)
    _largest_first(matrix.unsorted, size, matrix.groups, matrix.places)
    return size


@jit
def cost_with(matrix: Matrix, size: int, partner: int, metric: int, limit: int) -> int:
    """Exact up to `limit`. A cost only grows as answers are added, so it stops once past that."""
    row, (members, starts) = advance(matrix.patterns, partner * matrix.width), matrix.groups
    steps = advance(matrix.steps, (EXPECTED if metric == METRICS else metric) * matrix.steps_pitch)
    seen, epoch, cost, place = advance(matrix.seen, 1), matrix.seen[0], 0, 0
    while matrix.scales.is_weighted and metric < WORST and place < size and cost <= limit:
        pattern = row[members[place]]
        earlier = join_group(seen, pattern, epoch + starts[place])
        cost += weighted_step(matrix.scales, metric, members[place], pattern, earlier)
        place += 1
    while metric != WORST and place + _STRIDE <= size and cost <= limit:
        for offset in range(_STRIDE):
            pattern = row[members[place + offset]]
            cost += steps[join_group(seen, pattern, epoch + starts[place + offset])]
        place += _STRIDE
    while place < size and cost <= limit:
        step = steps[join_group(seen, row[members[place]], epoch + starts[place])]
        cost = max(cost, step) if metric == WORST else cost + step
        place += 1
    matrix.seen[0] = epoch + place
    return cost


@jit
def score_sets(matrix: Matrix, sets: Pointer, count: int, words: int, out: Pointer) -> int:
    """sets (count, words): two or three rows of the matrix.  out (count, cost columns)"""
    keep_loops_rolled()
    first = second = size = -1
    columns = METRICS + matrix.scales.is_weighted
    for number in range(count):
        ids = advance(sets, number * words)
        if ids[0] != first or ids[words - 2] != second:
            first, second = ids[0], ids[words - 2]
            size = group_by_prefix(matrix, first, second)
        for metric in range(columns):
            out[number * columns + metric] = cost_with(
                matrix, size, ids[words - 1], metric, NO_LIMIT
            )
    return 0
