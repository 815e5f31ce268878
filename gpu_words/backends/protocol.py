"""What a job may ask of a backend. Words arrive as (words, length) arrays of code points."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from gpu_words.backends.layouts.disjoint import Frontier, MaskIndex
from gpu_words.backends.layouts.score import Subsets
from gpu_words.game.metrics import CostTables, Metric
from gpu_words.support.arrays import Array, DeviceArray


class Frontiers(Protocol):
    """The search for disjoint masks in one index.

    `needed` is the number of letters that the missing words of a set take.
    """

    def upload(self, array: Array) -> DeviceArray: ...

    def download(self, array: DeviceArray) -> Array: ...

    def expand(self, states: DeviceArray, needed: int) -> Iterator[tuple[Frontier, int]]:
        """Yield all children of the next few states, and how many states those were.

        Each chunk is valid until the next is asked for.
        """

    def count_last(self, frontier: Frontier, needed: int, totals: DeviceArray) -> None:
        """Count the masks that complete each state, into the (parents, 3) uint64 `totals`.

        The columns gain the sets, the combinations of the last two masks, and the states.
        """

    def trace(self, frontiers: Sequence[Frontier]) -> Array:
        """For each state of the last frontier, a row of the slots that led to it."""


class SetScorer(Protocol):
    """Scores sets of guesses that are played together, on a matrix that the backend keeps."""

    def costs(self, sets: Array, metric: Metric, limit: int) -> Array:
        """The cost of each row of guess ids, or `limit` + 1 if it is higher than that.

        Rows that differ only in their last guess are cheaper when they are neighbours.
        """


class Backend(Protocol):
    name: str
    threads: int  # How many host threads should share a job.
    cores: int  # How many may share work that only the host can do.

    def fill_patterns(self, guesses: Array, answers: Array, out: Array) -> None:
        """Write the pattern matrix into a C-contiguous host array."""

    def pattern_blocks(self, guesses: Array, answers: Array) -> Iterator[Array]:
        """Yield the pattern matrix in blocks of rows, each valid until the next is asked for."""

    def frontiers(self, index: MaskIndex) -> Frontiers: ...

    def total_costs(self, guesses: Array, subsets: Subsets, tables: CostTables) -> Array:
        """(guesses, metrics): the costs of splitting all the subsets at once."""

    def subset_costs(
        self, guesses: Array, subsets: Subsets, tables: CostTables, metric: Metric
    ) -> Array:
        """(guesses, subsets): the cost of splitting each subset."""

    def set_scorer(self, guesses: Array, subsets: Subsets, tables: CostTables) -> SetScorer:
        """For sets of guesses that split all the subsets at once."""


class HostBackend(Backend, Protocol):
    def word_distances(self, guesses: Array, answers: Array) -> Array:
        """The word-distances score of each guess."""


class DeviceBackend(Backend, Protocol):
    def device_patterns(self, guesses: Array, answers: Array) -> DeviceArray:
        """The pattern matrix, left on the device."""
