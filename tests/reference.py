"""The slow, obvious oracle for every fast path. It shares no code with the package."""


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
