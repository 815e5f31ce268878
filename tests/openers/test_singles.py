import logging
import pickle

import pytest

import gpu_words as gw
from tests import made_up, reference
from tests.openers.compare import METRICS, assert_rows

SORTS = [*METRICS, "letters", "word-distances"]
GUESSES, ANSWERS = made_up.words(25, 4, "abcdefgh"), made_up.words(40, 4, "abcdefg", seed=1)


@pytest.fixture
def rank(wordle, wordle_answers):
    return lambda sort: gw.rank_openers(wordle, wordle_answers, sort, backend="cpu")


def test_roate_leaves_fewest_and_immix_most(rank):
    rows = rank("expected")
    assert len(rows) == 12_972
    assert [(row.word, round(row.expected, 4)) for row in rows[:2]] == [
        ("roate", 60.4246),
        ("raise", 61.0009),
    ]
    assert (rows[-1].rank, rows[-1].word, round(rows[-1].expected, 2)) == (12_972, "immix", 967.40)


def test_soare_has_the_most_entropy(rank):
    best = [(row.word, round(row.entropy, 4)) for row in rank("entropy")[:2]]
    assert best == [("soare", 5.8860), ("roate", 5.8828)]


def test_five_words_tie_for_the_least_worst_case(rank):
    rows = rank("worst")[:6]
    assert [row.word for row in rows[:5]] == ["aesir", "arise", "raise", "reais", "serai"]
    assert [row.worst == 168 for row in rows] == [True] * 5 + [False]


def test_word_distances_gives_the_published_table(rank):
    rows = rank("word-distances")
    assert [(rows[place].word, rows[place].score) for place in (0, 4, -1)] == [
        ("roate", 185_067),
        ("orate", 199_294),
        ("jujus", 2_504_428),
    ]
    assert rows[21].word == "oater"


def test_backends_agree_on_real_words(backend, wordle_answers):
    words = wordle_answers[::8]
    assert gw.rank_openers(words, words, backend=backend) == gw.rank_openers(
        words, words, backend="cpu", threads=1
    )


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.parametrize(
    ("length", "letters"),
    [(2, "abcdef"), (5, made_up.SPANISH), (11, made_up.HANZI[:32])],
    ids=["short", "spanish", "long"],
)
def test_every_sort_matches_the_reference(backend, sizes, sort, length, letters):
    guesses = made_up.words(12, length, letters + "ω")
    answers = made_up.words(30, length, letters, seed=1)
    ranking = gw.rank_openers(guesses, answers, sort, backend=backend, threads=3)
    assert_rows(ranking, reference.opener_rows(guesses, answers, sort))


@pytest.mark.parametrize("sort", SORTS[:-1])
@pytest.mark.parametrize("after", [GUESSES[:1], [*GUESSES[:2], GUESSES[0]]], ids=["one", "two"])
def test_after_scores_each_guess_with_the_words_played(backend, sort, after):
    ranking = gw.rank_openers(GUESSES, ANSWERS, sort, after=after, backend=backend)
    assert_rows(ranking, reference.opener_rows(GUESSES, ANSWERS, sort, after=after))
    answers = set(ANSWERS)
    assert ranking.group_sizes(ranking[3]) == reference.group_sizes(
        [*after, ranking[3].word], answers
    )


def test_top_bottom_and_words_pick_rows_that_keep_their_ranks():
    rows = reference.opener_rows(GUESSES, ANSWERS, "expected")
    words = [rows[20]["word"].upper(), rows[1]["word"], rows[9]["word"]]
    ranking = gw.rank_openers(GUESSES, ANSWERS, top=2, bottom=3, words=words)
    assert_rows(ranking, [*rows[:2], rows[9], rows[20], *rows[-3:]])
    assert_rows(gw.rank_openers(GUESSES, ANSWERS, words=words[0]), [rows[20]])


@pytest.mark.parametrize("end", ["top", "bottom"])
def test_asking_for_more_rows_than_there_are_gives_all(end):
    assert gw.rank_openers(GUESSES, ANSWERS, **{end: 10**30}) == gw.rank_openers(GUESSES, ANSWERS)


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.parametrize("guesses", [["ab"], ["xy", "ab", "ba"]], ids=["one guess", "three"])
def test_one_answer_is_ranked_like_any_list(backend, sort, guesses):
    ranking = gw.rank_openers(guesses, ["ab"], sort, backend=backend)
    assert_rows(ranking, reference.opener_rows(guesses, ["ab"], sort))


def test_an_answer_missing_from_the_guesses_is_added_with_a_note(caplog):
    with caplog.at_level(logging.INFO, "gpu_words"):
        ranking = gw.rank_openers(["xy"], ["ab", "ab"])
    assert [(row.word, row.is_answer) for row in ranking] == [("ab", True), ("xy", False)]
    assert "added 1 answer to the guesses" in caplog.text


def test_the_ranking_is_a_sequence_that_pickles():
    ranking = gw.rank_openers(GUESSES, ANSWERS)
    assert (ranking[-1], ranking[5:1:-2]) == (list(ranking)[-1], list(ranking)[5:1:-2])
    assert pickle.loads(pickle.dumps(ranking)) == ranking
    assert ranking[0].word in repr(ranking)
    with pytest.raises(IndexError):
        ranking[len(ranking)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sort": "best"}, "'best'.*expected, entropy"),
        ({"size": 4}, "size must be.*1 to 3"),
        ({"top": 0}, "top must be"),
        ({"bottom": 1.5}, "bottom must be"),
        ({"words": ["zzzz"]}, "'zzzz' is not among the guesses"),
        ({"words": ["planet"]}, "'planet' has 6 letters"),
        ({"words": [7]}, "7 is not a word"),
        ({"after": ["zzzz"]}, "'zzzz' is not among the guesses"),
        ({"after": GUESSES[0], "sort": "word-distances"}, "no meaning"),
        ({"checkpoint": "file"}, "no long job"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(gw.InputError, match=cause):
        gw.rank_openers(GUESSES, ANSWERS, **options)
