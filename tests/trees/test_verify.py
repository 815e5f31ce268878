import gzip
from pathlib import Path

import pytest

import gpu_words as gw
from tests.conftest import run_python

SAMPLE = Path(__file__).parent.parent / "samples" / "tree-v1.txt"
TEXT = SAMPLE.read_text()
ANSWERS = ["fight", "light", "might", "night", "right", "flame"]
GUESSES = ["crane"]
INDENTED = """\
flame BBBBB1 night BGGGG2 right GGGGG3
                   GGGGG2
      BBBYB1 might GGGGG2
      BYBBB1 light GGGGG2
      GBBBB1 fight GGGGG2
      GGGGG1
"""


@pytest.fixture
def verify(tmp_path):
    def verify(content, **rules):
        path = tmp_path / "tree.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return gw.verify_tree(path, GUESSES, ANSWERS, **rules)

    return verify


def test_the_stored_sample_opens_and_saves_unchanged(tmp_path):
    tree = gw.verify_tree(SAMPLE, GUESSES, ANSWERS)
    assert (tree.opener, tree.total, tree.mean, tree.max) == ("flame", 12, 2.0, 3)
    assert tree.distribution == {1: 1, 2: 4, 3: 1}
    tree.save(tmp_path / "again.txt")
    assert (tmp_path / "again.txt").read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        INDENTED,
        INDENTED.replace("    ", "\t").replace("\n", "\r\n"),
        INDENTED.replace("      BYBBB1", "flame BYBBB1"),
        TEXT.upper().replace(",", ", "),
        TEXT.replace(",", ";").replace("\n", ";;\r"),
        TEXT.replace(",", "\t").encode("utf-16"),
        "\ufeffsep=,\nguess1,guess2,guess3\n# mine\n\n" + TEXT.replace("flame", '"flame"'),
        gzip.compress(TEXT.encode(), mtime=0),
    ],
)
def test_each_form_gives_the_same_games(verify, content):
    assert sorted(verify(content).games) == sorted(gw.load_tree(SAMPLE).games)


@pytest.mark.parametrize(
    ("content", "rules", "cause"),
    [
        (TEXT.replace("flame,might\n", ""), {}, "no game for 'might'"),
        (TEXT + "flame,fight\n", {}, "line 7: 'fight' already has a game, on line 1"),
        (TEXT.replace("night,right", "right"), {}, "line 5: guess 2 is 'right', but line 4"),
        (TEXT.replace("flame,light", "crane,light"), {}, "line 2: guess 1 is 'crane'"),
        (TEXT.replace(",light", ",zzzzz,light"), {}, "line 2: 'zzzzz' is not among the guesses"),
        (TEXT.replace("flame,fight", "zzzzz,fight"), {}, "line 1: 'zzzzz' is not among"),
        (TEXT.replace(",light", ",crane"), {}, "line 2: it ends in 'crane'"),
        (TEXT.replace(",light", ",light,light"), {}, "line 2: the game goes on"),
        (TEXT.replace(",light", ",lights"), {}, "line 2: 'lights' has 6 letters"),
        (TEXT.replace(",light", ",l1ght"), {}, "line 2: 'l1ght' is not all letters"),
        (TEXT, {"max_guesses": 2}, "line 5: 'right' takes 3 guesses"),
        (TEXT.replace(",fight", ",crane,fight"), {"hard": True}, "line 1: .* keep the green f"),
        (TEXT.replace(",light", ",crane,light"), {"hard": True}, "line 2: .* use the revealed l"),
        (INDENTED.replace("BYBBB1", "BYBBY1"), {}, "line 4: 'flame' gets BYBBB against 'light'"),
        (INDENTED.replace("right GGGGG3", "right GGGGG4"), {}, "line 1: its turns are numbered"),
        (INDENTED.replace(" right GGGGG3", ""), {}, "line 1: the game ends before it is won"),
        (INDENTED.replace(" GGGGG3", ""), {}, "line 1: each guess must be followed"),
        (INDENTED.split("\n", 1)[1], {}, "line 1: it starts at turn 2"),
        ("My best tree\n" + TEXT, {}, "line 1: .* start it with #"),
        ("\n# nothing\n", {}, "holds no game"),
    ],
)
def test_an_unsound_tree_is_refused_with_its_line(verify, content, rules, cause):
    with pytest.raises(gw.InputError, match=cause):
        verify(content, **rules)


def test_verifying_imports_nothing_of_the_search():
    modules = run_python("import sys, gpu_words.trees.verify; print(*sys.modules)").split()
    assert "gpu_words.trees.verify" in modules
    assert not [name for name in modules if name.split(".")[-1] in ("optimal", "rules", "backends")]
