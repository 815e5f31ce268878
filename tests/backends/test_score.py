import itertools
import random

import numpy as np
import pytest

import gpu_words as gw
from gpu_words.backends import choose_backend
from gpu_words.backends.layouts.score import SHARED_CELLS, Subsets
from gpu_words.game.metrics import NO_LIMIT, Metric, cost_tables
from gpu_words.words.letters import code_points
from tests import made_up, reference


class Case:
    """Guesses, and answers cut into subsets of the given sizes."""

    def __init__(self, guesses, answers, cuts):
        starts = [0, *itertools.accumulate(cuts)]
        assert starts[-1] == len(answers)
        self.guesses, self.parts = guesses, [answers[a:b] for a, b in itertools.pairwise(starts)]
        self.tables = cost_tables(len(answers))
        subsets = Subsets(code_points(gw.WordList(answers)), np.array(starts, np.int64))
        self.arguments = code_points(gw.WordList(guesses)), subsets, self.tables

    def costs(self, guesses, parts):
        sizes = [n for part in parts for n in reference.group_sizes(guesses, part)]
        entropy = sum(self.tables.n_log_n[sizes].tolist())
        return [sum(n * n - n for n in sizes), entropy, max(sizes) - 1, sum(sizes) - len(sizes)]

    def some_sets(self, size, count):
        """Runs that share a prefix, with prefixes that share their first or their last word."""
        every = list(itertools.product(range(len(self.guesses)), repeat=size))
        return np.array(sorted(random.Random(0).sample(every, min(count, len(every)))), np.int32)

    def check_singles(self, engine):
        together = [self.costs([guess], self.parts) for guess in self.guesses]
        apart = np.array([[self.costs([g], [part]) for part in self.parts] for g in self.guesses])
        assert engine.total_costs(*self.arguments).tolist() == together
        for metric in Metric:
            found = engine.subset_costs(*self.arguments, metric)
            assert (found.dtype, found.tolist()) == (np.int64, apart[:, :, metric].tolist())

    def check_sets(self, engine, count=8):
        scorer = engine.set_scorer(*self.arguments)
        for size in (2, 3):
            sets = self.some_sets(size, count)
            exact = np.array([self.costs([self.guesses[i] for i in s], self.parts) for s in sets])
            for metric, costs in zip(Metric, exact.T, strict=True):
                for limit in (NO_LIMIT, int(np.sort(costs)[len(costs) // 2]), 0):
                    found = scorer.costs(sets, metric, limit)
                    assert found.tolist() == costs.clip(max=limit + 1).tolist(), (metric, limit)


def made_up_case(guesses, length, letters, cuts):
    answers = made_up.words(sum(cuts), length, letters, seed=1)
    return Case(made_up.words(guesses, length, letters), answers, cuts)


@pytest.mark.parametrize("length", range(2, 16))
def test_every_length_matches_the_reference(backend, sizes, length):
    # The answers differ in few places, so that long words too leave groups.
    stem = made_up.words(1, length, "abc")[0]
    tails = made_up.words(301, min(length, 4), "abc", seed=1)
    answers = [stem[: length - len(tail)] + tail for tail in tails]
    case = Case([*made_up.words(5, length, "abcd"), answers[0]], answers, [1, 2, 247, 51])
    case.check_singles(choose_backend(backend, 2))
    case.check_sets(choose_backend(backend, 2), count=4)


@pytest.mark.parametrize("alphabet", made_up.ALPHABETS, ids=lambda letters: letters[-1])
def test_every_alphabet_matches_the_reference(backend, sizes, alphabet):
    case = made_up_case(7, 4, alphabet, [90, 10])
    case.check_singles(choose_backend(backend, 3))
    case.check_sets(choose_backend(backend, 3))


@pytest.mark.parametrize(
    "cuts",
    [[1], [2], [3], [4], [1] * 70, [26, 27, 28, 29, 30], [1, 2, 3, 5, 2, 9] * 20],
    ids=lambda cuts: f"{sum(cuts)} in {len(cuts)}",
)
def test_any_subsets_match_the_reference(backend, sizes, cuts):
    case = made_up_case(9, 3, "abcde", cuts)
    case.check_singles(choose_backend(backend, 2))
    case.check_sets(choose_backend(backend, 2))


@pytest.mark.parametrize("answers", [3 * SHARED_CELLS // 4, 3 * SHARED_CELLS // 4 + 1])
def test_the_fullest_shared_table_and_the_least_global_one_match_the_reference(
    backend, sizes, answers
):
    case = made_up_case(4, 7, "abcdef", [answers - 900, *[3] * 300])
    case.check_singles(choose_backend(backend))
    case.check_sets(choose_backend(backend), count=3)


def test_one_large_group_costs_more_than_32_bits_hold(backend):
    case = Case(["xy"], ["ab"] * 70_000, [70_000])
    found = choose_backend(backend).total_costs(*case.arguments)
    assert found.tolist() == [case.costs(["xy"], case.parts)]
    assert found[0, Metric.expected] > 2**32


def test_sets_may_come_in_any_order_or_not_at_all(backend):
    case = made_up_case(6, 3, "abcdefghij", [300])
    scorer, sets = choose_backend(backend).set_scorer(*case.arguments), case.some_sets(3, 60)
    order = np.random.default_rng(0).permutation(len(sets))
    costs = scorer.costs(sets, Metric.expected, NO_LIMIT)
    assert scorer.costs(sets[order], Metric.expected, costs.max()).tolist() == costs[order].tolist()
    assert scorer.costs(sets[:0], Metric.expected, 0).tolist() == []


@pytest.mark.parametrize("cuts", [[600], [1] * 600], ids=["patterns", "costs"])
def test_scores_larger_than_the_device_stream_through_it(emulator, monkeypatch, cuts):
    monkeypatch.setattr("gpu_words.backends.cuda.score.BLOCK_BYTES", 30_000)
    monkeypatch.setattr(emulator, "memory_bytes", emulator.used_bytes + 150_000)
    case = made_up_case(300, 5, "abcdef", cuts)
    on_gpu, on_cpu = (
        choose_backend(name).subset_costs(*case.arguments, Metric.entropy)
        for name in ("cuda", "cpu")
    )
    assert np.array_equal(on_gpu, on_cpu)
    scorer = choose_backend("cuda").set_scorer(*case.arguments)
    with pytest.raises(MemoryError):
        scorer.costs(np.array([[0, 1]], np.int32), Metric.entropy, 1)


@pytest.mark.parametrize("metric", Metric, ids=lambda metric: metric.name)
def test_the_cpu_stops_reading_answers_once_a_set_has_passed_the_limit(metric):
    case = made_up_case(2, 3, made_up.LATIN, [400])

    def answers_read(limit):
        scorer = choose_backend("cpu").set_scorer(*case.arguments)
        scorer.costs(np.array([[0, 1]], np.int32), metric, limit)
        return scorer._scratch.arrays[-1].max()  # A cell holds the place of its last answer.

    assert answers_read(0) <= 16 < 300 < answers_read(NO_LIMIT)
