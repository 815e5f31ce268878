import numpy as np
import pytest

from gpu_words.backends import choose_backend
from gpu_words.backends.host.searcher import build_tables, new_cache, new_stack
from gpu_words.backends.layouts.search import Record
from gpu_words.game.game import Game


class Setting:
    """What the search's kernels take, for one small game."""

    def __init__(self, guesses, answers, hard=False, breadth=0):
        self.game = Game(guesses, answers)
        self.tables = build_tables(self.game, hard, breadth, choose_backend("cpu", 1))
        self.cache, self.stack = new_cache(1 << 16), new_stack(self.tables, 16)

    def node(self, left=6, members=None, shown=0, guess=-1):
        members = np.array(range(self.tables.answers) if members is None else members, np.int32)
        return Record(members, len(members), left, shown, guess)


@pytest.fixture
def setting():
    return Setting
