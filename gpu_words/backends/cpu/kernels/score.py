"""For each guess, the histogram of its patterns over each subset of the answers, as costs."""

import numpy as np

from gpu_words.backends.cpu.kernels import Pointer, inline, jit
from gpu_words.backends.cpu.kernels.simd import advance

_WAYS = 4  # Interleaved histograms, so that a common pattern does not wait on its own counter.


@inline
def join_group(seen: Pointer, pattern: int, epoch: int) -> int:
    """Count an answer into its pattern's group. Returns how many were there before it.

    A cell holds epoch + its count, and one below the epoch is empty. So moving the epoch on by the
    size of a subset clears the histogram, however many patterns there are.
    """
    earlier = max(seen[pattern] - epoch, 0)
    seen[pattern] = epoch + earlier + 1
    return int(earlier)


@inline
def _small_subset(
    row: Pointer, size: int, entropy_steps: Pointer, seen: Pointer, epoch: int
) -> tuple[int, int, int, int]:
    pairs = entropy = worst = merged = 0
    for answer in range(size):
        earlier = join_group(seen, row[answer], epoch)
        pairs += earlier
        entropy += entropy_steps[earlier]
        worst = max(worst, earlier)
        merged += earlier > 0
    return 2 * pairs, entropy, worst, merged


@inline
def _large_subset(
    row: Pointer, size: int, n_log_n: Pointer, counts: Pointer, patterns: int
) -> tuple[int, int, int, int]:
    """`counts` is (_WAYS, patterns) zeros, before and after."""
    second, third = advance(counts, patterns), advance(counts, 2 * patterns)
    fourth = advance(counts, 3 * patterns)
    for answer in range(0, size - _WAYS + 1, _WAYS):
        counts[row[answer]] += 1
        second[row[answer + 1]] += 1
        third[row[answer + 2]] += 1
        fourth[row[answer + 3]] += 1
    for answer in range(size - size % _WAYS, size):
        counts[row[answer]] += 1
    squares = entropy = largest = groups = 0
    for pattern in range(patterns):
        counts[pattern] += second[pattern] + third[pattern] + fourth[pattern]
    for pattern in range(patterns):
        count = counts[pattern]
        squares += count * count
        largest = max(largest, count)
        groups += count > 0
    for pattern in range(patterns):
        entropy += n_log_n[counts[pattern]]
    for cell in range(_WAYS * patterns):
        counts[cell] = 0
    return squares - size, entropy, largest - 1, size - groups


@jit
def score_rows(
    rows: Pointer,
    count: int,
    starts: Pointer,
    subsets: int,
    patterns: int,
    n_log_n: Pointer,
    entropy_steps: Pointer,
    seen: Pointer,
    epoch: int,
    counts: Pointer,
    metric: int,
    out: Pointer,
) -> int:
    """Returns the new epoch of `seen`.

    rows  (count, members)   patterns
    out   (count, subsets)   the cost of each subset by `metric`; or, if that is negative,
          (count, 4)         the costs of all subsets together by every metric
    """
    for guess in range(count):
        expected = entropy = worst = merged = 0
        for subset in range(subsets):
            row = advance(rows, guess * starts[subsets] + starts[subset])
            size = starts[subset + 1] - starts[subset]
            if size >= patterns:
                costs = _large_subset(row, size, n_log_n, counts, patterns)
            else:
                costs = _small_subset(row, size, entropy_steps, seen, epoch)
                epoch += size
            if metric >= 0:
                out[guess * subsets + subset] = costs[metric]
            expected, entropy = expected + costs[0], entropy + costs[1]
            worst, merged = max(worst, costs[2]), merged + costs[3]
        if metric < 0:
            out[4 * guess], out[4 * guess + 1] = expected, entropy
            out[4 * guess + 2], out[4 * guess + 3] = worst, merged
    return epoch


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
