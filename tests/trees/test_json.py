import io
import json
import sys

import pytest

import gpu_words as gw
from gpu_words.trees.json_format import MAX_DEPTH
from gpu_words.trees.tree import check_tree_path
from tests.trees.test_verify import ANSWERS, GUESSES, SAMPLE

JSON_SAMPLE = SAMPLE.with_suffix(".json")
TREE = gw.load_tree(SAMPLE)
NESTED = json.dumps(json.loads(JSON_SAMPLE.read_text()))
MAPPED = """{"guess": "flame", "map": {"20000": "fight", "01000": "light", "00010": "might",
    "00000": {"guess": "night", "map": {"02222": "right"}}}}"""
LISTED = json.dumps(
    {"game_results": [{"answer": game[-1], "guesses": game[:-1]} for game in TREE.games]}
)
LIGHT = '{"guess": "light", "next": {"GGGGG": null}}'


@pytest.fixture
def file(tmp_path):
    def file(content):
        path = tmp_path / "tree.json"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return file


def test_the_stored_sample_is_what_is_saved(tmp_path):
    TREE.save(tmp_path / "again.JSON")
    assert (tmp_path / "again.JSON").read_bytes() == JSON_SAMPLE.read_bytes()
    assert NESTED.startswith('{"format_version": 1, "guess": "flame", "next": {"BBBBB": {"guess"')


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.html", "<!doctype"), ("a.HTM", "<!doctype"), ("a.csv", "flame,"), ("json", "flame,")],
)
def test_the_suffix_chooses_the_form(tmp_path, name, start):
    TREE.save(str(tmp_path / name))
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


@pytest.mark.parametrize("name", ["a.png", "a.SVG", "a.jpeg", "a.pdf"])
def test_a_picture_is_refused_and_nothing_is_written(tmp_path, name):
    check_tree_path(None)
    for refuse in (check_tree_path, TREE.save):
        with pytest.raises(gw.InputError, match=r"not saved as a picture.*\.html"):
            refuse(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "content",
    [
        NESTED,
        NESTED.replace("flame", "FLAME").replace("BBBBB", "bbbbb"),
        NESTED.encode("utf-16"),
        "\ufeff\n " + NESTED,
        f"```json\n// Mine\n{NESTED}\n```\n",
        NESTED.replace("flame", " flame "),
        MAPPED,
        MAPPED.replace('"map": {', '"map": {"22222": null, '),
        MAPPED.replace('"fight"', '{"guess": "fight", "rank": 1, "map": {}}'),
        LISTED,
        LISTED.replace("[]", '["flame"]'),
        SAMPLE.read_text(),
    ],
)
def test_each_form_gives_the_same_games(file, content):
    assert sorted(gw.load_tree(file(content)).games) == sorted(TREE.games)
    assert sorted(gw.verify_tree(file(content), GUESSES, ANSWERS).games) == sorted(TREE.games)


def test_json_is_read_from_stdin(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(NESTED))
    assert gw.verify_tree("-", GUESSES, ANSWERS).total == 12


def test_an_unstated_win_counts_only_for_an_answer_that_fits(file):
    assert gw.verify_tree(file(MAPPED), ["flame"], ANSWERS[:-1]).total == 11
    probe = '{"guess": "aa", "map": {"00": {"guess": "ab", "map": {"01": "bc", "00": "cc"}}}}'
    assert sorted(game[-1] for game in gw.load_tree(file(probe)).games) == ["aa", "bc", "cc"]


def test_a_fixed_word_may_follow_every_feedback(tmp_path):
    games = [("flame", "night", answer) for answer in ("fight", "light", "right")]
    games += [("flame",), ("flame", "night")]
    gw.Tree(tuple(games)).save(tmp_path / "tree.json")
    assert sorted(gw.load_tree(tmp_path / "tree.json").games) == sorted(games)


def test_the_deepest_tree_that_saves_also_opens(tmp_path):
    path, limit = tmp_path / "tree.json", sys.getrecursionlimit()
    game = ("aa",) * (MAX_DEPTH - 1) + ("bb",)
    gw.Tree((game,)).save(path)
    assert gw.load_tree(path).games == (game,)
    assert sys.getrecursionlimit() == limit
    with pytest.raises(gw.InputError, match=r"1,001 guesses.*\.txt"):
        gw.Tree((("aa", *game),)).save(path)


def test_games_that_disagree_are_not_saved_as_one_strategy(tmp_path):
    with pytest.raises(gw.InputError, match="not one strategy, at guess 1 for 'bb'"):
        gw.Tree((("aa",), ("bb",))).save(tmp_path / "tree.json")


def chain(depth):
    return '{"guess": "crane", "next": {"BBBBB": ' * depth + '"fight"' + "}}" * depth


BROKEN = [
    (NESTED[:-1], "is cut short"),
    (NESTED[:34], "is cut short"),
    (NESTED.replace(": 1,", ": 2,"), "format_version 2.*Upgrade"),
    (NESTED.replace(": 1,", ": true,"), '"format_version" is true'),
    (NESTED.replace(": 1,", f": {'9' * 9000},"), '"format_version" is the number'),
    (NESTED.replace('"light"', "7"), "under BYBBB: a word is the number 7"),
    (NESTED.replace('"light"', '"lights"'), "under BYBBB: 'lights' has 6 letters"),
    (NESTED.replace("flame", "fl4me"), "at the opener: 'fl4me' is not all letters"),
    (NESTED.replace("light", "l" * 9000), "under BYBBB: .* has 9000 letters"),
    (NESTED.replace(LIGHT, "null"), "under BYBBB: the next guess cannot be null"),
    (NESTED.replace(LIGHT, '{"guess": "light"}'), 'under BYBBB: "next" is missing'),
    (NESTED.replace(LIGHT, '{"guess": "light", "next": []}'), '"next" cannot be an empty array'),
    (NESTED.replace(LIGHT, '{"guess": "light", "next": {}}'), "ends before it is won"),
    (NESTED.replace("null", LIGHT, 1), "under BBBBB > BGGGG: GGGGG wins with 'right', but"),
    (NESTED.replace("BGGGG", "BGGG"), "under BBBBB: .* needs 5 colours"),
    (NESTED.replace("BGGGG", "BGGGQ"), "under BBBBB: 'Q' .* is not a colour"),
    (NESTED.replace("BGGGG", "B" * 9000), "under BBBBB: .* is no feedback"),
    (NESTED.replace("BYBBB", "BYBBY"), "under BYBBY: 'flame' gets BYBBB against 'light'"),
    (NESTED.replace("BYBBB", "BBBBB"), "at the opener: the key 'BBBBB' is repeated"),
    (NESTED.replace("BYBBB", "00000"), "'BBBBB' and '00000' are the same feedback"),
    (NESTED.replace(f'"BYBBB": {LIGHT}, ', ""), "no game for 'light'. Add a game"),
    (NESTED.replace('"next"', '"map": {}, "next"', 1), 'both "next" and "map"'),
    (LISTED.replace('"answer": "light", ', ""), 'game 2: "answer" is missing'),
    (LISTED.replace('["flame"]', '"flame"', 1), 'game 1: "guesses" is the text'),
    (LISTED.replace('"light"', '"fight"'), "game 2: 'fight' already has a game, number 1"),
    (LISTED.replace('"flame", "night"', '"flame"'), "game 5: guess 2 is 'right', but game 4"),
    ('{"game_results": []}', "is an empty array"),
    ('{"words": ["crane"]}', "is JSON, but not a tree"),
    ('["crane"]', "a tree cannot be an array"),
    (chain(MAX_DEPTH), r"\(994 more\) .* nests too deeply"),
    (chain(100_000), "nests too deeply"),
    ("[" * 100_000, "nests too deeply|cut short"),
]


@pytest.mark.parametrize(("content", "cause"), BROKEN, ids=[cause for _, cause in BROKEN])
def test_a_broken_tree_is_refused_briefly_and_without_lines(file, content, cause):
    path = file(content)
    with pytest.raises(gw.InputError, match=cause) as caught:
        gw.verify_tree(path, GUESSES, ANSWERS)
    message = str(caught.value).replace(str(path), "")
    assert len(message) < 250
    assert "line" not in message


def test_bad_syntax_is_refused_with_its_true_line(file):
    with pytest.raises(gw.InputError, match=r"not valid JSON: .* at line 3, column 3"):
        gw.load_tree(file(JSON_SAMPLE.read_text().replace("1,", "1")))
