"""For each guess, the histogram of its patterns over each subset of the answers, as costs."""

import numpy as np

from gpu_words.backends.cpu.kernels.weighing import WORST
from gpu_words.backends.layouts.score import SMALL_SUBSET, TILE_GUESSES
from gpu_words.backends.native.jit import Pointer, inline, jit, signed
from gpu_words.backends.native.simd import (
    advance,
    equal_mask,
    keep_loops_rolled,
    load,
    splat,
    store,
)

_WAYS = 4  # Interleaved histograms, so that a common pattern does not wait on its own counter.

Sums = tuple[int, int, int, int, int]


@inline
def _sparse_subset(
    row: Pointer, size: int, n_log_n: Pointer, counts: Pointer
) -> tuple[int, int, int, int]:
    """A group's first member takes its count and leaves a zero, so no other cell is visited."""
    keep_loops_rolled()
    for answer in range(size):
        counts[row[answer]] += 1
    squares = entropy = largest = groups = 0
    for answer in range(size):
        count = signed(counts[row[answer]])
        counts[row[answer]] = 0
        squares += count * count
        entropy += n_log_n[count]
        largest = max(largest, count)
        groups += count > 0
    return squares - size, entropy, largest - 1, size - groups


@inline
def _count_four(a: Pointer, b: Pointer, c: Pointer, d: Pointer, four: tuple[int, ...]) -> None:
    a[four[0]] += 1
    b[four[1]] += 1
    c[four[2]] += 1
    d[four[3]] += 1


@jit
def _dense_subset(
    row: Pointer, size: int, n_log_n: Pointer, counts: Pointer, patterns: int
) -> tuple[int, int, int, int]:
    """`counts` is (_WAYS, patterns) zeros, before and after."""
    second, third = advance(counts, patterns), advance(counts, 2 * patterns)
    fourth = advance(counts, 3 * patterns)
    for start in range(0, size - 7, 8):  # Reading ahead of the stores keeps them from waiting.
        a, b, c, d = row[start], row[start + 1], row[start + 2], row[start + 3]
        e, f, g, h = row[start + 4], row[start + 5], row[start + 6], row[start + 7]
        _count_four(counts, second, third, fourth, (a, b, c, d))
        _count_four(counts, second, third, fourth, (e, f, g, h))
    for answer in range(size & -8, size):
        counts[row[answer]] += 1
    squares = entropy = largest = groups = 0
    for pattern in range(patterns):
        counts[pattern] += second[pattern] + third[pattern] + fourth[pattern]
    for pattern in range(patterns):
        count = counts[pattern]
        squares += count * count
        largest = max(largest, count)
        groups += count > 0
    pattern, left = 0, size
    while left:  # A counted loop would become vector gathers, which many processors run slowly.
        entropy += n_log_n[counts[pattern]]
        pattern, left = pattern + 1, left - signed(counts[pattern])
    for cell in range(_WAYS * patterns):
        counts[cell] = 0
    return squares - size, entropy, largest - 1, size - groups


@jit
def _rank_tile(rows: Pointer, count: int, pitch: int, size: int, tile: Pointer) -> None:
    """For a small subset, how many earlier answers share each one's group.

    Comparing all pairs, for a vector of guesses, beats counters that wait on each other.

    tile  (SMALL_SUBSET, TILE_GUESSES)  out
    """
    keep_loops_rolled()
    for answer in range(size):
        source, target = advance(rows, answer), advance(tile, answer * TILE_GUESSES)
        if count == TILE_GUESSES:
            for guess in range(0, TILE_GUESSES, 4):
                four = advance(source, guess * pitch)
                target[guess], target[guess + 1] = four[0], four[pitch]
                target[guess + 2], target[guess + 3] = four[2 * pitch], four[3 * pitch]
        else:
            for guess in range(count):
                target[guess] = source[guess * pitch]
    for later in range(size - 1, -1, -1):
        mine, earlier = load(tile, later * TILE_GUESSES, TILE_GUESSES), splat(0, tile, TILE_GUESSES)
        for other in range(later):
            earlier -= equal_mask(mine, load(tile, other * TILE_GUESSES, TILE_GUESSES))
        store(tile, later * TILE_GUESSES, earlier)


@jit
def _add_steps(
    tile: Pointer, count: int, size: int, steps: Pointer, is_sum: int, out: Pointer
) -> None:
    """Turn a tile of ranks into one metric's costs, and gather them into `out`."""
    for guess in range(count):
        cost = out[guess]
        if is_sum:
            for answer in range(1, size):
                cost += steps[tile[answer * TILE_GUESSES + guess]]
        else:
            for answer in range(1, size):
                cost = max(cost, tile[answer * TILE_GUESSES + guess])
        out[guess] = cost


@jit
def score_rows(
    rows: Pointer,
    count: int,
    starts: Pointer,
    subsets: int,
    patterns: int,
    n_log_n: Pointer,
    steps: Pointer,
    steps_pitch: int,
    counts: Pointer,
    tile: Pointer,
    out: Pointer,
    out_pitch: int,
) -> int:
    """Score `count` guesses on all subsets together.

    rows    (count, members)      patterns
    steps   (4, steps_pitch)      as in CostTables
    counts  (_WAYS, patterns)     zeros, before and after; one row does if no subset is dense
    out     (4, out_pitch)        zeros, to gain the costs by each metric
    """
    keep_loops_rolled()
    pitch = starts[subsets]
    for top in range(0, count, TILE_GUESSES):
        guesses = min(TILE_GUESSES, count - top)
        for subset in range(subsets):
            first = advance(rows, top * pitch + starts[subset])
            size = starts[subset + 1] - starts[subset]
            if size <= SMALL_SUBSET:
                _rank_tile(first, guesses, pitch, size, tile)
                for m in range(4):
                    own, totals = advance(steps, m * steps_pitch), advance(out, m * out_pitch + top)
                    _add_steps(tile, guesses, size, own, m != WORST, totals)
                continue
            for guess in range(guesses):
                row = advance(first, guess * pitch)
                if 2 * size >= patterns:
                    costs = _dense_subset(row, size, n_log_n, counts, patterns)
                else:
                    costs = _sparse_subset(row, size, n_log_n, counts)
                for m in range(4):
                    at = m * out_pitch + top + guess
                    out[at] = max(out[at], costs[m]) if m == WORST else out[at] + costs[m]
    return 0


@inline
def _with_group(sums: Sums, cell: int, n_log_n: Pointer) -> Sums:
    weight, size = cell >> 32, cell & 0xFFFFFFFF
    products, entropy, largest, groups, squares = sums
    return (
        products + weight * size,
        entropy + n_log_n[weight],
        max(largest, size),
        groups + (size > 0),
        squares + size * size,
    )


@jit
def _add_in_turns(row: Pointer, adds: Pointer, size: int, even: Pointer, odd: Pointer) -> None:
    for answer in range(0, size - 3, 4):
        a, b, c, d = row[answer], row[answer + 1], row[answer + 2], row[answer + 3]
        even[a] += adds[answer]
        odd[b] += adds[answer + 1]
        even[c] += adds[answer + 2]
        odd[d] += adds[answer + 3]
    for answer in range(size & -4, size):
        even[row[answer]] += adds[answer]


@jit
def weigh_rows(
    rows: Pointer,
    count: int,
    starts: Pointer,
    subsets: int,
    patterns: int,
    n_log_n: Pointer,
    adds: Pointer,
    cells: Pointer,
    out: Pointer,
    out_pitch: int,
) -> int:
    """As `score_rows`, with weights. It writes sums over the groups, from which the costs follow.

    adds   (members,)         weight << 32 | 1, so that one cell keeps a group's weight and size
    cells  (2, patterns)      zeros, before and after; one row does if no subset is dense
    out    (5, out_pitch)     Σ W n, Σ W log W, the largest n, the groups, Σ n²
    """
    keep_loops_rolled()
    odd = advance(cells, patterns)
    for guess in range(count):
        row = advance(rows, guess * starts[subsets])
        sums = (0, 0, 0, 0, 0)
        for subset in range(subsets):
            start, stop = starts[subset], starts[subset + 1]
            if 2 * (stop - start) >= patterns:
                _add_in_turns(advance(row, start), advance(adds, start), stop - start, cells, odd)
                for pattern in range(patterns):
                    sums = _with_group(sums, cells[pattern] + odd[pattern], n_log_n)
                    cells[pattern] = odd[pattern] = 0
                continue
            for answer in range(start, stop):
                cells[row[answer]] += adds[answer]
            for answer in range(start, stop):
                sums = _with_group(sums, cells[row[answer]], n_log_n)
                cells[row[answer]] = 0
        for column in range(5):
            out[column * out_pitch + guess] = sums[column]
    return 0


@jit
def count_matches(
    asked: Pointer,
    held: Pointer,
    count: int,
    width: int,
    counts: Pointer,
    patterns: int,
    out: Pointer,
) -> int:
    """For each of `count` rows, the pairs (a cell of `asked`, a cell of `held`) that are equal.

    `counts` is (patterns,) zeros, before and after.
    """
    for guess in range(count):
        row, questions = advance(held, guess * width), advance(asked, guess * width)
        for answer in range(width):
            counts[row[answer]] += 1
        matches = np.int64(0)
        for answer in range(width):
            matches += counts[questions[answer]]
        out[guess] = matches
        if patterns <= width:
            for pattern in range(patterns):
                counts[pattern] = 0
        else:
            for answer in range(width):
                counts[row[answer]] = 0
    return 0
