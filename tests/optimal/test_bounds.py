import math

import numpy as np
import pytest

from gpu_words.backends.layouts.search import IMPOSSIBLE
from gpu_words.backends.native.kernel import Kernel
from tests import made_up, reference

quick_bound = Kernel("host.search.bounds", "quick_bound")
largest_family = Kernel("host.search.bounds", "largest_family")


@pytest.mark.parametrize("left", [1, 2, 3, 4])
def test_a_quick_bound_is_never_too_high_and_exact_when_it_says_so(setting, left):
    verdicts = set()
    for seed in range(40):
        answers = made_up.near_twins(1 + seed % 7, 3, "abcde", seed)
        guesses = made_up.words(5, 3, "abcde", seed)
        s = setting(guesses, answers)
        least, is_exact = divmod(quick_bound(s.tables, s.cache, s.stack, s.node(left)), 2)
        cost = min(reference.optimal_totals(guesses, answers, "normal", left).values())
        least = math.inf if least == IMPOSSIBLE else least
        assert least == cost if is_exact else least <= cost
        verdicts.add(is_exact)
    assert verdicts == ({1} if left == 1 else {0, 1})


def test_the_largest_family_differs_in_one_place(setting):
    answers = ["batch", "fight", "catch", "light", "hatch", "might", "crane", "night"]
    s, members = setting(answers, answers), np.zeros(8, np.int32)

    def family(node):
        return [answers[i] for i in members[: largest_family(s.tables, s.stack, node, members)]]

    assert family(s.node()) == ["fight", "light", "might", "night"]
    assert family(s.node(members=[0, 1, 2, 6])) == ["batch", "catch"]
    assert family(s.node(members=[0, 1, 6])) == []
