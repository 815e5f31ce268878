import json
import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gpu_words as gw
from tests import made_up, reference
from tests.play.test_simulate import STRATEGIES, rules

ATCH = {"batch": 1, "catch": 1, "watch": 1000}


def lists(seed, guesses=10, answers=25):
    answers = made_up.near_twins(answers, 4, "abcde", seed)
    return made_up.words(guesses, 4, "abcde", seed), answers, made_up.uneven_weights(answers, seed)


@pytest.mark.parametrize("strategy", STRATEGIES)
@settings(max_examples=5)
@given(mode=st.sampled_from(["normal", "hard"]), seed=st.integers(0, 999))
def test_weighted_games_are_played_as_the_reference_plays_them(backend, strategy, mode, seed):
    guesses, answers, weights = lists(seed)
    request = {"weights": weights, "backend": backend, "max_guesses": 30, **rules(mode)}
    games = reference.games(strategy, guesses, answers, mode, weights=weights)
    result = gw.simulate(guesses, answers, strategy, **request)
    total = sum(weights[game[-1]] * len(game) for game in games)
    assert (result.tree.games, result.total) == (games, total)
    assert (result.mean, result.games) == (total / sum(weights.values()), len(answers))
    longest = max(games, key=len)
    turns = gw.solve(guesses, answers, longest[-1], strategy, **request).turns
    assert tuple(turn.guess for turn in turns) == longest
    typed = [(turns[0].guess, turns[0].feedback)]
    assert gw.assist(guesses, answers, typed, strategy, **request).suggestions[0].word == longest[1]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("weight", [1, 7])
def test_equal_weights_give_the_unweighted_guesses(strategy, weight):
    for seed in range(4):
        guesses, answers, _ = lists(seed, 40)
        equal = dict.fromkeys(answers, weight)
        plain, same = (gw.simulate(guesses, answers, strategy, weights=w) for w in (None, equal))
        assert (same.tree, same.total, same.mean) == (plain.tree, weight * plain.total, plain.mean)
        plain, same = (gw.assist(guesses, answers, (), strategy, weights=w) for w in (None, equal))
        assert [s.word for s in same.suggestions] == [s.word for s in plain.suggestions]


@pytest.mark.parametrize("mode", ["normal", "hard"])
@pytest.mark.parametrize("strategy", ["entropy", "likely", "letters"])
def test_all_openers_are_ranked_by_their_weighted_totals(strategy, mode):
    guesses, answers, weights = lists(len(strategy), 3, 20)
    request = {"weights": weights, **rules(mode)}
    keys = operator.attrgetter("total", "opener", "mean", "distribution")
    alone = [
        gw.simulate(guesses, answers, strategy, opener=w, **request) for w in {*guesses, *answers}
    ]
    rows = gw.simulate(guesses, answers, strategy, all_openers=True, **request)
    assert list(map(keys, rows)) == sorted(map(keys, alone))


def test_advice_puts_the_heaviest_first_and_gives_chances():
    advice = gw.assist([*ATCH], [*ATCH], weights=ATCH)
    assert advice.candidates == ("watch", "batch", "catch")
    assert [(s.word, s.chance) for s in advice.suggestions] == [
        (word, ATCH[word] / 1002) for word in advice.candidates
    ]


@pytest.mark.parametrize("strategy", [*STRATEGIES, "optimal", lambda _: "crawl"])
def test_the_last_guess_is_the_heaviest_candidate_under_every_strategy(strategy):
    advice = gw.assist(
        ["crawl", "match"], [*ATCH], ["match=BGGGG"], strategy, weights=ATCH, max_guesses=2
    )
    assert [s.word for s in advice.suggestions] == ["watch", "batch", "catch"]


def test_todays_game_plays_a_word_that_is_nearly_sure_where_entropy_would_not():
    request = {"guesses": ["cable"], "answers": [*ATCH], "weights": ATCH, "game": "today"}
    assert gw.simulate(strategy="entropy", **request).opener == "cable"
    assert gw.review(played=["watch"], strategy="entropy", **request).turns[0].best == "cable"
    assert gw.simulate(**request).opener == gw.solve(answer="batch", **request).turns[0].guess
    assert gw.simulate(**request).opener == gw.assist(**request).suggestions[0].word == "watch"
    assert gw.review(played=["cable", "watch"], **request).turns[0].best == "watch"


def test_a_strategy_of_ones_own_sees_the_weights():
    def heaviest(position):
        return max(position.candidates, key=position.weights.get)

    assert gw.simulate([*ATCH], [*ATCH], heaviest, weights=ATCH).total == 1005
    assert gw.simulate([*ATCH], [*ATCH], heaviest).opener == "batch"


def test_a_review_grades_by_weight():
    wise, rash = (
        gw.review([*ATCH], [*ATCH], [w], "watch", weights=ATCH) for w in ("watch", "batch")
    )
    assert (wise.turns[0].skill, wise.turns[0].luck) == (100, 50)
    assert (rash.turns[0].best, rash.turns[0].skill) == ("watch", 1)
    assert gw.review([*ATCH], [*ATCH], ["watch", "batch"], weights=ATCH).turns[0].luck == 0


def test_a_widened_review_keeps_the_weights():
    graded = gw.review(["hatch"], [*ATCH], ["hatch"], weights=ATCH)
    assert (graded.widened, graded.turns[0].best) == (True, "watch")


def test_widening_weighs_the_other_guesses_by_the_source():
    weights = {"catch": 1, "hatch": 60, "latch": 5}
    advice = gw.assist([*weights], ["catch"], ["catch=BGGGG"], weights=weights)
    assert {row.word: row.chance for row in advice.suggestions} == {
        "hatch": 60 / 65,
        "latch": 5 / 65,
    }


def test_a_review_takes_back_only_the_excluded_word_that_was_the_answer():
    (turn,) = gw.review([*ATCH], [*ATCH], ["watch"], weights=ATCH, exclude=["watch", "batch"]).turns
    assert (turn.before, turn.skill) == (2, 100)
    with pytest.raises(gw.InputError, match="--exclude has taken 'watch'"):
        gw.solve([*ATCH], [*ATCH], "watch", exclude=["watch"])


def test_a_narrow_search_tries_the_heaviest_opener(wordle_answers):
    words = [*wordle_answers[::60], "fuzzy"]
    assert gw.find_optimal(words, words, weights={"fuzzy": 10_000}, breadth=2).opener == "fuzzy"


@pytest.mark.parametrize(
    "text", ["watch 1O00\ncatch 1\nbatch 2\n", "batch,many\ncatch,1\nwatch,2\n"]
)
def test_a_bad_weight_in_the_first_row_is_no_header(tmp_path, text):
    (path := tmp_path / "counts.txt").write_text(text)
    with pytest.raises(gw.InputError, match=r"(first row|line 1).*number"):
        gw.assist([*ATCH], [*ATCH], weights=path)


def test_todays_sixth_guess_is_graded_by_its_chance():
    played = ["batch", "catch", "hatch", "latch", "match", "patch"]
    last = gw.review(played=played, game="today").turns[-1]
    assert (last.best, last.skill) == ("patch", 100)


def test_a_tree_is_verified_with_weights_in_any_order_of_its_games():
    tree = gw.Tree((("watch",), ("watch", "batch", "catch"), ("watch", "batch")))
    checked = gw.verify_tree(tree, [*ATCH], [*ATCH], weights=ATCH)
    assert (checked.total, checked.mean, tree.total) == (1005, 1005 / 1002, 6)


def test_a_checkpoint_is_for_its_own_weights(tmp_path):
    def rank(name, weights):
        return gw.rank_openers(
            [*ATCH], [*ATCH], size=2, top=1, weights=weights, checkpoint=tmp_path / name
        )

    assert list(rank("weighted", ATCH)) == list(rank("weighted", ATCH))
    rank("plain", None)
    for name, weights, cause in [
        ("weighted", ATCH | {"batch": 2}, "with other weights"),
        ("weighted", None, "with weights, and this one has none"),
        ("plain", ATCH, "without weights"),
    ]:
        with pytest.raises(gw.InputError, match=cause):
            rank(name, weights)


def test_the_command_takes_weights_and_refuses_bad_ones(gpuwords):
    name = gpuwords.write("counts.txt", [f"{word} {count}" for word, count in ATCH.items()])
    result = gpuwords("assist", "--guesses", name, "--weights", name, "--format", "json")
    first = json.loads(result.stdout)["suggestions"][0]
    assert (first["word"], first["chance"]) == ("watch", 1000 / 1002)
    assert "line 2" in gpuwords.refused("solve", "watch", "--weights", "-", stdin="a 1\nb -1\n")
