import random

import numpy as np
import pytest

from gpu_words.backends.host.searcher import new_cache
from gpu_words.backends.layouts.search import Record
from gpu_words.backends.native.kernel import Kernel

recall, remember = Kernel("host.search.cache", "recall"), Kernel("host.search.cache", "remember")


def node(members, left=3, shown=0):
    return Record(np.array(members, np.int32), len(members), left, shown, -1)


def test_a_position_is_its_candidates_guesses_left_and_clues():
    cache = new_cache(1 << 16)
    remember(cache, node([1, 2, 3]), 14)
    assert recall(cache, node([1, 2, 3])) == 14
    others = node([1, 2, 4]), node([1, 2]), node([1, 2, 3], left=2), node([1, 2, 3], shown=4)
    assert [recall(cache, other) for other in others] == [0, 0, 0, 0]


def test_a_weaker_bound_does_not_replace_a_stronger_one():
    cache = new_cache(1 << 16)
    for known in (12, 15, 14):
        remember(cache, node([1, 2, 3]), known)
    assert recall(cache, node([1, 2, 3])) == 15


def test_positions_with_one_hash_are_not_confused():
    cache = new_cache(200)  # One bucket, so only the 14 bits of the tag tell hashes apart.
    remember(cache, node([0, 1, 2]), 14)
    others = (node([0, 1 + number // 300, 400 + number % 300]) for number in range(60_000))
    assert not any(recall(cache, other) for other in others)
    assert recall(cache, node([0, 1, 2])) == 14


@pytest.mark.parametrize("size", [1, 300, 5000])
def test_a_full_cache_forgets_but_never_lies(size):
    cache, rng, truth = new_cache(size), random.Random(size), {}
    assert cache.ring.nbytes + cache.table.nbytes <= max(size, 64)
    for _ in range(3000):
        members = tuple(sorted(rng.sample(range(11), rng.randint(3, 8))))
        known = truth.setdefault(members, 2 + len(truth))
        assert recall(cache, node(members)) in (0, known)
        remember(cache, node(members), known)
        assert recall(cache, node(members)) == (known if size > 1 else 0)
