"""Words as arrays, for the kernels."""

import numpy as np
from numpy.typing import NDArray

from gpu_words.support.arrays import Array
from gpu_words.words.wordlist import WordList


def code_points(words: WordList) -> NDArray[np.uint32]:
    """The letters of each word, with shape (words, length)."""
    return np.frombuffer(_encoded(words, "utf-32-le"), np.uint32).reshape(-1, words.length)


def narrow_code_points(words: WordList) -> Array:
    """The same as bytes, if they fit: a quarter of the memory for a short job to read."""
    try:
        return np.frombuffer(_encoded(words, "latin-1"), np.uint8).reshape(-1, words.length)
    except UnicodeEncodeError:
        return code_points(words)


def _encoded(words: WordList, encoding: str) -> bytes:
    if encoding not in words._encoded:
        words._encoded[encoding] = "".join(words._words).encode(encoding)
    return words._encoded[encoding]
