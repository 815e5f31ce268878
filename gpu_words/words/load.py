"""Reads a LIST as a WordList."""

from gpu_words.words.builtin import builtin_text, words_of_length
from gpu_words.words.wordlist import WordList


def load_words(source: str, length: int | None = None, *, fold_accents: bool = False) -> WordList:
    """Read a built-in list."""
    return WordList._trusted(words_of_length(builtin_text(source), length or 5), length or 5)
