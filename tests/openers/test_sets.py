import functools
import random
from collections import Counter

import numpy as np
import pytest

import gpu_words as gw
from gpu_words.backends.cpu.sets import CpuSetScorer
from gpu_words.openers.pairs import Pairs
from gpu_words.openers.sets import SetCosts
from tests import made_up, reference
from tests.openers.compare import METRICS, assert_rows

SORTS = [*METRICS, "letters"]


@functools.cache
def lists(seed, answers):
    """Like real words: some letters are common, and a few guesses are poor."""
    choices = random.Random(seed).choices
    weights = [1 / (3 + place) for place in range(18)]
    words = ["".join(choices(made_up.LATIN[:18], weights, k=3)) for _ in range(answers)]
    return (*made_up.heterograms(6, 3, seed=seed), "zzz", "stu", "vwx", "yzé"), tuple(words)


@functools.cache
def brute_force(seed, answers, sort, size, after=()):
    return reference.opener_rows(*lists(seed, answers), sort, size, after)


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_the_best_the_worst_and_given_sets_match_brute_force(sizes, seed, size, sort):
    guesses, answers = lists(seed, 30)
    after = answers[: seed % 3]
    rows = brute_force(seed, 30, sort, size, after)
    top, bottom = random.Random(seed).choices([1, 3, 10, 40], k=2)
    given = [rows[top + 2], rows[len(rows) // 2], rows[-bottom - 2]]
    words = [word for row in given for word in reversed(row["word"].split())]
    request = {"size": size, "after": after, "top": top, "bottom": bottom, "words": words}
    ranking = gw.rank_openers(
        guesses, answers, sort, **request, backend="cpu", threads=1 + seed % 4
    )
    assert_rows(ranking, [*rows[:top], *given, *rows[-bottom:]])


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.parametrize("size", [2, 3])
def test_every_backend_ranks_all_sets_and_their_ends(backend, sizes, size, sort):
    guesses, answers = lists(0, 9)
    rows = brute_force(0, 9, sort, size, guesses[:1])
    rank = functools.partial(
        gw.rank_openers, guesses, answers, sort, size=size, after=guesses[:1], backend=backend
    )
    assert_rows(rank(), rows)
    assert_rows(rank(top=2, bottom=2, words=rows[5]["word"]), [*rows[:2], rows[5], *rows[-2:]])


@pytest.mark.parametrize(
    ("length", "alphabet"), [(2, made_up.ASTRAL), (12, made_up.HANZI)], ids=["astral", "hanzi"]
)
@pytest.mark.parametrize("size", [2, 3])
def test_other_lengths_and_alphabets_match_brute_force(backend, length, alphabet, size):
    words = made_up.heterograms(14, length, alphabet[: 40 * length])
    ranking = gw.rank_openers(words, words, "entropy", size=size, top=4, backend=backend)
    assert len(ranking) == 4
    assert_rows(ranking, reference.opener_rows(words, words, "entropy", size)[:4])


@pytest.mark.parametrize("size", [2, 3])
def test_a_cut_through_tied_sets_follows_the_alphabet(sizes, size):
    guesses, answers = made_up.heterograms(20, 2), ["ab", "cd"]
    rows = reference.opener_rows(guesses, answers, "worst", size)
    assert rows[4]["worst"] == rows[5]["worst"] < rows[-6]["worst"] == rows[-5]["worst"]
    ranking = gw.rank_openers(guesses, answers, "worst", size=size, top=5, bottom=5, threads=3)
    assert_rows(ranking, [*rows[:5], *rows[-5:]])


@pytest.fixture
def work(monkeypatch):
    """Ranks a list on which every bound fires, checks the rows, and tells what work was done."""
    done = Counter()
    score, score_on_cpu = SetCosts.of, CpuSetScorer.costs

    def count_sets(self, sets, *arguments):
        done["sets"] += len(sets)
        return score(self, sets, *arguments)

    def count_answers(self, sets, metric, limit):
        done["answers"] -= getattr(self._scratch, "epoch", 0)
        costs = score_on_cpu(self, sets, metric, limit)
        done["answers"] += self._scratch.epoch
        done["given up"] += np.count_nonzero(costs > limit)
        return costs

    def rank(sort, size, end):
        done.clear()
        ranking = gw.rank_openers(
            *lists(7, 60), sort, size=size, **{end: 3}, backend="cpu", threads=1
        )
        rows = brute_force(7, 60, sort, size)
        assert_rows(ranking, rows[:3] if end == "top" else rows[-3:])
        return Counter(done, all=len(rows))

    monkeypatch.setattr(SetCosts, "of", count_sets)
    monkeypatch.setattr(CpuSetScorer, "costs", count_answers)
    return rank


@pytest.mark.parametrize("sort", ["expected", "entropy", "worst"])
def test_the_entropy_bound_drops_pairs_and_shared_letters_drop_more(work, monkeypatch, sort):
    with_shared_letters = work(sort, 2, "top")["sets"]
    monkeypatch.setattr("gpu_words.openers.pairs.SHARED_LETTERS", 0)
    with_entropy_alone = work(sort, 2, "top")["sets"]
    monkeypatch.setattr(Pairs, "_least_entropy", lambda *_: 0.0)
    assert with_shared_letters < with_entropy_alone < work(sort, 2, "top")["sets"]


@pytest.mark.parametrize("sort", ["expected", "entropy", "groups"])
def test_lookalikes_spare_most_triples_their_scoring(work, monkeypatch, sort):
    with_lookalikes = work(sort, 3, "top")["answers"]
    monkeypatch.setattr(CpuSetScorer, "_lookalikes", lambda _: np.empty((1, 0), np.uint64))
    assert with_lookalikes < work(sort, 3, "top")["answers"] / 2


@pytest.mark.parametrize("sort", METRICS)
@pytest.mark.parametrize("size", [2, 3])
def test_most_sets_that_are_scored_pass_the_limit(work, sort, size):
    done = work(sort, size, "top")
    assert done["given up"] > done["sets"] / 2


@pytest.mark.parametrize("sort", METRICS)
@pytest.mark.parametrize("size", [2, 3])
def test_the_worst_sets_are_found_without_scoring_most(work, sort, size):
    done = work(sort, size, "bottom")
    assert done["sets"] < done["all"] / 2


def test_the_default_lists_have_the_known_best_pair(wordle, wordle_answers):
    (best,) = gw.rank_openers(wordle, wordle_answers, "entropy", size=2, top=1, backend="cpu")
    sizes = reference.group_sizes(["clint", "soare"], wordle_answers)
    assert (best.word, best.entropy) == ("clint soare", pytest.approx(reference.entropy(sizes)))


@pytest.mark.parametrize("rows", [{}, {"top": 3}, {"bottom": 3}], ids=str)
@pytest.mark.parametrize(
    ("words", "size"), [(["ab"], 2), (["ab", "cd"], 3), (["aa", "bb", "cc"], 3), (["ab", "bc"], 3)]
)
def test_a_list_without_any_set_has_no_rows(backend, words, size, rows):
    assert list(gw.rank_openers(words, words, size=size, **rows, backend=backend)) == []


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("rows", [{"top": 2}, {"top": 10**30}, {"top": 900_000, "bottom": 10**30}])
def test_one_answer_and_any_number_of_rows_will_do(backend, size, rows):
    guesses = ["cd", "ef", "gh", "ba"]
    ranking = gw.rank_openers(guesses, ["ab"], size=size, **rows, backend=backend)
    assert_rows(ranking, reference.opener_rows(guesses, ["ab"], "expected", size)[: rows["top"]])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 2}, "84,129,906 pairs are too many"),
        ({"size": 2, "top": 2_000_000}, "2,000,000 pairs are too many"),
        ({"size": 2, "sort": "word-distances"}, "no meaning"),
        ({"size": 3, "sort": "word-distances"}, "no meaning"),
        ({"size": 2, "words": "soare clint roate"}, "'roate' is left over"),
        ({"size": 2, "words": "soare soare"}, "one word twice"),
        ({"size": 3, "words": "soare clint roate"}, "repeats a letter.*--after"),
        ({"size": 2, "top": 1, "bottom": 1, "checkpoint": "file"}, "holds one job"),
    ],
)
def test_bad_input_names_its_cause(wordle, wordle_answers, options, cause):
    with pytest.raises(gw.InputError, match=cause):
        gw.rank_openers(wordle, wordle_answers, **options)


def test_a_matrix_larger_than_memory_is_refused_for_sets_only(monkeypatch):
    monkeypatch.setattr("os.sysconf", lambda _: 10)
    assert len(gw.rank_openers(*lists(0, 30), top=1)) == 1
    with pytest.raises(gw.InputError, match="keeps all patterns in memory"):
        gw.rank_openers(*lists(0, 30), size=2, top=1)
