"""Reads a LIST (a built-in name, a file, or `-` for stdin) as a WordList."""

import logging
import os
import reprlib
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from gpu_words.support.errors import InputError
from gpu_words.words.builtin import DESCRIPTIONS, builtin_text
from gpu_words.words.sifting import SiftedList, no_words_error
from gpu_words.words.wordlist import WordList, check_length

Source: TypeAlias = str | os.PathLike[str] | Iterable[str]

DEFAULT_LENGTH = 5
STDIN = "-"

_log = logging.getLogger("gpu_words")


def load_words(
    source: Source, length: int | None = None, *, fold_accents: bool = False
) -> WordList:
    """Read a built-in list, a file, stdin (`-`) or an iterable of entries.

    Words are normalised and keep their order. Repeats, words of other lengths and entries that
    are not all letters are skipped, and a note to the `gpu_words` logger counts them. Without
    `length`, it is the one length that the words share, else 5.
    """
    return load_merged([source], length, fold_accents=fold_accents)


def load_merged(
    sources: Iterable[Source], length: int | None = None, *, fold_accents: bool = False
) -> WordList:
    """Read several lists as one, in order."""
    length = None if length is None else check_length(length)
    distinct: list[Source] = []
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        if not any(_is_same(source, earlier) for earlier in distinct):
            distinct.append(source)
    if not distinct:
        raise InputError("no word list was given. Name a built-in list or a file.")
    lists = [_read(source, fold_accents) for source in distinct]
    return _select(lists, length or _shared_length(lists) or DEFAULT_LENGTH)


def load_game_lists(
    guesses: Source | None,
    answers: Source | None,
    length: int | None = None,
    *,
    fold_accents: bool = False,
    defaults: tuple[str, str] = ("wordle", "wordle-answers"),
) -> tuple[WordList, WordList]:
    """Read the guesses and the answers at one length. One given alone serves as both."""
    length = None if length is None else check_length(length)
    given = [source for source in (guesses, answers) if source is not None] or list(defaults)
    if len(given) == 1 or _is_same(*given):
        sifted = _read(given[0], fold_accents)
        words = _select([sifted], length or _shared_length([sifted]) or DEFAULT_LENGTH)
        if len(given) == 1:
            missing = "--guesses" if guesses is None else "--answers"
            _log.info(
                "no %s given, so %s serves as both guesses and answers", missing, sifted.label
            )
        return words, words

    guess_list, answer_list = (_read(source, fold_accents) for source in given)
    if length is None:
        of_guesses, of_answers = _shared_length([guess_list]), _shared_length([answer_list])
        if of_guesses and of_answers and of_guesses != of_answers:
            raise InputError(
                f"the guesses in {guess_list.label} have {of_guesses} letters, but the answers "
                f"in {answer_list.label} have {of_answers}. Give two lists of one length."
            )
        length = of_guesses or of_answers or DEFAULT_LENGTH
    return _select([guess_list], length), _select([answer_list], length)


def source_path(source: Source) -> Path | None:
    """The file that a LIST names: None for a built-in list, stdin or an iterable."""
    if isinstance(source, str):
        return None if source == STDIN or source in DESCRIPTIONS else Path(source)
    return Path(os.fsdecode(source)) if isinstance(source, os.PathLike) else None


def _is_same(first: Source, second: Source) -> bool:
    paths = source_path(first), source_path(second)
    if paths[0] and paths[1]:
        try:
            return paths[0].samefile(paths[1])
        except (OSError, ValueError):
            return False
    return first is second or (
        isinstance(first, str) and isinstance(second, str) and first == second
    )


def _read(source: Source, fold_accents: bool) -> SiftedList:
    if isinstance(source, str) and source in DESCRIPTIONS:
        is_hiding = os.path.isfile(source)  # noqa: PTH113 (Path.is_file can raise)
        remarks = [f"this is the built-in list, and ./{source} is the file"] * is_hiding
        return SiftedList(source, remarks, ["\n" + builtin_text(source)], is_builtin=True)
    if isinstance(source, str | os.PathLike):
        return _read_file(os.fsdecode(source), source_path(source), fold_accents)
    if isinstance(source, Iterable) and not isinstance(source, bytes | bytearray):
        return _read_iterable(source, fold_accents)
    raise InputError(
        f"{reprlib.repr(source)} is not a word list. "
        "Pass a built-in name, a path or an iterable of str."
    )


def _read_file(name: str, path: Path | None, fold_accents: bool) -> SiftedList:
    # Most runs use built-in lists only, and need not import the readers.
    from gpu_words.words.readers.decoding import decode
    from gpu_words.words.readers.formats import read_entries
    from gpu_words.words.readers.sources import read_file, read_stdin

    if not name or "\0" in name:
        raise InputError(f"{name!r} is not a file name. Name a built-in list or a file.")
    sifted = SiftedList(name if path else "stdin", [])
    data, suffix = read_file(path, sifted.label) if path else read_stdin(sifted.label)
    batches = read_entries(
        decode(data, sifted.label, sifted.remarks), suffix, sifted.label, sifted.remarks
    )
    del data
    for batch in batches:
        sifted.add(batch, fold_accents)
    return sifted


def _read_iterable(source: Iterable[str], fold_accents: bool) -> SiftedList:
    sifted = SiftedList("the given list", [])
    entries = iter(source)
    while batch := list(islice(entries, 1 << 16)):
        for entry in batch:
            if not isinstance(entry, str):
                raise InputError(
                    f"the entry {reprlib.repr(entry)} is not a str. Pass words as str."
                )
        stripped = map(str.strip, batch)
        sifted.add((entry for entry in stripped if not entry.startswith("#")), fold_accents)
    return sifted


def _shared_length(lists: Sequence[SiftedList]) -> int | None:
    lengths = {length for sifted in lists for length in sifted.lengths()}
    return lengths.pop() if len(lengths) == 1 else None


def _select(lists: Sequence[SiftedList], length: int) -> WordList:
    words: dict[str, None] = {}
    notes = []
    for sifted in lists:
        before, found = len(words), 0
        for batch in sifted.words(length):
            words.update(dict.fromkeys(batch))
            found += len(batch)
        kept = len(words) - before
        notes.append(sifted.note(length, kept, repeats=found - kept))
    if not words:
        raise no_words_error(lists, length)
    for note in filter(None, notes):
        _log.info("%s", note)
    return WordList._trusted(words, length, is_distinct=True)
