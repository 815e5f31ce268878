"""Searches below one guess, with its groups shared among threads."""

import itertools
import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from gpu_words.backends.host.searcher import Searcher, build_tables, shown_by
from gpu_words.backends.layouts.score import Subsets
from gpu_words.backends.layouts.search import IMPOSSIBLE, Record
from gpu_words.backends.protocol import Backend
from gpu_words.game.game import Game
from gpu_words.game.metrics import Metric
from gpu_words.game.split import Groups, split, split_blind
from gpu_words.support.arrays import Array
from gpu_words.support.errors import check_integer
from gpu_words.support.threads import POLL_SECONDS, cancelled_by, stop_if_cancelled

Item = TypeVar("Item")

LARGE_NODE = 128  # From this size on, the backend's histograms beat the search's own comparisons.
DEFAULT_CACHE_MB = 512
_CACHE_BYTES_A_CELL = 64  # Small lists cannot fill more.


@dataclass(frozen=True)
class Settings:
    hard: bool
    max_guesses: int
    breadth: int  # 0 for all guesses.
    cache_bytes: int

    @classmethod
    def checked(
        cls, hard: bool, max_guesses: int, breadth: int | None, cache_mb: int = DEFAULT_CACHE_MB
    ) -> "Settings":
        return cls(
            bool(hard),
            check_integer("max guesses", max_guesses, 1),
            0 if breadth is None else check_integer("breadth", breadth, 1),
            check_integer("the cache's size in MB", cache_mb, 1) * 10**6,
        )


class Prover:
    """Any thread may call it. As many searches run at once as the backend has cores."""

    def __init__(self, game: Game, settings: Settings, backend: Backend) -> None:
        self.game, self._backend, self._threads = game, backend, backend.cores
        self._tables = build_tables(game, settings.hard, settings.breadth, backend)
        answers = len(game.answers)
        self._max_guesses = settings.max_guesses
        self.root = self.node(np.arange(answers), ())
        share = settings.cache_bytes // self._threads
        share = min(share, _CACHE_BYTES_A_CELL * self._tables.by_answer.size)
        self._idle: queue.LifoQueue[Searcher] = queue.LifoQueue()
        for _ in range(self._threads):
            self._idle.put(Searcher(self._tables, self._max_guesses, share))

    def node(self, members: Array, played: Sequence[int]) -> Record:
        """The position in which these answers, in ascending order, are left by these guesses."""
        shown = 0
        for guess in played if self._tables.clues else ():
            shown |= shown_by(self._tables, guess, int(members[0]))
        # No candidates need more guesses than their number, unless a first guess is forced.
        left = min(self._max_guesses - len(played), len(members) + (not played))
        return Record(
            members.astype(np.int32), len(members), left, shown, played[-1] if played else -1
        )

    def _children(self, node: Record, guess: int) -> list[Record]:
        """The position after each pattern, the all-green one aside."""
        (members, starts), _, patterns = split(self.game, Groups.of([node.members]), [guess])
        children = []
        for pattern, (start, stop) in zip(
            patterns, itertools.pairwise(starts.tolist()), strict=True
        ):
            if pattern != self.game.all_green:
                size, first = stop - start, int(members[start])
                shown = (
                    shown_by(self._tables, guess, first) if self._tables.clues and size > 2 else 0
                )
                child = Record(members[start:stop], size, min(node.left - 1, size), shown, guess)
                children.append(child)
        return children

    def total(self, node: Record, guess: int, bound: int, threads: int) -> int:
        """The node's cost with this guess if that is under `bound`, else a bound that is not."""
        children = sorted(self._children(node, guess), key=lambda child: child.size)
        if any(child.left < min(child.size, 2) for child in children):
            return IMPOSSIBLE
        least = [2 * child.size - 1 for child in children]
        if bound < IMPOSSIBLE:
            least = [max(2 * c.size - 1, 3 * c.size - self._best_score) for c in children]
        if node.size + sum(least) >= bound:
            return node.size + sum(least)
        counted = self._count_large(children)
        lock = threading.Lock()

        def raise_bound(searcher: Searcher, number: int, is_first_look: bool) -> None:
            with lock:
                slack = bound - node.size - sum(least)
            if slack > 0:
                wanted = 2 * children[number].size + 1 if is_first_look else least[number] + slack
                cost = searcher.cost(children[number], wanted, counted.get(number))
                with lock:
                    least[number] = max(least[number], cost)

        # One look at each group's scores rules most guesses out. Then small groups go first, as
        # they are quick and leave the large ones less slack; but with none to lose, large first
        # keeps the threads busy to the end.
        unsure = [number for number, child in enumerate(children) if child.size > 2]
        self._share(lambda s, n: raise_bound(s, n, True), unsure[::-1], 1)
        order = unsure[::-1] if bound >= IMPOSSIBLE else unsure
        self._share(lambda s, n: raise_bound(s, n, False), order, threads)
        return min(node.size + sum(least), IMPOSSIBLE)

    def best_guesses(self, nodes: Sequence[Record]) -> list[int | None]:
        """An optimal guess for each position, the same in every run. None where nothing fits."""
        guesses: list[int | None] = [int(self.game.guess_of_answer[n.members].min()) for n in nodes]

        def choose(searcher: Searcher, number: int) -> None:
            node = nodes[number]
            counted = self._count_large([node]).get(0)
            cost = searcher.cost(node, IMPOSSIBLE, counted)
            guesses[number] = (
                searcher.best_guess(node, cost + 1, counted) if cost < IMPOSSIBLE else None
            )

        unsure = [n for n, node in enumerate(nodes) if node.size > 2 or node.left < node.size]
        self._share(choose, sorted(unsure, key=lambda n: -nodes[n].size), self._threads)
        return guesses

    def games(self, opener: int) -> list[list[int]]:
        """The guesses of each answer's optimal game. Some strategy with this opener must fit."""
        games: list[list[int]] = [[] for _ in range(self.root.size)]
        nodes: list[Record] = [self.root]
        guesses: Sequence[int | None] = [opener]
        while nodes:
            children: list[Record] = []
            for node, guess in zip(nodes, guesses, strict=True):
                assert guess is not None
                for answer in node.members.tolist():
                    games[answer].append(guess)
                if node.size > 1 or node is self.root:
                    children += self._children(node, guess)
            nodes, guesses = children, self.best_guesses(children)
        return games

    @cached_property
    def _best_score(self) -> int:
        """No guess leaves more groups of some answers than it does of all."""
        everything = Subsets.of(self.game.answer_letters, *split_blind(self.game))
        costs = self._backend.total_costs(self.game.guess_letters, everything, self.game.tables)
        return self.root.size - int(costs[:, Metric.groups].min()) + 1

    def _count_large(self, nodes: Sequence[Record]) -> dict[int, Array]:
        """For each large node, the groups that each guess leaves, from the backend's kernel."""
        large = {n: node for n, node in enumerate(nodes) if node.size >= LARGE_NODE}
        if not large:
            return {}
        subsets = Subsets.of(
            self.game.answer_letters, *Groups.of([n.members for n in large.values()])
        )
        letters, tables = self.game.guess_letters, self.game.tables
        merged = self._backend.subset_costs(letters, subsets, tables, Metric.groups)
        return dict(zip(large, (np.diff(subsets.starts) - merged).T, strict=True))

    def _share(
        self, work: Callable[[Searcher, Item], None], items: Sequence[Item], threads: int
    ) -> None:
        """Run `work` on other threads, since a search is long and this one must hear Ctrl-C."""
        waiting, busy = iter(items), []
        lock, stopping = threading.Lock(), threading.Event()

        def serve() -> None:
            searcher = self._idle.get()
            with lock:
                searcher.set_stopped(stopping.is_set())
                busy.append(searcher)
            try:
                with cancelled_by(stopping):
                    for item in waiting:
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
