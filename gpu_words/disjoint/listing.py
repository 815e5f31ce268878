"""Lists the disjoint sets, frontier by frontier, and depth first when a frontier is large."""

import threading
from collections.abc import Iterator
from functools import partial

import numpy as np

from gpu_words.backends.host.masks import Masks
from gpu_words.backends.layouts.disjoint import Frontier
from gpu_words.backends.protocol import Backend
from gpu_words.disjoint.results import check_listable
from gpu_words.support.arrays import Array, DeviceArray
from gpu_words.support.progress import Task
from gpu_words.support.threads import map_parts

THREAD_PAIRS = 1 << 21  # First words times masks. Less work than this does not pay for a thread.


class Listing:
    """One search. `run` gives a row of masks for each set, in no particular order."""

    def __init__(
        self, masks: Masks, size: int, limit: int | None, backend: Backend, task: Task
    ) -> None:
        self._masks, self._size, self._limit = masks, size, limit
        self._backend, self._task = backend, task
        self._frontiers = backend.frontiers(masks.index)
        self._found: list[Array] = []
        self._count, self._lock = 0, threading.Lock()
        self._chunks: list[tuple[int, int]] = []  # The depth and the size of each.

    @property
    def frontier_sizes(self) -> list[int]:
        return [sum(n for at, n in self._chunks if at == depth) for depth in range(self._size)]

    def run(self) -> Array:
        root = self._frontiers.upload(self._masks.root())
        for singles, _ in self._expand(root, 0):
            parts = self._share(singles)
            map_parts(partial(self._collect, share=1 / len(parts)), parts, len(parts))
        slots = np.concatenate([np.empty((0, self._size), np.int32), *self._found])
        self._found.clear()
        return self._masks.mask_of_slot.take(slots[: self._limit])

    def _share(self, singles: Frontier) -> list[Frontier]:
        """Deal out the first words like cards, as neighbours are alike in cost."""
        threads = min(
            self._backend.threads, len(singles.free) * len(self._masks.masks) // THREAD_PAIRS
        )
        if threads <= 1 or self._limit is not None:
            return [singles]
        return [Frontier(*(a[hand::threads].copy() for a in singles)) for hand in range(threads)]

    def _collect(self, singles: Frontier, share: float) -> None:
        for paths in self._descend([singles], share):
            self._found.append(paths)
            with self._lock:
                found = self._count = self._count + len(paths)
            check_listable(min(found, self._limit or found), self._size, "sets")
            if self._limit is not None and found >= self._limit:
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
        needed = (self._size - depth) * self._masks.words.length
        for children, expanded in self._frontiers.expand(states, needed):
            self._chunks.append((depth, len(children.free)))
            yield (children if self._limit is None else self._in_order(children)), expanded

    def _in_order(self, frontier: Frontier) -> Frontier:
        """Sorted by path, so that a limit picks the same sets whatever the backend and chunks."""
        free, parent, slot = map(self._frontiers.download, frontier)
        order = np.argsort(parent.astype(np.int64) << 32 | slot)
        return Frontier(*(self._frontiers.upload(array[order]) for array in (free, parent, slot)))
