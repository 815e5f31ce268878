"""From words to masks, and from masks to their index. These run on the host for every backend."""

import numpy as np

from gpu_words.backends.layouts.disjoint import (
    BLOCK_LANES,
    BLOCK_SLOTS,
    CHUNK_BITS,
    CHUNK_VALUES,
    CLASSES,
    MAX_VOWELLESS,
    MaskIndex,
)
from gpu_words.backends.native.hashing import probe
from gpu_words.backends.native.jit import Bits, Pointer, inline, jit
from gpu_words.backends.native.simd import (
    drop_lowest,
    keep_loops_rolled,
    load,
    lowest_bit,
    popcount,
    store,
)

_ONE = np.uint64(1)


@inline
def _shelf(mask: Bits, class_shift: int) -> int:
    return int(lowest_bit(mask) * CLASSES + np.int64(mask >> np.uint64(class_shift)))


@jit
def mark_letters(letters: Pointer, count: int, present: Pointer) -> int:
    """Set `present[letter]` for each of `count` code points."""
    for place in range(count):
        present[letters[place]] = 1
    return 0


@jit
def merge_anagrams(
    letters: Pointer,
    count: int,
    length: int,
    letter_bits: Pointer,
    table: Pointer,
    table_bits: int,
    words: Pointer,
    masks: Pointer,
    mask_of_word: Pointer,
    letter_uses: Pointer,
) -> int:
    """Collect the distinct masks of the words that repeat no letter. Returns their number.

    letters       (count, length)  code points
    letter_bits   by code point    the letter's bit; 0 bans it
    words         (count,)         scratch
    mask_of_word  (count,)         out: an index into masks, or -1
    letter_uses   (64,)            out: how many masks hold each bit
    """
    # Whether a word repeats a letter cannot be predicted, so no branch depends on it.
    keep_loops_rolled()
    usable = 0
    for word in range(count):
        mask = np.uint64(0)
        for place in range(length):
            mask |= letter_bits[letters[word * length + place]]
        mask_of_word[word] = -1
        masks[usable], words[usable] = mask, word
        usable += popcount(mask) == length
    found = 0
    for number in range(usable):
        mask = masks[number]
        cell = probe(table, table_bits, masks, mask)
        if table[cell] == 0:
            masks[found] = mask
            found += 1
            table[cell] = found
        mask_of_word[words[number]] = table[cell] - 1
    for number in range(found):
        mask = masks[number]
        for _ in range(length):
            letter_uses[lowest_bit(mask)] += 1
            mask = drop_lowest(mask)
    return found


@jit
def reorder_letters(
    masks: Pointer, count: int, length: int, new_bits: Pointer, class_shift: int, sizes: Pointer
) -> int:
    """Move each bit b of each mask to `new_bits[b]`, and count the masks by bucket and class."""
    for number in range(count):
        old, new = masks[number], np.uint64(0)
        for _ in range(length):
            new |= new_bits[lowest_bit(old)]
            old = drop_lowest(old)
        masks[number] = new
        sizes[_shelf(new, class_shift)] += 1
    return 0


@jit
def find_vowels(masks: Pointer, count: int, length: int, uses: Pointer, vowels: Pointer) -> int:
    """Greedily add the letter that most remaining masks have, until few masks have no such letter.

    masks   (count,)              used up
    uses    (64,)                 scratch
    vowels  (1 + MAX_VOWELLESS,)  out, as in MaskIndex; unused places get a mask that fits nothing
    """
    keep_loops_rolled()
    vowels[0] = 0
    while count > MAX_VOWELLESS:
        for letter in range(64):
            uses[letter] = 0
        for number in range(count):
            mask = masks[number]
            for _ in range(length):
                uses[lowest_bit(mask)] += 1
                mask = drop_lowest(mask)
        best = 0
        for letter in range(64):
            if uses[letter] > uses[best]:
                best = letter
        vowels[0] |= _ONE << best
        kept = 0
        for number in range(count):
            mask = masks[kept] = masks[number]
            kept += mask & _ONE << best == 0
        count = kept
    for number in range(MAX_VOWELLESS):
        vowels[1 + number] = masks[number] if number < count else ~np.uint64(0)
    return 0


@jit
def fill_index(
    masks: Pointer,
    spellings: Pointer,
    count: int,
    length: int,
    index: MaskIndex,
    next_slot: Pointer,
    holders: Pointer,
    mask_of_slot: Pointer,
) -> int:
    """Place the masks in their buckets, and derive the tables of `index`.

    next_slot  (64, CLASSES)                where each class of each bucket starts; used up
    holders    (blocks, rows, BLOCK_LANES)  zeros, to become the slots that hold each letter. The
                                            last row is for the slots that hold a mask at all.
    """
    rows = len(index.chunks) * CHUNK_BITS + 1
    for number in range(count):
        mask = masks[number]
        slot = next_slot[_shelf(mask, index.class_shift)]
        next_slot[_shelf(mask, index.class_shift)] += 1
        mask_of_slot[slot] = number
        index.keeps[slot] = ~(mask | (mask - _ONE))
        index.spellings[slot] = spellings[number]
        block, lane, bit = slot // BLOCK_SLOTS, slot // 64 % BLOCK_LANES, _ONE << (slot % 64)
        holders[(block * rows + rows - 1) * BLOCK_LANES + lane] |= bit
        for _ in range(length):
            holders[(block * rows + lowest_bit(mask)) * BLOCK_LANES + lane] |= bit
            mask = drop_lowest(mask)
        for plane in range(index.planes):
            digit = np.uint64((spellings[number] - 1) >> plane & 1)
            index.extra_spellings[(block * index.planes + plane) * BLOCK_LANES + lane] |= (
                bit * digit
            )

    for block in range(index.first_block[64]):
        for chunk in range(len(index.chunks)):
            table = (block * len(index.chunks) + chunk) * CHUNK_VALUES
            fitting = load(holders, (block * rows + rows - 1) * BLOCK_LANES, BLOCK_LANES)
            store(index.fits, (table + CHUNK_VALUES - 1) * BLOCK_LANES, fitting)
            # Each set of free letters is a larger one with one more letter taken.
            for free in range(CHUNK_VALUES - 2, -1, -1):
                taken = lowest_bit(~free)
                fitting = load(index.fits, (table + (free | 1 << taken)) * BLOCK_LANES, BLOCK_LANES)
                letter = chunk * CHUNK_BITS + taken
                clashing = load(holders, (block * rows + letter) * BLOCK_LANES, BLOCK_LANES)
                store(index.fits, (table + free) * BLOCK_LANES, fitting ^ (fitting & clashing))
    return 0
