"""The arrays that jobs hand to kernels, laid out alike for every backend."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
DeviceArray: TypeAlias = Any  # An array where the backend computes: numpy's or CuPy's.

TERM_LANES = 128  # Answers that the CPU takes at a time.
STRIP_CHUNKS = 30  # 16-byte chunks of a matrix row that a warp writes at a time.

BLOCK_LANES = 4  # A block of masks is a bitset of this many uint64.
BLOCK_SLOTS = 64 * BLOCK_LANES
CHUNK_BITS = 7  # Letters that one table look-up deals with.
CHUNK_VALUES = 1 << CHUNK_BITS
MIN_CHUNKS = 4  # Kernels unroll this many look-ups.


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
    empty slots to whole blocks.
    """

    first_block: Array  # (65,) where each bucket starts.
    # (blocks, chunks, CHUNK_VALUES, BLOCK_LANES) for the free letters of one chunk, the block's
    # masks that use no other letter of that chunk.
    fits: Array
    chunks: int
    keeps: Array  # (slots,) the letters left usable by this mask: not its own, and none rarer.
    spellings: Array  # (slots,) how many anagrams the mask stands for.
    # (blocks, planes, BLOCK_LANES) the binary digits of spellings - 1, a bitset a digit.
    extra_spellings: Array
    planes: int


class Frontier(NamedTuple):
    """States one word deeper than the frontier before. The order is the backend's own."""

    free: DeviceArray  # uint64: the letters that later words may use.
    parent: DeviceArray  # int32: the state that this one came from.
    slot: DeviceArray  # int32: the mask that was added.

    def head(self, count: int) -> "Frontier":
        return Frontier(self.free[:count], self.parent[:count], self.slot[:count])


def round_up(number: int, step: int) -> int:
    """The least positive multiple of `step` that is at least `number`."""
    return max(1, -(-number // step)) * step


def aligned_empty(count: int, dtype: DTypeLike) -> Array:
    """An array that starts on a cache line, so that no vector load straddles two."""
    size = count * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype)
