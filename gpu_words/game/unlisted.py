"""Says that a word is not on a list, and where it can be found."""

from gpu_words.words.builtin import DESCRIPTIONS, builtin_text
from gpu_words.words.wordlist import WordList


def not_among(word: str, role: str, words: WordList, fix: str) -> str:
    """The end of a message about `word`. `role` is "guesses" or "answers"."""
    size = f"{len(words):,} word{'s' * (len(words) != 1)}"
    text = f"not among the {role} ({words._source or size}). {fix}"
    names = sorted(DESCRIPTIONS, key=lambda name: name.endswith("-answers") != (role == "answers"))
    if found := next((name for name in names if f"\n{word}\n" in f"\n{builtin_text(name)}"), None):
        return f"{text} The built-in list {found} has it."
    return text
