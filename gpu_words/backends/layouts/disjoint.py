"""The index of masks, and the frontiers that are grown from it."""

from typing import NamedTuple

from gpu_words.support.arrays import Array, DeviceArray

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
