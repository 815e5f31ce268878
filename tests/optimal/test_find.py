import json
import math
import signal
import sqlite3
import time
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gpu_words as gw
from gpu_words.optimal.job import OpenerWorker
from tests import made_up, reference
from tests.conftest import require

IGHT = [letter + "ight" for letter in "eflmnrstw"]


@pytest.mark.parametrize(
    ("opener", "hard", "total"),
    [
        ("salet", False, 7920),
        ("salet", True, 8122),
        ("reast", False, 7923),
        ("reast", True, 8134),
        ("crate", False, 7926),
        ("crate", True, 8143),
    ],
)
def test_the_published_totals_are_proven(wordle, wordle_answers, tmp_path, opener, hard, total):
    result = gw.find_optimal(wordle, wordle_answers, openers=[opener], hard=hard)
    assert (result.opener, result.total, result.proven) == (opener, total, True)
    result.tree.save(tmp_path / "tree.txt")
    assert gw.verify_tree(tmp_path / "tree.txt", wordle, wordle_answers, hard=hard).total == total


def test_ten_guesses_a_node_find_the_best_tree_unproven(wordle, wordle_answers):
    result = gw.find_optimal(wordle, wordle_answers, breadth=10)
    assert (result.opener, result.total, result.proven) == ("salet", 7920, False)


@settings(max_examples=100)
@given(
    length=st.sampled_from([2, 3, 4, 5, 6, 11]),
    letters=st.sampled_from(["abc", "abcdefg", made_up.KANA[:9]]),
    sizes=st.tuples(st.integers(1, 14), st.integers(1, 9)),
    mode=st.sampled_from(["normal", "hard"]),
    max_guesses=st.sampled_from([1, 2, 3, 3, 4, 4, 5, 6]),
    threads=st.integers(1, 3),
    seed=st.integers(0, 9999),
)
def test_every_opener_matches_exhaustive_search(
    length, letters, sizes, mode, max_guesses, threads, seed
):
    answers = made_up.near_twins(sizes[0], length, letters, seed)
    guesses = made_up.words(sizes[1], length, letters, seed)
    totals = reference.optimal_totals(guesses, answers, mode, max_guesses)
    expected = sorted((total, word) for word, total in totals.items() if total < math.inf)
    rules = {"hard": mode == "hard", "max_guesses": max_guesses}
    for top in (2, 99):
        results = gw.rank_optimal(guesses, answers, top, threads=threads, backend="cpu", **rules)
        assert [(result.total, result.opener) for result in results] == expected[:top]
    for result in results + gw.rank_optimal(guesses, answers, 3, breadth=1, backend="cpu", **rules):
        assert gw.verify_tree(result.tree, guesses, answers, **rules).total >= totals[result.opener]


@pytest.mark.parametrize("mode", ["normal", "hard"])
@pytest.mark.parametrize("max_guesses", [4, 5, 6, 7])
def test_real_near_twins_match_exhaustive_search(mode, max_guesses):
    answers = [*IGHT[:7], "batch", "catch", "hatch", "latch", "match", "thigh", "tithe"]
    guesses = ["flame", "shirt", "fuzzy", "thing", "climb"]
    totals = reference.optimal_totals(guesses, answers, mode, max_guesses)
    results = gw.rank_optimal(guesses, answers, 99, hard=mode == "hard", max_guesses=max_guesses)
    assert {r.opener: r.total for r in results} == {w: t for w, t in totals.items() if t < math.inf}


@pytest.mark.parametrize("hard", [False, True])
def test_the_tree_is_the_same_on_every_backend_and_thread_count(
    backend, monkeypatch, wordle_answers, hard
):
    words = wordle_answers[::9]
    request = {"openers": ["fuzzy", "raise"], "hard": hard, "top": 2}
    expected = gw.rank_optimal(
        [*words, "fuzzy", "raise"], words, backend="cpu", threads=1, **request
    )
    monkeypatch.setattr("gpu_words.optimal.prover.LARGE_NODE", 9)
    assert (
        gw.rank_optimal([*words, "fuzzy", "raise"], words, backend=backend, threads=3, **request)
        == expected
    )


def test_any_number_of_guesses_may_be_allowed():
    result = gw.find_optimal(IGHT, IGHT, hard=True, max_guesses=10**30)
    assert (result.total, result.max) == (45, 9)
    assert gw.find_optimal(IGHT, IGHT, hard=True, max_guesses=8) == gw.OptimalResult(None, True)


def test_the_command_saves_a_tree_that_verify_accepts(gpuwords):
    found = json.loads(
        gpuwords("optimal", "--opener", "SALET", "-o", "t.txt", "--format", "json").stdout
    )
    assert (found["opener"], found["total"], found.pop("proven")) == ("salet", 7920, True)
    assert json.loads(gpuwords("verify", "t.txt", "--format", "json").stdout) == found
    lines = (gpuwords.folder / "t.txt").read_text().splitlines()
    assert [line.split(",")[-1] for line in lines] == gw.load_words("wordle-answers")
    assert "not legal in hard mode" in gpuwords.refused("verify", "t.txt", "--hard")


def test_top_gives_an_array_and_a_checkpoint_resumes_it(gpuwords):
    words = gpuwords.write("words.txt", gw.load_words("wordle-answers")[::40])
    command = "optimal", "--answers", words, "--top", 3, "--format", "json"
    rows = json.loads(gpuwords(*command).stdout)
    assert [row["total"] for row in rows] == sorted(row["total"] for row in rows)
    assert len(rows) == 3
    for _ in range(2):
        result = gpuwords(*command, "--checkpoint", "proof.db")
        assert json.loads(result.stdout) == rows
    assert "resuming" in result.stderr
    assert "hard" in gpuwords.refused(*command, "--checkpoint", "proof.db", "--hard")


def test_when_nothing_fits_the_total_is_null(gpuwords):
    command = "optimal", "--answers", gpuwords.write("ight.txt", IGHT), "-o", "t.txt"
    result = gpuwords(*command, "--format", "json")
    assert json.loads(result.stdout)["total"] is None
    assert "no strategy finds every answer in 6 guesses" in result.stderr
    assert gpuwords.files() == ["ight.txt"]


def has_a_total(checkpoint):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{checkpoint}?mode=ro", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) > 2 FROM parts").fetchone()[0]


def test_ctrl_c_reports_the_best_so_far(gpuwords):
    process = gpuwords.start("optimal", "--checkpoint", "proof.db")
    while process.poll() is None and not has_a_total(gpuwords.folder / "proof.db"):
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=30)
    assert process.returncode == 130
    assert "The best so far: " in err


def test_a_local_cluster_gives_the_same_result(wordle_answers):
    require("distributed")
    words = wordle_answers[::40]
    expected = gw.rank_optimal(words, words, 3, hard=True)
    assert gw.rank_optimal(words, words, 3, hard=True, threads=2, cluster="local") == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--opener", "zzzzz"], "'zzzzz' is not among the guesses"),
        (["--opener", "planet"], "planet"),
        (["--breadth", 0], "breadth"),
        (["--max-guesses", 0], "max guesses"),
        (["--cache-mb", 0], "cache"),
        (["-o", "none/t.txt"], "no folder"),
    ],
)
def test_bad_input_is_refused_before_the_search(gpuwords, arguments, cause):
    assert cause in gpuwords.refused("optimal", *arguments)


@pytest.mark.parametrize("openers", [["fuzzy", "raise"], []])
def test_only_the_most_promising_opener_is_searched_with_no_bound(
    backend, monkeypatch, wordle_answers, openers
):
    unbounded, run = [], OpenerWorker.run

    def watch(worker, part, bound):
        unbounded.extend([worker.prover.game.guesses[part]] * (bound is None))
        return run(worker, part, bound)

    monkeypatch.setattr(OpenerWorker, "run", watch)
    words = ["fuzzy", "raise", *wordle_answers[1::50]]
    gw.find_optimal(words, words, openers=openers, backend=backend, threads=3)
    assert len(unbounded) == 1
    assert unbounded != ["fuzzy"]
