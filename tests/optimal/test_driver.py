import random
from concurrent.futures import CancelledError

import pytest

from gpu_words.backends.host.searcher import Searcher
from gpu_words.backends.layouts.search import IMPOSSIBLE
from tests import made_up, reference


@pytest.mark.parametrize("cache_bytes", [1, 400, 1 << 16])
@pytest.mark.parametrize("mode", ["normal", "hard"])
def test_under_any_bound_the_result_is_the_cost_or_a_true_bound(setting, mode, cache_bytes):
    for seed in range(12):
        answers, guesses = (
            made_up.near_twins(13, 3, "abcdefg", seed),
            made_up.words(6, 3, "abcdefg", seed),
        )
        left, s = 3 + seed % 3, setting(guesses, answers, hard=mode == "hard")
        totals = reference.optimal_totals(guesses, answers, mode, left)
        cost, searcher = min(IMPOSSIBLE, *totals.values()), Searcher(s.tables, left, cache_bytes)
        for bound in [*random.Random(seed).sample(range(24, 45), 8), IMPOSSIBLE]:
            result = searcher.cost(s.node(left), bound)
            assert result == cost if cost < bound else bound <= result <= cost
        if cost < IMPOSSIBLE:
            assert totals[s.game.guesses[searcher.best_guess(s.node(left), cost + 1)]] == cost


def test_a_stopped_search_leaves_nothing_wrong_in_the_cache(setting):
    answers = made_up.near_twins(14, 3, "abcdefg")
    s = setting(answers, answers)
    searcher = Searcher(s.tables, 6, 1 << 16)
    searcher.set_stopped(True)
    with pytest.raises(CancelledError):
        searcher.cost(s.node(), IMPOSSIBLE)
    searcher.set_stopped(False)
    cost = min(reference.optimal_totals(answers, answers, "normal", 6).values())
    assert searcher.cost(s.node(), IMPOSSIBLE) == cost
