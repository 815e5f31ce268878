"""What people call the columns of a word table, and the keys of a JSON one."""

import re
from collections.abc import Sequence

_PLAIN = "word words wordlist"
_SYNONYMS = """
    answer answers entry entries guess guesses headword lemma solution solutions spelling term
    terms token tokens vocab vocabulary
    mot mots palabra palabras palavra palavras parola parole woord woorden wort wörter слово
"""
_OTHERS = """
    category class comment count counts date def definition description difficulty example freq
    frequencies frequency id index language len length letters level meaning n name no note notes
    num number occurrences of part percent points pos prob probability rank score share source
    speech tag tags text total translation type value weight zipf
    anzahl frecuencia fréquence häufigkeit
"""
PLAIN_NAMES = frozenset(_PLAIN.split())
WORD_NAMES = PLAIN_NAMES.union(_SYNONYMS.split())
OTHER_NAMES = frozenset(_OTHERS.split())


def name_parts(name: str) -> list[str]:
    """The words in a name: `wordCount`, `WORD_COUNT` and `Word count` are alike."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_column_name(name: str) -> bool:
    parts = name_parts(name)
    return bool(parts) and all(part in WORD_NAMES or part in OTHER_NAMES for part in parts)


def word_columns(names: Sequence[str]) -> list[int]:
    """The places of the names that best promise words: `word`, else `term` or `Target word`."""
    ranks = [_rank(name_parts(name)) for name in names]
    best = max(ranks, default=0)
    return [place for place, rank in enumerate(ranks) if best and rank == best]


def _rank(parts: list[str]) -> int:
    if len(parts) == 1:
        return (parts[0] in WORD_NAMES) + (parts[0] in PLAIN_NAMES)
    about_words = OTHER_NAMES.intersection(parts) - {"text", "name"}  # as in `word count`
    return int(len(parts) <= 3 and not about_words and not WORD_NAMES.isdisjoint(parts))
