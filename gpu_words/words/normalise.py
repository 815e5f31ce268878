"""One spelling for each word: lower case, NFC, one code point a letter."""

import unicodedata


def normalise(text: str, *, fold_accents: bool = False) -> str:
    """Normalise one word, or many in one string."""
    if text.isascii():
        return text.lower()
    # str.lower would make two code points of a Turkish İ.
    return unicodedata.normalize(
        "NFC", unicodedata.normalize("NFC", text).replace("İ", "i").lower()
    )
