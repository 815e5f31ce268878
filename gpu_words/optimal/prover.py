"""Searches below one guess, with its groups shared among threads."""

import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np

from gpu_words.backends.cpu.native import Kernel
from gpu_words.backends.cpu.search_layouts import IMPOSSIBLE, Node
from gpu_words.backends.layouts import Array, Subsets
from gpu_words.backends.protocol import Backend
from gpu_words.game import Game
from gpu_words.optimal.searcher import Searcher, build_board
from gpu_words.scores import Metric
from gpu_words.threads import stop_if_cancelled

Item = TypeVar("Item")

LARGE_NODE = 128  # From this size on, the backend's histograms beat the search's own comparisons.
POLL_SECONDS = 0.05
_CACHE_BYTES_A_CELL = 64  # Small lists cannot fill more.

_shown_by = Kernel("search.legality", "shown_by")


class Prover:
    def __init__(
        self,
        game: Game,
        hard: bool,
        max_guesses: int,
        breadth: int,
        cache_bytes: int,
        backend: Backend,
        threads: int,
    ) -> None:
        self.game, self._backend, self._threads = game, backend, threads
        self._board = build_board(game, hard, breadth, backend)
        answers = len(game.answers)
        self.root = Node(np.arange(answers, dtype=np.int32), answers, min(max_guesses, answers + 1), 0, -1)
        share = min(cache_bytes // threads, _CACHE_BYTES_A_CELL * self._board.by_answer.size)
        self._idle: queue.LifoQueue[Searcher] = queue.LifoQueue()
        for _ in range(threads):
            self._idle.put(Searcher(self._board, max_guesses, share))

    def children(self, node: Node, guess: int) -> dict[int, Node]:
        """The position after each pattern, the all-green one aside."""
        patterns = self._board.by_answer[node.members, guess]
        order = np.argsort(patterns, kind="stable")
        members, patterns = node.members[order], patterns[order]
        starts = [0, *(np.flatnonzero(np.diff(patterns)) + 1).tolist(), node.size]
        children = {}
        for start, stop in zip(starts, starts[1:], strict=False):
            if patterns[start] != self.game.all_green:
                size, first = stop - start, int(members[start])
                shown = _shown_by(self._board, guess, first) if self._board.clues and size > 2 else 0
                child = Node(members[start:stop], size, min(node.left - 1, size), shown, guess)
                children[int(patterns[start])] = child
        return children

    def total(self, node: Node, guess: int, bound: int, threads: int | None = None) -> int:
        """The node's cost with this guess if it is under `bound`, else a lower bound that is not."""
        children = sorted(self.children(node, guess).values(), key=lambda child: child.size)
        if any(child.left < min(child.size, 2) for child in children):
            return IMPOSSIBLE
        least = [2 * child.size - 1 for child in children]
        counted = self._count_large(children)
        lock = threading.Lock()

        def raise_bound(searcher: Searcher, number: int, is_first_look: bool) -> None:
            with lock:
                slack = bound - node.size - sum(least)
            if slack > 0:
                wanted = least[number] + (min(slack, 2) if is_first_look else slack)
                cost = searcher.cost(children[number], wanted, counted.get(number))
                with lock:
                    least[number] = max(least[number], cost)

        # One look at each group's scores rules most guesses out. Then small groups go first, as
        # they are quick and leave the large ones less slack; but with none to lose, large first
        # keeps the threads busy to the end.
        unsure = [number for number, child in enumerate(children) if child.size > 2]
        self._share(lambda s, n: raise_bound(s, n, True), unsure[::-1], 1)
        order = unsure[::-1] if bound >= IMPOSSIBLE else unsure
        self._share(lambda s, n: raise_bound(s, n, False), order, threads or self._threads)
        return min(node.size + sum(least), IMPOSSIBLE)

    def best_guesses(self, nodes: Sequence[Node]) -> list[int]:
        """An optimal guess for each position, which must have one. It is the same in every run."""
        guesses = [int(self.game.guess_of_answer[node.members].min()) for node in nodes]

        def choose(searcher: Searcher, number: int) -> None:
            cost = searcher.cost(nodes[number], IMPOSSIBLE)
            guesses[number] = searcher.best_guess(nodes[number], cost + 1)

        unsure = [number for number, node in enumerate(nodes) if node.size > 2]
        self._share(choose, sorted(unsure, key=lambda n: -nodes[n].size), self._threads)
        return guesses

    def _count_large(self, nodes: Sequence[Node]) -> dict[int, Array]:
        """For each large node, the groups that each guess leaves, from the backend's kernel."""
        large = {n: node for n, node in enumerate(nodes) if node.size >= LARGE_NODE}
        if not large:
            return {}
        members = np.concatenate([node.members for node in large.values()])
        sizes = np.array([node.size for node in large.values()])
        subsets = Subsets(self.game.answer_letters[members], np.append(0, sizes.cumsum()))
        letters, tables = self.game.guess_letters, self.game.tables
        merged = self._backend.subset_costs(letters, subsets, tables, Metric.groups)
        return dict(zip(large, (sizes - merged).T, strict=True))

    def _share(self, work: Callable[[Searcher, Item], None], items: Sequence[Item], threads: int) -> None:
        """Run `work` on other threads, since a search is long and this one must hear Ctrl-C."""
        waiting, busy = iter(items), []
        lock, stopping = threading.Lock(), threading.Event()

        def serve() -> None:
            searcher = self._idle.get()
            with lock:
                searcher.set_stopped(stopping.is_set())
                busy.append(searcher)
            try:
                for item in waiting:
                    if stopping.is_set():
                        break
                    work(searcher, item)
            finally:
                with lock:
                    busy.remove(searcher)
                self._idle.put(searcher)

        with ThreadPoolExecutor(threads) as pool:
            try:
                pending = {pool.submit(serve) for _ in range(min(threads, len(items)))}
                while pending:
                    done, pending = wait(pending, POLL_SECONDS, FIRST_EXCEPTION)
                    for future in done:
                        future.result()
                    stop_if_cancelled()
            finally:
                with lock:
                    stopping.set()
                    for searcher in busy:
                        searcher.set_stopped(True)
