"""Seeded word lists."""

import random
from string import ascii_lowercase

LATIN = ascii_lowercase
SPANISH = "ñáé" + LATIN
CYRILLIC = "".join(map(chr, range(0x430, 0x450)))
KANA = "".join(map(chr, range(0x3042, 0x3094)))
HANZI = "".join(map(chr, range(0x4E00, 0x4E00 + 3000)))
# U+20061 ends in the same 16 bits as "a", and U+0161 in the same 8.
ASTRAL = "a\U00020061\u0161b" + "".join(map(chr, range(0x20000, 0x20040)))
ALPHABETS = [LATIN, SPANISH, CYRILLIC, KANA, HANZI, ASTRAL]


def words(count, length, letters=LATIN, seed=0):
    """Words that may repeat letters, and each other."""
    choices = random.Random(seed).choices
    return ["".join(choices(letters, k=length)) for _ in range(count)]


def uneven_weights(answers, seed=0):
    """Weights that span three orders of magnitude, and often tie."""
    choice = random.Random(seed).choice
    return {answer: choice([1, 1, 2, 3, 30, 1000]) for answer in answers}


def heterograms(count, length, letters=LATIN, seed=0):
    """Words that repeat no letter."""
    sample = random.Random(seed).sample
    return ["".join(sample(letters, length)) for _ in range(count)]


def near_twins(count, length, letters=LATIN, seed=0):
    """Distinct words in a few families that differ in one place, as -ight does."""
    rng = random.Random(seed)
    found = {}
    while len(found) < min(count, len(letters) ** length):
        stem, place = rng.choices(letters, k=length), rng.randrange(length)
        for letter in rng.sample(letters, rng.randint(1, min(7, len(letters)))):
            found["".join([*stem[:place], letter, *stem[place + 1 :]])] = None
    return list(found)[:count]
