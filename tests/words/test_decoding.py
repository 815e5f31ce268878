import bz2
import lzma
import random

import pytest

from gpu_words.support.errors import InputError

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "latin-1"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ending_gives_the_same_words(read, encoding, end):
    words = ["señor", "crane", "größe"]
    assert read(end.join(words).encode(encoding)) == words


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("words", [["слово", "книга"], ["一心一意", "三三两两"], ["がっこう"]])
def test_other_scripts_are_read_in_any_unicode_encoding(read, encoding, words):
    assert read("".join(f"{word}\n" for word in words).encode(encoding)) == words


def test_fallback_to_latin_1_is_noted_and_has_the_windows_letters(read, notes):
    assert read("cœurs\nélève\n".encode("cp1252")) == ["cœurs", "élève"]
    assert "Latin-1" in notes[0]


@pytest.mark.parametrize("word", ["käfer", "niños", "aaa中", "été"])
def test_tiny_file_is_not_taken_for_another_encoding(read, word):
    assert read(f"{word}\n") == [word]
    if word[-1] != "中":
        assert read(f"{word}\n".encode("cp1252")) == [word]


@pytest.mark.parametrize(
    ("content", "sample"),
    [("слово\n".encode("cp1251"), "ñëîâî"), ("fêtes\n".encode() + b"se\xf1or\n", "fÃªtes")],
)
def test_note_shows_what_latin_1_makes_of_another_encoding(read, notes, content, sample):
    read(content)
    assert f"if '{sample}' is wrong, save it as UTF-8" in notes[0]


def test_marks_of_joined_files_are_not_part_of_words(read):
    assert read("\ufeffcrane\n\ufeffslate\n\x1a") == ["crane", "slate"]


REFUSED = {
    "random": (random.Random(0).randbytes(4096), "binary"),
    "random without zeros": (random.Random(0).randbytes(4096).replace(b"\0", b""), "binary"),
    "zeros": (bytes(100), "binary"),
    "unmarked": ("crane\nслово\n".encode("utf-16-le"), "no byte order mark. Save it as UTF-8"),
    "png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
    "pdf": (b"%PDF-1.7\nstream\n", "PDF"),
    "html": (b"<!DOCTYPE html>\n<p>there is no such page</p>", "web page"),
    "xz": (lzma.compress(b"crane\n"), "Unpack it"),
    "bz2": (bz2.compress(b"crane\n"), "Unpack it"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_file_that_is_not_text_is_refused(read, form):
    content, cause = REFUSED[form]
    with pytest.raises(InputError, match=cause):
        read(content)
