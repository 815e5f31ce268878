"""Turns rows of patterns on their side, so that a vector holds one answer's for many guesses."""

from gpu_words.backends.layouts.score import TILE_GUESSES as LANES
from gpu_words.backends.native.jit import Pointer, inline, jit
from gpu_words.backends.native.simd import (
    advance,
    interleave,
    keep_loops_rolled,
    load,
    prefetch,
    store,
)


@inline
def _shuffle_twice(source: Pointer, pitch: int, target: Pointer) -> None:
    """Two of the six perfect shuffles that transpose a square."""
    quarter = LANES // 4 * pitch
    for row in range(LANES // 4):
        at, to = advance(source, row * pitch), advance(target, 4 * row * LANES)
        a, b = interleave(load(at, 0, LANES), load(at, 2 * quarter, LANES))
        c, d = interleave(load(at, quarter, LANES), load(at, 3 * quarter, LANES))
        (a, c), (b, d) = interleave(a, c), interleave(b, d)
        store(to, 0, a)
        store(to, LANES, c)
        store(to, 2 * LANES, b)
        store(to, 3 * LANES, d)


@jit
def fill_tile(rows: Pointer, width: int, tile: Pointer) -> None:
    """Both arrays need the slack that `tiled_cells` allows for, and its content does not matter.

    rows  (TILE_GUESSES, width)
    tile  (width, TILE_GUESSES)  out
    """
    keep_loops_rolled()
    for column in range(0, width, LANES):
        source, pitch, square = advance(rows, column), width, advance(tile, column * LANES)
        for row in range(LANES):  # They are too many for the processor to foresee.
            prefetch(source, row * width + 2 * LANES)
        for turn in range(3):
            target = advance(square, turn % 2 * LANES * LANES)
            _shuffle_twice(source, pitch, target)
            source, pitch = target, LANES
