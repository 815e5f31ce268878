"""Lists the disjoint sets, all frontiers at once, or large ones in chunks and depth first."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Protocol

import numpy as np

from gpu_words.backends.layouts.disjoint import Frontier, MaskIndex
from gpu_words.support.arrays import Array, DeviceArray
from gpu_words.support.progress import Task
from gpu_words.support.threads import map_parts

THREAD_PAIRS = 1 << 21  # First words times slots. Less work than this does not pay for a thread.


class Frontiers(Protocol):
    """A backend's kernels for one index."""

    index: MaskIndex

    def upload(self, array: Array) -> DeviceArray: ...

    def download(self, array: DeviceArray) -> Array: ...

    def list_at_once(self, size: int) -> tuple[Array, list[int]] | None:
        """Every set and each frontier's size, with one wait. None if the buffers overflow."""

    def expand(self, states: DeviceArray, missing: int) -> Iterator[tuple[Frontier, int]]:
        """Yield all children of the next few states, and how many states those were.

        The states lack `missing` words. Each chunk is valid until the next is asked for.
        """

    def trace(self, frontiers: Sequence[Frontier]) -> Array:
        """For each state of the last frontier, a row of the slots that led to it."""


class Listing:
    """One search, as `Backend.find_disjoint` describes it."""

    def __init__(
        self, frontiers: Frontiers, size: int, enough: int, in_order: bool, task: Task
    ) -> None:
        self._frontiers, self._size, self._task = frontiers, size, task
        self._enough, self._is_ordered = enough, in_order
        self._found: list[Array] = []
        self._chunks: list[tuple[int, int]] = []  # The depth and the size of each.

    def run(self, threads: int) -> tuple[Array, list[int]]:
        if not self._is_ordered and (found := self._frontiers.list_at_once(self._size)):
            return found
        for singles, _ in self._expand(self._frontiers.upload(self._frontiers.index.root), 0):
            parts = self._share(singles, threads)
            map_parts(partial(self._collect, share=1 / len(parts)), parts, len(parts))
        slots = np.concatenate([np.empty((0, self._size), np.int32), *self._found])
        sizes = [sum(n for at, n in self._chunks if at == depth) for depth in range(self._size)]
        return slots, sizes

    def _share(self, singles: Frontier, threads: int) -> list[Frontier]:
        """Deal out the first words like cards, as neighbours are alike in cost."""
        threads = min(threads, len(singles.free) * len(self._frontiers.index.keeps) // THREAD_PAIRS)
        if threads <= 1 or self._is_ordered:
            return [singles]
        return [Frontier(*(a[hand::threads].copy() for a in singles)) for hand in range(threads)]

    def _collect(self, singles: Frontier, share: float) -> None:
        for paths in self._descend([singles], share):
            self._found.append(paths)
            if sum(map(len, self._found)) >= self._enough:
                return

    def _descend(self, trail: list[Frontier], share: float) -> Iterator[Array]:
        """The sets below the last frontier of `trail`, which is `share` of the whole job."""
        states = trail[-1].free
        if len(states) and len(trail) < self._size:
            for children, expanded in self._expand(states, len(trail)):
                yield from self._descend([*trail, children], share * expanded / len(states))
            return
        self._task.advance(share)
        if len(states):
            yield self._frontiers.trace(trail)

    def _expand(self, states: DeviceArray, depth: int) -> Iterator[tuple[Frontier, int]]:
        for children, expanded in self._frontiers.expand(states, self._size - depth):
            self._chunks.append((depth, len(children.free)))
            yield (self._in_order(children) if self._is_ordered else children), expanded

    def _in_order(self, frontier: Frontier) -> Frontier:
        """Sorted by path, so that a limit picks the same sets whatever the backend and chunks."""
        free, parent, slot = map(self._frontiers.download, frontier)
        order = np.argsort(parent.astype(np.int64) << 32 | slot)
        return Frontier(*(self._frontiers.upload(array[order]) for array in (free, parent, slot)))
