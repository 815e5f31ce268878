"""The lists that ship in data/: sorted, normalised ASCII words, one a line."""

from dataclasses import dataclass

from gpu_words.support.resources import resource_folder

DESCRIPTIONS = {
    "wordle": "guesses that the original Wordle allows",
    "wordle-answers": "answers of the original Wordle",
    "nyt": "guesses that the New York Times game allows",
    "nyt-answers": "answers that the New York Times game began with",
    "words-alpha": "a large English list of all lengths, with many obscure words",
    "scowl70": "five-letter English words from SCOWL, up to size 70",
}


@dataclass(frozen=True)
class ListInfo:
    """A built-in list: its name, how many words it has, and how long they are."""

    name: str
    words: int
    min_length: int
    max_length: int
    description: str


def builtin_lists() -> tuple[ListInfo, ...]:
    """Describe every built-in list."""
    return tuple(map(_describe, DESCRIPTIONS))


def builtin_text(name: str) -> str:
    """The list's words, each followed by a newline."""
    return (resource_folder("data") / f"{name}.txt").read_text(encoding="ascii")


def _describe(name: str) -> ListInfo:
    words = builtin_text(name).split()
    lengths = set(map(len, words))
    return ListInfo(name, len(words), min(lengths), max(lengths), DESCRIPTIONS[name])
