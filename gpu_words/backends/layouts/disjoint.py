"""The index of masks, and the frontiers that are grown from it."""

from typing import NamedTuple

from gpu_words.support.arrays import Array, DeviceArray

MAX_LETTERS = 64
BLOCK_LANES = 4  # A block of masks is a bitset of this many uint64.
BLOCK_SLOTS = 64 * BLOCK_LANES
CHUNK_BITS = 7  # Letters that one table look-up deals with.
CHUNK_VALUES = 1 << CHUNK_BITS
MAX_VOWELLESS = 4
CLASS_BITS = 5
CLASSES = 1 << CLASS_BITS
MIN_CHUNKS = 4  # Alphabets of up to 28 letters share one compiled kernel.


class MaskIndex(NamedTuple):
    """Finds the masks that fit into a set of free letters. Bit 0 is the rarest letter.

    Masks lie in slots, by bucket: a mask's bucket is its rarest letter. Each bucket is padded with
    empty slots to whole blocks, at least one. Within it, masks are sorted by class, which is their
    bits for the commonest letters. A mask cannot fit into free letters of a lower class, and since
    those letters are soon taken, most states need only their bucket's first block.
    """

    first_block: Array  # (65,) where each bucket starts.
    stop_block: Array  # (64, CLASSES) where a bucket's masks of this class or lower have ended.
    class_shift: int  # A mask's class is mask >> class_shift.
    # (blocks, chunks, CHUNK_VALUES, BLOCK_LANES) for the free letters of one chunk, the block's
    # masks that use no other letter of that chunk.
    fits: Array
    chunks: tuple[int, ...]  # 0, 1, ... Its length is part of its type, so kernels unroll over it.
    keeps: Array  # (slots,) the letters left usable by this mask: not its own, and none rarer.
    spellings: Array  # (slots,) how many anagrams the mask stands for.
    # (blocks, planes, BLOCK_LANES) the binary digits of spellings - 1, a bitset a digit.
    extra_spellings: Array
    planes: int
    length: int  # Letters in a mask.
    # (1 + MAX_VOWELLESS,) the vowels, then the masks that have none. Vowels are whichever letters
    # nearly all masks have one of, so a state needs one for each missing word that is no exception.
    vowels: Array
    root: Array  # (1,) the frontier before the first word: one state, with every letter free.


class Sifting(NamedTuple):
    """What turning words into masks gives, and its scratch."""

    masks: Array  # (words,)
    spellings: Array  # (words,) by mask.
    mask_of_word: Array  # (words,) 1 + its mask's index; 0 for a word without one.
    ranks: Array  # (64,) each letter's bit in the masks; -1 if none has it.
    first_block: Array  # As in MaskIndex, like the next.
    stop_block: Array
    next_slot: Array  # (64, CLASSES) zeros, and then where each class of each bucket starts.
    uses: Array  # (64,)
    tallies: Array  # uint8. Only its type is used.
    words: Array  # (words,)
    rest: Array  # (words,) masks.
    table: Array  # Zeros.
    table_bits: int


class Frontier(NamedTuple):
    """States one word deeper than the frontier before. The order is the backend's own."""

    free: DeviceArray  # uint64: the letters that later words may use.
    parent: DeviceArray  # int32: the state that this one came from.
    slot: DeviceArray  # int32: the mask that was added.

    def head(self, count: int) -> "Frontier":
        return Frontier(self.free[:count], self.parent[:count], self.slot[:count])


class Hits(NamedTuple):
    """The CPU's scratch for a batch of states: the words of slots in which some mask fits."""

    bits: Array
    origins: Array  # state << 32 | the word's first slot
    waiting: Array
    batch: int  # States for whose every block there is room.


class Level(NamedTuple):
    """Distinct states of one depth, for counting."""

    free: DeviceArray
    ways: DeviceArray  # (states, 2, digits) uint32: the sets and the combinations that reach each.
    states: int
    digits: int


class Tally(NamedTuple):
    """The CPU's hash table of states, which all threads fill."""

    keys: Array  # (2^bits, 1 + digits) uint64: a state's taken letters, or 0; then its ways.
    ways: Array  # The same memory as uint32.
    bits: int
    size: Array  # (1,) the cells in use.
    limit: int  # At this size no thread expands another state.


class Scratch(NamedTuple):
    """What one of the CPU's threads needs to expand states."""

    hits: Hits
    out: Frontier
    room: int  # In `out`; enough for any one state's children.
    size: Array  # (1,) the children in `out`.


class Claim(NamedTuple):
    """One thread's share of a level."""

    cursor: Array  # (1,) the first state that no thread has taken.
    step: int  # States that it takes at a time.
    span: Array  # (2,) those that it has taken and not yet expanded.
    allowance: int  # States and children that one call may deal with.
