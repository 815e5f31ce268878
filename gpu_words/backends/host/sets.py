"""What both backends work out on the host when they rank sets."""

import math

import numpy as np

from gpu_words.backends.layouts.score import Subsets
from gpu_words.backends.layouts.sets import Lineup, Wanted
from gpu_words.backends.native.kernel import Kernel
from gpu_words.game.metrics import NO_LIMIT, CostTables, Metric

COUNT_WORK = 1 << 35  # Leads times places squared, in one call.
_MARGIN = 1e-6  # Bits. Far more than the rounding of the floats and of the fixed point.

_count_triples = Kernel("host.triples", "count_triples")


def count_disjoint_triples(lineup: Lineup) -> int:
    places = lineup.places
    scratch = np.full((3, lineup.free_words), 2**64 - 1, np.uint64)
    step = max(1, COUNT_WORK // max(1, places) ** 2)
    leads = range(0, places, step)
    return sum(_count_triples(lineup, lead, min(places, lead + step), scratch) for lead in leads)


def limit_of(wanted: Wanted) -> int:
    """The highest cost that matters."""
    return wanted.bound[0] if wanted.sign > 0 else NO_LIMIT


def most_entropy(lineup: Lineup, subsets: Subsets, tables: CostTables, limit: int) -> int:
    """The highest sum of two guesses' `entropies` at which their pair may be within the limit.

    A pair tells at most what its guesses tell, each beyond the subsets. And the bits that are left
    are at most the log of the mean size of the answer's group, or of the largest.
    """
    if lineup.size > 2 or limit >= NO_LIMIT or lineup.sort > Metric.worst:
        return NO_LIMIT
    weights = (
        np.ones(len(subsets.answers), np.int32) if subsets.weights is None else subsets.weights
    )
    weight, table = int(weights.sum()), tables.n_log_n
    one_bit = weight * tables.one_bit
    if lineup.sort != Metric.entropy:
        size = 1 + (limit / weight if lineup.sort == Metric.expected else limit)
        limit = int(math.log2(size) * one_bit)
    before = table[np.add.reduceat(weights, subsets.starts[:-1])].sum() - table[weights].sum()
    return min(NO_LIMIT, limit + int(before) + int(_MARGIN * one_bit))
