"""Words as arrays, for the kernels."""

import numpy as np
from numpy.typing import NDArray

from gpu_words.words.wordlist import WordList


def code_points(words: WordList) -> NDArray[np.uint32]:
    """The letters of each word, with shape (words, length)."""
    text = "".join(words._words).encode("utf-32-le")
    return np.frombuffer(text, dtype=np.uint32).reshape(len(words), words.length)
