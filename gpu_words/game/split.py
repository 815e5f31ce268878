"""Splits answers into groups by the patterns that guesses give them."""

from collections.abc import Sequence

import numpy as np

from gpu_words.backends.cpu.matrix import fill_patterns
from gpu_words.backends.layouts.score import Subsets
from gpu_words.game.feedback import pattern_dtype
from gpu_words.support.arrays import Array


def few_patterns(guesses: Array, answers: Array) -> Array:
    """A matrix too small to be worth a backend or a thread."""
    out = np.empty((len(guesses), len(answers)), pattern_dtype(answers.shape[1]))
    if out.size:
        fill_patterns(guesses, answers, out, threads=1)
    return out


def subsets_of(answers: Array, members: Sequence[Array]) -> Subsets:
    """A subset for each array of answer ids."""
    return Subsets(answers[np.concatenate(members)], np.cumsum([0, *map(len, members)]))


def whole(answers: Array) -> Subsets:
    """All the answers, as one subset."""
    return Subsets(answers, np.array([0, len(answers)], np.int64))


def split_by(guesses: Array, answers: Array) -> Subsets:
    """The groups that the guesses leave when all are played, whatever the feedback."""
    if not len(guesses):
        return whole(answers)
    patterns = few_patterns(guesses, answers)
    order = np.lexsort(patterns)
    changes = np.flatnonzero(np.diff(patterns[:, order]).any(axis=0)) + 1
    return Subsets(answers[order], np.concatenate([[0], changes, [len(answers)]]))
