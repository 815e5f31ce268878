"""Every question against exhaustive search, on both backends, with usual and tiny sizes."""

import itertools
import math
import random

import pytest

import gpu_words as gw
from tests import made_up, reference

SEEDS = range(9)


class Case:
    """Small lists that are rich in families, and rules for them."""

    def __init__(self, seed, backend, lengths=(2, 3, 4, 5), modes=("normal", "hard")):
        self.random = pick = random.Random(seed)
        length, letters = pick.choice(lengths), pick.choice(["abc", "abcdefg", made_up.KANA[:9]])
        self.answers = made_up.near_twins(pick.choice([1, 2, 5, 9, 12, 14]), length, letters, seed)
        self.guesses = made_up.words(pick.randint(1, 8), length, letters, seed)
        self.mode, self.most = pick.choice(modes), pick.choice([1, 2, 3, 4, 4, 5, 6])
        self.oracle = reference.Exhaustive(self.guesses, self.answers, self.mode)
        self._where = {"backend": backend, "threads": pick.randint(1, 3)}

    @property
    def rules(self):
        return {"hard": self.mode == "hard", "max_guesses": self.most}

    def rank(self, top=None, **options):
        return gw.rank_optimal(
            self.guesses, self.answers, top, **self.rules, **self._where, **options
        )

    def check(self, totals, **options):
        """The ranking is that of these totals by opening, whole and cut short."""
        expected = sorted((total, words) for words, total in totals.items() if total < math.inf)
        for top in (2, 7):
            results = self.rank(top, **options)
            assert [(r.total, tuple(r.opener.split())) for r in results] == expected[:top]
        return results

    def verify(self, result):
        return gw.verify_tree(result.tree, self.guesses, self.answers, **self.rules)


@pytest.mark.parametrize("seed", range(20))
def test_every_opener(backend, sizes, seed):
    case = Case(seed, backend)
    totals = {(word,): case.oracle.total((word,), case.most) for word in case.oracle.words}
    for result in case.check(totals):
        assert case.verify(result).total == result.total
    assert [(r.total or math.inf, (r.opener,)) for r in case.rank(all=True)] == sorted(
        zip(totals.values(), totals, strict=True)
    )
    for result in case.rank(3, breadth=1):
        assert case.verify(result).total >= totals[result.opener,]


@pytest.mark.parametrize("length", [6, 11])
def test_wide_patterns(backend, length):
    for seed in range(5):
        case = Case(seed, backend, [length])
        case.check({(word,): case.oracle.total((word,), case.most) for word in case.oracle.words})


@pytest.mark.parametrize("seed", SEEDS)
def test_after_fixed_words(backend, sizes, seed):
    case = Case(100 + seed, backend, modes=["normal"])
    case.most += 1
    after = tuple(case.random.choices(case.oracle.words, k=1 + seed % 2))
    openings = [(*after, word) for word in case.oracle.words]
    for result in case.check({o: case.oracle.total(o, case.most) for o in openings}, after=after):
        assert all(game[: len(after)] == after[: len(game)] for game in case.verify(result).games)


@pytest.mark.parametrize("seed", SEEDS)
def test_pairs_in_their_better_order(backend, sizes, seed):
    case = Case(200 + seed, backend, modes=["normal"])
    case.most += 1
    case.guesses.append("z" * len(case.answers[0]))
    oracle = reference.Exhaustive(case.guesses, case.answers)
    orders = [(pair, pair[::-1]) for pair in itertools.combinations(oracle.words, 2)]
    best = [min((oracle.total(pair, case.most), pair) for pair in both) for both in orders]
    for result in case.check({pair: total for total, pair in best}, size=2):
        assert case.verify(result).total == result.total


@pytest.mark.parametrize("seed", SEEDS)
def test_from_a_position(backend, sizes, seed):
    case = Case(300 + seed, backend)
    case.most += 1
    case.guesses.append(probe := "z" * (len(case.answers[0]) - 1) + case.answers[0][0])
    answer = case.random.choice(case.answers)
    oracle = reference.Exhaustive(case.guesses, case.answers, case.mode, [(probe, answer)])
    totals = {(word,): oracle.total((word,), case.most - 1) for word in oracle.legal}
    turns = [(probe, gw.pattern(probe, answer))]
    for result in case.check(totals, turns=turns):
        assert tuple(game[-1] for game in result.tree.games) == oracle.candidates
    lists, games = (case.guesses, case.answers), len(oracle.candidates)
    advice = gw.assist(*lists, turns, "optimal", top=3, backend=backend, **case.rules)
    means = [totals[suggestion.word,] / games for suggestion in advice.suggestions]
    assert [suggestion.mean or math.inf for suggestion in advice.suggestions] == means
    assert means[0] == min(totals.values()) / games


@pytest.mark.parametrize("seed", range(14))
def test_the_fewest_guesses_that_guarantee_a_win(backend, sizes, seed):
    case = Case(400 + seed, backend)
    case.most += 2
    after = tuple(case.guesses[: case.mode == "normal" and seed % 3 == 0])
    openings = [(*after, word) for word in case.oracle.words]
    fewest = {" ".join(o): case.oracle.fewest_guesses(o, case.most) for o in openings}
    for top in (1, 3, 99):
        results = case.rank(top, objective="worst", after=after)
        assert [r.max for r in results] == sorted(filter(math.isfinite, fewest.values()))[:top]
        assert all(case.verify(result).max == fewest[result.opener] for result in results)


@pytest.mark.parametrize("seed", range(6))
def test_a_review_grades_against_optimal_play(backend, seed):
    answers = made_up.near_twins(12, 3, "abcdefg", seed)
    played = random.Random(seed).sample(answers, 3)
    review = gw.review(
        answers, answers, played, strategy="optimal", max_guesses=12, backend=backend
    )
    for number, turn in enumerate(review.turns):
        oracle = reference.Exhaustive(
            answers, answers, turns=[(w, played[-1]) for w in played[:number]]
        )
        means = {word: oracle.total((word,), 12 - number) / turn.before for word in oracle.words}
        assert (turn.mean, turn.best_mean) == (means[turn.guess], min(means.values()))
        assert (means[turn.best], turn.skill == 100) == (
            turn.best_mean,
            turn.mean == turn.best_mean,
        )
