"""Hard mode. What a guess shows of an answer is a bit for each of that answer's clues."""

import numpy as np

from gpu_words.backends.layouts.search import Record, Tables
from gpu_words.backends.native.jit import Bits, inline, jit, signed
from gpu_words.backends.native.simd import drop_lowest, keep_loops_rolled, lowest_bit


@jit
def shown_by(tables: Tables, guess: int, answer: int) -> int:
    """The clues of `answer` that `guess` reveals. A legal guess also reveals all earlier ones."""
    keep_loops_rolled()
    shown = 0
    for clue in range(tables.clues):
        row = tables.clue_rows[answer * tables.clues + clue]
        word = tables.holders[row * (tables.pitch // 64) + guess // 64]
        shown |= (signed(word >> np.uint64(guess % 64)) & 1) << clue
    return shown


@inline
def legal_guesses(tables: Tables, node: Record, word: int) -> Bits:
    """A bit for each of the guesses from 64 × `word` on, if it uses every clue that is shown."""
    keep_loops_rolled()
    legal, shown = tables.holders[word], np.uint64(node.shown)  # Row 0 holds every guess.
    while shown:
        row = tables.clue_rows[node.members[0] * tables.clues + lowest_bit(shown)]
        legal &= tables.holders[row * (tables.pitch // 64) + word]
        shown = drop_lowest(shown)
    return legal
