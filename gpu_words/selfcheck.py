"""Runs every kernel of a backend against plain Python, on small made-up lists."""

import itertools
import random
from collections.abc import Callable
from functools import partial
from string import ascii_lowercase

from gpu_words.backends import choose_backend
from gpu_words.disjoint.search import count_disjoint_sets, find_disjoint_sets
from gpu_words.feedback import pattern
from gpu_words.matrix.build import pattern_matrix


def check_backend(backend: str = "auto", threads: int | None = None) -> dict[str, bool]:
    """Whether each family of kernels gives the right answers on this machine."""
    name = choose_backend(backend, threads).name
    checks: dict[str, Callable[[str, int | None], bool]] = {
        **{f"matrix, {n} letters": partial(_check_matrix, n) for n in (5, 8, 12)},
        "disjoint sets": _check_disjoint_sets,
    }
    return {title: check(name, threads) for title, check in checks.items()}


def _words(count: int, length: int, letters: int) -> list[str]:
    choose = random.Random(count).choices
    return sorted({"".join(choose(ascii_lowercase[:letters], k=length)) for _ in range(count)})


def _check_matrix(length: int, backend: str, threads: int | None) -> bool:
    guesses, answers = _words(19, length, 6), _words(531, length, 6)
    expected = [[pattern(guess, answer) for answer in answers] for guess in guesses]
    return bool(pattern_matrix(guesses, answers, backend, threads=threads).tolist() == expected)


def _check_disjoint_sets(backend: str, threads: int | None) -> bool:
    words = _words(70, 3, 11)
    expected = [s for s in itertools.combinations(words, 3) if len(set("".join(s))) == 9]
    found = find_disjoint_sets(words, 3, backend=backend, threads=threads)
    count = count_disjoint_sets(words, 3, backend=backend, threads=threads)
    spelled = [tuple(word for (word,) in combination) for combination in found.expand()]
    return spelled == expected and (count.sets, count.combinations) == (len(found), len(expected))
