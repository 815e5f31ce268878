"""Lists triples of words that share no letter. It runs on the host for every backend."""

from gpu_words.backends.native.jit import Pointer, jit
from gpu_words.backends.native.simd import advance, drop_lowest, lowest_bit


@jit
def list_triples(
    later: Pointer, words: int, ids: Pointer, first: int, resume: Pointer, out: Pointer, room: int
) -> int:
    """Write the triples of `first` until there are `room` or more. Returns their number.

    later   (count, words)     bitsets of the later words that share no letter with each
    resume  (1,)               the second word to start from; left at -1 when there is none
    out     (room + count, 3)  entries of `ids`
    """
    mine, written = advance(later, first * words), 0
    for second in range(resume[0], 64 * words):
        if not mine[second // 64] >> second % 64 & 1:
            continue
        if written >= room:
            resume[0] = second
            return written
        for word in range(second // 64, words):
            thirds = mine[word] & later[second * words + word]
            while thirds:
                out[3 * written], out[3 * written + 1] = ids[first], ids[second]
                out[3 * written + 2] = ids[64 * word + lowest_bit(thirds)]
                thirds = drop_lowest(thirds)
                written += 1
    resume[0] = -1
    return written
