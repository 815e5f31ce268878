"""The arrays that jobs hand to kernels, laid out alike for every backend."""

import ctypes
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
DeviceArray: TypeAlias = Any  # An array where the backend computes: numpy's or CuPy's.

TERM_LANES = 256  # Answers that the CPU takes at a time.
# When a letter that is not green is yellow: as in the game, if the answer has it in a later place,
# or if the answer has it at all.
GAME_RULE, LATER_RULE, ANYWHERE_RULE = range(3)
SMALL_SUBSET, TILE_GUESSES = 120, 64  # The CPU scores such a subset for this many guesses at once.
STRIP_CHUNKS = 30  # 16-byte chunks of a matrix row that a warp writes at a time.

BLOCK_LANES = 4  # A block of masks is a bitset of this many uint64.
BLOCK_SLOTS = 64 * BLOCK_LANES
CHUNK_BITS = 7  # Letters that one table look-up deals with.
CHUNK_VALUES = 1 << CHUNK_BITS
MAX_VOWELLESS = 4
TWINS = 8  # Similar answers that are watched for each answer.
SHARED_CELLS = 4096  # The largest hash table of groups that a GPU keeps in shared memory.
CLASS_BITS = 5
CLASSES = 1 << CLASS_BITS
MIN_CHUNKS = 4  # Alphabets of up to 28 letters share one compiled kernel.


class Terms(NamedTuple):
    """A run of guesses, each as the sum of `length` terms."""

    keys: Array  # (count,) letter << 16 | places. Term 0 has no place, so its row is all zero.
    count: int  # type: ignore[assignment]
    ids: Array  # (guesses, length) 0 where a letter repeats an earlier one.
    guesses: int
    length: int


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


class Subsets(NamedTuple):
    """Subsets of the answers, laid end to end."""

    answers: Array  # (members, length) code points.
    starts: Array  # (subsets + 1,) int64: where each subset starts, then the end. None is empty.


class Groups(NamedTuple):
    """The CPU's scratch for answers in groups, laid end to end."""

    members: Array
    sizes: Array  # At the place where a group starts, its size.


class Twins(NamedTuple):
    """For each row of a matrix, which pairs of similar answers it fails to tell apart."""

    bits: Array  # (rows, blocks, TWINS, BLOCK_LANES) a bit for each answer's nth twin.
    blocks: int
    prefix: Array  # Scratch: the AND of the rows that several sets share.


def round_up(number: int, step: int) -> int:
    """The least positive multiple of `step` that is at least `number`."""
    return max(1, -(-number // step)) * step


def address_of(array: Array) -> int:
    """Where a C-contiguous array starts."""
    try:
        buffer: Any = array
        return ctypes.addressof(ctypes.c_char.from_buffer(buffer))  # Far quicker than .ctypes.
    except (TypeError, ValueError):  # Read-only, empty or not contiguous.
        if not array.flags.c_contiguous:
            raise TypeError("a kernel takes only C-contiguous arrays") from None
        return int(array.ctypes.data)


def aligned_empty(count: int, dtype: DTypeLike) -> Array:
    """An array that starts on a cache line, so that no vector load straddles two."""
    size = count * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -address_of(raw) % 64
    return raw[start : start + size].view(dtype)
