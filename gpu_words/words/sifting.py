"""Sorts a list's entries into words and skipped entries, and reports on both."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse

from gpu_words.support.errors import InputError
from gpu_words.words.normalise import has_loose_mark, normalise_all
from gpu_words.words.readers.reading import Reading, counted, quoted
from gpu_words.words.wordlist import MAX_LENGTH, MIN_LENGTH

_NOT_LETTERS = "not all letters"
_LOOSE_MARK = "with a combining mark"


@dataclass
class SiftedList:
    """The words of a list, of all lengths and with repeats, and what became of the rest."""

    reading: Reading
    # Normalised words, with a newline before and after each: far smaller than a str for each.
    blocks: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # by cause
    example: str = ""  # the first entry that is not all letters
    is_builtin: bool = False

    @property
    def label(self) -> str:
        return self.reading.label

    def add(self, entries: Iterable[str], fold_accents: bool) -> None:
        entries = normalise_all(list(filter(None, entries)), fold_accents=fold_accents)
        words = list(filter(str.isalpha, entries))
        if words:
            self.blocks.append("\n" + "\n".join(words) + "\n")
        if len(words) < len(entries):
            for entry in filterfalse(str.isalpha, entries):
                cause = _LOOSE_MARK if has_loose_mark(entry) else _NOT_LETTERS
                self.skipped[cause] += 1
                if cause == _NOT_LETTERS and not self.example:
                    self.example = entry

    def words(self, length: int) -> Iterator[list[str]]:
        """The words of that length, in batches."""
        for block in self.blocks:
            yield re.findall(rf"\n({'.' * length})(?=\n)", block)

    def lengths(self) -> set[int]:
        """The usable lengths that words have, though no more than the two that prove a mix."""
        found: set[int] = set()
        for block in self.blocks:
            while word := re.search(_word_of_another_length(found), block):
                found.add(len(word[1]))
                if len(found) > 1:
                    return found
        return found

    def note(self, length: int, kept: int, repeats: int) -> str | None:
        """One line on what was kept and skipped. A built-in list read whole needs none."""
        others = sum(block.count("\n") - 1 for block in self.blocks) - kept - repeats
        causes = [f"{others:,} of other lengths"] * bool(others) + self._causes()
        causes += [counted(repeats, "repeat")] * bool(repeats)
        if self.is_builtin and not causes and not self.reading.remarks:
            return None
        parts = [f"{self.label}: kept {counted(kept, 'word')} of {length} letters"]
        parts += [f"skipped {', '.join(causes)}"] * bool(causes)
        return "; ".join(parts + self.reading.remarks)

    def _causes(self) -> list[str]:
        such_as = {_NOT_LETTERS: f" (such as {quoted(self.example)})"}
        return [f"{n:,} {cause}{such_as.get(cause, '')}" for cause, n in self.skipped.items()]


def no_words_error(lists: Sequence[SiftedList], length: int) -> InputError:
    """Says what the lists hold in place of words of that length, and what to try."""
    label = ", ".join(sifted.label for sifted in lists)
    lengths: Counter[int] = Counter()
    skipped: Counter[str] = Counter()
    for sifted in lists:
        skipped += sifted.skipped
        for block in sifted.blocks:
            lengths.update(map(len, block.split()))
    reading = "".join(f"; {remark}" for sifted in lists for remark in sifted.reading.remarks)
    total = lengths.total() + skipped.total()
    if not total:
        cause = f"no entries{reading}" if reading else "it is empty"
        return InputError(f"no words in {label} ({cause}). Give a word a line.")

    commonest = lengths.most_common(3)
    causes = [f"{count:,} of {counted(letters, 'letter')}" for letters, count in commonest]
    if others := lengths.total() - sum(count for _, count in commonest):
        causes.append(f"{others:,} of other lengths")
    such_as = {}
    if skipped[_NOT_LETTERS] > lengths.total():
        example = next(sifted.example for sifted in lists if sifted.example)
        such_as[_NOT_LETTERS] = f", such as {quoted(example)}"
    causes += [f"{count:,} {cause}{such_as.get(cause, '')}" for cause, count in skipped.items()]
    usable = [
        letters for letters, _ in lengths.most_common() if MIN_LENGTH <= letters <= MAX_LENGTH
    ]
    if skipped[_LOOSE_MARK] > lengths.total():
        fix = "A letter must be one code point; --fold-accents drops loose accents."
    elif usable and len(lengths) == 1 and all(sifted.is_builtin for sifted in lists):
        fix = f"Try --length {usable[0]}, or a list with other lengths, such as words-alpha."
    elif usable:
        fix = f"Try --length {usable[0]}."
    else:
        fix = f"Give a word a line, each of {MIN_LENGTH} to {MAX_LENGTH} letters."
    entries = "1 entry" if total == 1 else f"{total:,} entries"
    return InputError(
        f"no {length}-letter words in {label} ({entries}: {', '.join(causes)}{reading}). {fix}"
    )


def _word_of_another_length(lengths: set[int]) -> str:
    excluded = "".join(rf"(?!.{{{length}}}\n)" for length in lengths)
    return rf"\n{excluded}(.{{{MIN_LENGTH},{MAX_LENGTH}}})\n"
