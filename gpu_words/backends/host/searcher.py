"""The memory of the search, and the call into its kernel."""

from concurrent.futures import CancelledError

import numpy as np

from gpu_words.backends.layouts.search import (
    BEST_GUESS,
    CACHE_WAYS,
    IS_COUNTED,
    SCORE_LANES,
    STOP,
    STOPPED,
    WANTS_GUESS,
    Cache,
    Record,
    Stack,
    Tables,
)
from gpu_words.backends.native.kernel import Kernel
from gpu_words.backends.protocol import Backend
from gpu_words.game.feedback import pattern_dtype
from gpu_words.game.game import Game
from gpu_words.game.rules import Rules
from gpu_words.support.arrays import Array, aligned_empty, round_up

_TRANSPOSE_ROWS = 256

_solve = Kernel("host.search.driver", "solve")
shown_by = Kernel("host.search.legality", "shown_by")


def build_tables(game: Game, hard: bool, breadth: int, backend: Backend) -> Tables:
    game.check_matrix_fits(copies=2)
    answers, dtype = len(game.answers), pattern_dtype(game.length)
    pitch = round_up(len(game.guesses), SCORE_LANES)
    by_answer = aligned_empty(answers * pitch, dtype).reshape(answers, pitch)
    by_answer[:, len(game.guesses) :] = 0
    start = 0
    for block in backend.pattern_blocks(game.guess_letters, game.answer_letters):
        for first in range(0, len(block), _TRANSPOSE_ROWS):
            rows = block[first : first + _TRANSPOSE_ROWS]
            by_answer[:, start : start + len(rows)] = rows.T
            start += len(rows)
    by_candidate = np.empty((answers, answers), dtype)
    backend.fill_patterns(game.answer_letters, game.answer_letters, by_candidate)
    holders, clue_rows = Rules(game, "hard" if hard else "normal").clues(pitch)
    return Tables(
        by_answer=by_answer,
        pitch=pitch,
        by_candidate=by_candidate,
        answers=answers,
        guess_of_answer=game.guess_of_answer,
        all_green=game.all_green,
        holders=holders,
        clue_rows=clue_rows,
        clues=clue_rows.shape[1],
        families=_families(game.answer_letters),
        length=game.length,
        breadth=min(breadth, pitch),
    )


def _families(letters: Array) -> Array:
    length = letters.shape[1]
    blanked = np.repeat(letters, length, axis=0).reshape(-1, length, length)
    blanked[:, np.arange(length), np.arange(length)] = ord("_")
    return np.unique(blanked.view(f"<U{length}").ravel(), return_inverse=True)[1].astype(np.int32)


def new_cache(size: int) -> Cache:
    """A cache of at most `size` bytes. Its memory is touched only as it fills."""
    buckets = 1 << max(0, (size // (4 * 8 * CACHE_WAYS)).bit_length() - 1)
    table = np.zeros((buckets, CACHE_WAYS), np.int64)
    ring = np.empty(max(1, (size - table.nbytes) // 4), np.int32)
    return Cache(ring, len(ring), table, buckets - 1, np.zeros(1, np.int64))


def new_stack(tables: Tables, depths: int) -> Stack:
    dtype, patterns = tables.by_answer.dtype, tables.all_green + 1
    return Stack(
        state=np.zeros(8, np.int64),
        seen=np.zeros(patterns, np.int64),
        family_sizes=np.zeros(tables.families.size, np.int64),
        cells=np.zeros(patterns, np.int32),
        scores=aligned_empty(depths * tables.pitch, dtype),
        moves=np.empty((depths, tables.pitch), np.int64),
        members=np.empty((depths, tables.answers), np.int32),
        groups=np.empty((depths, tables.answers, 4), np.int32),
    )


class Searcher:
    """One thread's cache and scratch."""

    def __init__(self, tables: Tables, max_guesses: int, cache_bytes: int) -> None:
        self._tables, self._cache = tables, new_cache(cache_bytes)
        self._stack = new_stack(tables, 2 * min(max_guesses, tables.answers) + 1)

    def cost(self, node: Record, bound: int, groups: Array | None = None, flags: int = 0) -> int:
        """The node's cost if it is under `bound`, else a lower bound that is not.

        `groups` is how many groups each guess leaves, if a backend has counted them.
        """
        if groups is not None:
            self._stack.scores[: len(groups)] = groups
            flags |= IS_COUNTED
        cost = _solve(self._tables, self._cache, self._stack, node, bound, 0, flags)
        if cost == STOPPED:
            raise CancelledError
        return cost

    def best_guess(self, node: Record, bound: int, groups: Array | None = None) -> int:
        """The first guess, in a fixed order, that is optimal. Its cost must be under `bound`."""
        self.cost(node, bound, groups, WANTS_GUESS)
        return int(self._stack.state[BEST_GUESS])

    def set_stopped(self, is_stopped: bool) -> None:
        """Any thread may end a search that is under way."""
        self._stack.state[STOP] = is_stopped
