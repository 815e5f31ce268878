"""The slow, obvious oracle for every fast path. It shares no code with the package."""

import functools
import itertools
import math
from collections import Counter


def colours(guess, answer):
    marks = ["G" if g == a else "B" for g, a in zip(guess, answer, strict=True)]
    spare = [a for a, mark in zip(answer, marks, strict=True) if mark != "G"]
    for place, letter in enumerate(guess):
        if marks[place] == "B" and letter in spare:
            marks[place] = "Y"
            spare.remove(letter)
    return "".join(marks)


def pattern(guess, answer):
    return sum("BYG".index(mark) * 3**place for place, mark in enumerate(colours(guess, answer)))


def pattern_matrix(guesses, answers):
    return [[pattern(guess, answer) for answer in answers] for guess in guesses]


def disjoint_sets(words, size):
    groups = {}
    for word in sorted(set(words)):
        if len(set(word)) == len(word):
            groups.setdefault(frozenset(word), []).append(word)

    def extend(chosen, rest):
        if len(chosen) == size:
            yield tuple(tuple(groups[letters]) for letters in chosen)
            return
        for place, letters in enumerate(rest):
            later = [other for other in rest[place + 1 :] if not other & letters]
            yield from extend([*chosen, letters], later)

    return list(extend([], list(groups)))


remembered_colours = functools.lru_cache(1 << 16)(colours)


def group_sizes(guesses, answers):
    """The sizes of the groups that the guesses leave when all are played, largest first."""
    seen = Counter(tuple(remembered_colours(g, answer) for g in guesses) for answer in answers)
    return sorted(seen.values(), reverse=True)


def entropy(sizes):
    return sum(n / sum(sizes) * math.log2(sum(sizes) / n) for n in sizes)


def word_distance(guess, answers):
    def keeps(word, answer):
        for place, letter in enumerate(guess):
            if answer[place] == letter:
                fits = word[place] == letter
            elif letter in answer[place + 1 :]:
                fits = letter in word and word[place] != letter
            else:
                fits = letter not in word
            if not fits:
                return False
        return True

    return sum(keeps(word, answer) for answer in answers for word in answers)


def opener_rows(guesses, answers, sort, size=1, after=()):
    """Every row of a ranking, as a dict."""
    answers, rows = list(dict.fromkeys(answers)), []
    all_letters = "".join(answers)
    for words in itertools.combinations(sorted({*guesses, *answers}), size):
        letters = "".join(words)
        if size == 3 and len(set(letters)) < len(letters):
            continue
        sizes = group_sizes([*after, *words], answers)
        total, score = sum(n * n for n in sizes), None
        if sort == "letters":
            score = sum(map(all_letters.count, set(letters).union(*after))) / len(all_letters)
            cost = -score
        elif sort == "word-distances":
            cost = score = word_distance(letters, answers)
        elif sort == "entropy":
            cost = math.prod(n**n for n in sizes)  # Exact, so that ties are ties.
        else:
            cost = {"expected": total, "worst": sizes[0], "groups": -len(sizes)}[sort]
        row = {
            "word": " ".join(words),
            "is_answer": any(word in answers for word in words),
            "total": total,
            "expected": total / len(answers),
            "entropy": entropy(sizes),
            "worst": sizes[0],
            "groups": len(sizes),
            "score": score,
        }
        rows.append((cost, words, row))
    return [{"rank": place + 1, **row} for place, (*_, row) in enumerate(sorted(rows))]


def letter_positions(words):
    places = range(len(words[0]))
    return {
        letter: tuple(sum(word[place] == letter for word in words) for place in places)
        for letter in set("".join(words))
    }


def letter_pairs(words):
    return Counter(a + b for word in words for a, b in itertools.combinations(sorted({*word}), 2))
