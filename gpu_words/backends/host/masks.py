"""Turns a word list into masks, rarest letter first, and indexes them."""

from dataclasses import dataclass

import numpy as np

from gpu_words.backends.layouts.disjoint import (
    BLOCK_LANES,
    BLOCK_SLOTS,
    CHUNK_BITS,
    CHUNK_VALUES,
    CLASS_BITS,
    CLASSES,
    MAX_VOWELLESS,
    MIN_CHUNKS,
    MaskIndex,
)
from gpu_words.backends.native.kernel import Kernel
from gpu_words.support.arrays import Array, aligned_empty
from gpu_words.support.errors import InputError
from gpu_words.words.letters import code_points
from gpu_words.words.wordlist import WordList

MAX_LETTERS = 64

_mark_letters = Kernel("host.masks", "mark_letters")
_merge_anagrams = Kernel("host.masks", "merge_anagrams")
_reorder_letters = Kernel("host.masks", "reorder_letters")
_find_vowels = Kernel("host.masks", "find_vowels")
_fill_index = Kernel("host.masks", "fill_index")


@dataclass(frozen=True)
class Masks:
    """The distinct letter sets of the words that repeat no letter and use no banned one."""

    words: WordList
    alphabet: str  # Every letter of the list, in alphabetical order.
    letter_order: str  # The letters of the masks, rarest first. Letter i is bit i.
    masks: Array
    mask_of_word: Array  # -1 for a word without a mask.
    mask_of_slot: Array
    index: MaskIndex

    def root(self) -> Array:
        """The frontier before the first word: one state, with every letter free."""
        return np.array([(1 << len(self.letter_order)) - 1], np.uint64)


def build_masks(words: WordList, banned: str = "") -> Masks:
    """`words` must hold no word twice."""
    letters = code_points(words)
    present = np.zeros(int(letters.max(initial=0)) + 1, np.uint8)
    _mark_letters(letters, letters.size, present)
    alphabet = "".join(map(chr, np.flatnonzero(present).tolist()))
    allowed = [letter for letter in alphabet if letter not in banned]
    if len(allowed) > MAX_LETTERS:
        raise InputError(
            f"the words use {len(allowed):,} different letters, and the search holds "
            f"{MAX_LETTERS}. Ban some with --without, or try --fold-accents."
        )
    letter_bits = np.zeros(len(present), np.uint64)
    letter_bits[[ord(letter) for letter in allowed]] = _bits(len(allowed))

    table_bits = (2 * len(words) + 1).bit_length()
    masks, mask_of_word = np.empty(len(words), np.uint64), np.empty(len(words), np.int32)
    uses = np.zeros(MAX_LETTERS, np.int64)
    scratch = np.zeros(1 << table_bits, np.int32), table_bits, np.empty_like(mask_of_word)
    count = _merge_anagrams(
        letters, len(words), words.length, letter_bits, *scratch, masks, mask_of_word, uses
    )
    masks = masks[:count]

    order = np.argsort(uses, kind="stable")[MAX_LETTERS - np.count_nonzero(uses) :]
    new_bits, sizes = np.zeros(MAX_LETTERS, np.uint64), np.zeros((MAX_LETTERS, CLASSES), np.int64)
    new_bits[order] = _bits(len(order))
    _reorder_letters(masks, count, words.length, new_bits, _class_shift(len(order)), sizes)

    spellings = np.bincount(mask_of_word + 1, minlength=1)[1:]
    index, mask_of_slot = _index(masks, spellings, words.length, len(order), sizes)
    letter_order = "".join(allowed[bit] for bit in order.tolist())
    return Masks(words, alphabet, letter_order, masks, mask_of_word, mask_of_slot, index)


def _bits(count: int) -> Array:
    return np.uint64(1) << np.arange(count, dtype=np.uint64)


def _class_shift(letters: int) -> int:
    return max(0, letters - CLASS_BITS)


def _index(
    masks: Array, spellings: Array, length: int, letters: int, sizes: Array
) -> tuple[MaskIndex, Array]:
    first_block = np.zeros(MAX_LETTERS + 1, np.int64)
    ends = sizes.cumsum(axis=1)
    np.maximum(-(-ends[:, -1] // BLOCK_SLOTS), np.arange(MAX_LETTERS) < letters).cumsum(
        out=first_block[1:]
    )
    ends += first_block[:-1, None] * BLOCK_SLOTS
    blocks = int(first_block[-1])
    chunks = max(MIN_CHUNKS, -(-letters // CHUNK_BITS))
    planes = (int(spellings.max(initial=1)) - 1).bit_length()
    fits = aligned_empty(blocks * chunks * CHUNK_VALUES * BLOCK_LANES, np.uint64)
    index = MaskIndex(
        first_block=first_block,
        stop_block=-(-ends // BLOCK_SLOTS),
        class_shift=_class_shift(letters),
        fits=fits.reshape(blocks, chunks, CHUNK_VALUES, BLOCK_LANES),
        chunks=tuple(range(chunks)),
        keeps=np.zeros(blocks * BLOCK_SLOTS, np.uint64),
        spellings=np.zeros(blocks * BLOCK_SLOTS, np.int32),
        extra_spellings=np.zeros((blocks, planes, BLOCK_LANES), np.uint64),
        planes=planes,
        length=length,
        vowels=np.empty(1 + MAX_VOWELLESS, np.uint64),
    )
    _find_vowels(masks.copy(), len(masks), length, np.empty(MAX_LETTERS, np.int64), index.vowels)
    holders = np.zeros((blocks, chunks * CHUNK_BITS + 1, BLOCK_LANES), np.uint64)
    mask_of_slot = np.zeros(blocks * BLOCK_SLOTS, np.int32)
    next_slot = ends - sizes
    _fill_index(masks, spellings, len(masks), length, index, next_slot, holders, mask_of_slot)
    return index, mask_of_slot
