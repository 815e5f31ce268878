import numpy as np
import pytest

from gpu_words.backends.layouts.search import IMPOSSIBLE
from gpu_words.backends.native.kernel import Kernel
from tests import made_up, reference

shown_by = Kernel("host.search.legality", "shown_by")
score_guesses = Kernel("host.search.order", "score_guesses")
guesses_scoring = Kernel("host.search.order", "guesses_scoring")
most_promising = Kernel("host.search.order", "most_promising")


def scores_of(s, node):
    best = score_guesses(s.tables, node, s.stack.scores, 0, IMPOSSIBLE)
    return best, s.stack.scores[: s.tables.pitch].tolist()


@pytest.mark.parametrize(("length", "answers"), [(3, 20), (5, 300), (7, 20), (12, 20)])
def test_a_score_is_the_groups_plus_one_for_a_candidate(setting, length, answers):
    answers = made_up.near_twins(answers, length, "abcdef")
    s = setting(made_up.words(140, length, "abcdef"), answers)
    expected = [
        len(reference.split(guess, answers)) + (guess in answers) for guess in s.game.guesses
    ]
    best, scores = scores_of(s, s.node())
    assert scores == expected + [0] * (s.tables.pitch - len(expected))
    count = guesses_scoring(s.tables, s.stack.scores, best, s.stack.moves)
    assert (
        s.stack.moves[0, :count].tolist()
        == np.flatnonzero(np.equal(expected, max(expected))).tolist()
    )


def test_in_hard_mode_only_legal_guesses_score(setting):
    answers = made_up.near_twins(12, 5, "abcd")
    s = setting(made_up.words(200, 5, "abcd"), answers, hard=True)
    for guess, word in list(enumerate(s.game.guesses))[::9]:
        for member, answer in enumerate(answers):
            _, scores = scores_of(
                s, s.node(members=[member], shown=shown_by(s.tables, guess, member))
            )
            feedback = reference.colours(word, answer)
            legal = [reference.is_legal(other, word, feedback, "hard") for other in s.game.guesses]
            assert [score > 0 for score in scores[: len(legal)]] == legal


def test_the_most_promising_guess_tells_most_apart(setting):
    answers = ["fight", "light", "might", "night"]
    s = setting(["flame", "fuzzy", "crane", "lemon"], answers, breadth=2)
    best, _ = scores_of(s, s.node())
    count = most_promising(s.tables, s.stack, s.node(), s.stack.scores, best, s.stack.moves)
    assert [s.game.guesses[guess] for guess in s.stack.moves[0, :count]] == ["flame", "lemon"]
