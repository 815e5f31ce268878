"""Numbers the terms of guesses."""

from gpu_words.backends.layouts.matrix import Terms
from gpu_words.backends.native.hashing import probe
from gpu_words.backends.native.jit import Pointer, jit


@jit
def split_terms(guesses: Pointer, count: int, terms: Terms, table: Pointer, table_bits: int) -> int:
    """Give term ids to the first guesses, until `terms.keys` is full. Returns how many got them.

    guesses  (count, length)  code points
    """
    length, known = terms.length, 1
    terms.keys[0] = 0
    for guess in range(count):
        if known + length > terms.count:
            return guess
        first = guess * length
        for place in range(length):
            letter, places = guesses[first + place], 0
            for other in range(length):
                places |= (guesses[first + other] == letter) << other
            if places & ((1 << place) - 1):
                terms.ids[first + place] = 0
                continue
            cell = probe(table, table_bits, terms.keys, letter << 16 | places)
            if table[cell] == 0:
                terms.keys[known] = letter << 16 | places
                known += 1
                table[cell] = known
            terms.ids[first + place] = table[cell] - 1
    return count
