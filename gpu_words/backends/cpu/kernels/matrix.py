"""The pattern matrix as a sum of terms.

The colours of one letter of a guess depend only on the places where the guess has it and where
the answer has it. A term is such a letter with its places in the guess, as letter << 16 | places.
Its row holds that letter's share of the code for each answer.
"""

from gpu_words.backends.cpu.kernels import Pointer, jit
from gpu_words.backends.cpu.kernels.hashing import probe
from gpu_words.backends.cpu.kernels.simd import (
    convert,
    equal,
    greater,
    keep_loops_rolled,
    load,
    splat,
    store,
)
from gpu_words.backends.layouts import TERM_LANES, Terms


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


@jit
def build_terms(
    terms: Terms, answers: Pointer, answer_pitch: int, width: int, rows: Pointer, pitch: int
) -> int:
    """Compute each term's row for `width` answers, rounded up to whole vectors.

    answers  (length, answer_pitch)  code points
    rows     (terms, pitch)          partial codes
    """
    for term in range(terms.count):
        letter, places = terms.keys[term] >> 16, terms.keys[term] & 0xFFFF
        for column in range(0, width, TERM_LANES):
            code = splat(0, rows, TERM_LANES)
            spare = code
            for place in range(terms.length):
                if not places >> place & 1:
                    letters = load(answers, place * answer_pitch + column, TERM_LANES)
                    spare += convert(equal(letters, letter), rows)
            power = 1
            for place in range(terms.length):
                if places >> place & 1:
                    letters = load(answers, place * answer_pitch + column, TERM_LANES)
                    green = convert(equal(letters, letter), rows)
                    yellow = greater(spare, 0) & (green ^ 1)
                    spare -= yellow
                    code += (green + green + yellow) * power
                power *= 3
            store(rows, term * pitch + column, code)
    return 0


@jit
def sum_terms(
    terms: Terms, rows: Pointer, pitch: int, width: int, out: Pointer, out_pitch: int
) -> int:
    """Add each guess's term rows into the first `width` cells of its row of `out`."""
    keep_loops_rolled()
    length = terms.length
    for guess in range(terms.guesses):
        first = guess * length
        if width < TERM_LANES:
            for column in range(width):
                code = 0
                for place in range(length):
                    code += rows[terms.ids[first + place] * pitch + column]
                out[guess * out_pitch + column] = code
            continue
        for start in range(0, width, TERM_LANES):
            column = min(start, width - TERM_LANES)  # The last vector overlaps the one before.
            codes = load(rows, terms.ids[first] * pitch + column, TERM_LANES)
            for place in range(1, length):
                codes += load(rows, terms.ids[first + place] * pitch + column, TERM_LANES)
            store(out, guess * out_pitch + column, codes)
    return 0
