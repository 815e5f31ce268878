"""Counts the triples of words that share no letter. It runs on the host for every backend."""

from gpu_words.backends.layouts.sets import Lineup
from gpu_words.backends.native.jit import Pointer, jit
from gpu_words.backends.native.simd import advance, drop_lowest, lowest_bit, popcount


@jit
def _narrow(lineup: Lineup, place: int, source: Pointer, out: Pointer) -> None:
    """Keep the earlier places that share no letter with this one, up to its own word of bits."""
    last = place // 64
    for word in range(last + 1):
        out[word] = source[word]
    for letter in range(lineup.length):
        row = lineup.letters[place * lineup.length + letter]
        free = advance(lineup.free, row * lineup.free_words)
        for word in range(last + 1):
            out[word] &= free[word]
    out[last] &= (1 << place % 64) - 1


@jit
def count_triples(lineup: Lineup, start: int, stop: int, scratch: Pointer) -> int:
    """Those of some leads. `scratch` is (3, free_words), and its first row is all ones."""
    seconds, thirds = advance(scratch, lineup.free_words), advance(scratch, 2 * lineup.free_words)
    count = 0
    for lead in range(start, stop):
        _narrow(lineup, lead, scratch, seconds)
        for word in range(lead // 64 + 1):
            left = seconds[word]
            while left:
                _narrow(lineup, 64 * word + lowest_bit(left), seconds, thirds)
                for earlier in range(word + 1):
                    count += popcount(thirds[earlier])
                left = drop_lowest(left)
    return count
