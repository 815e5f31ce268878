import bz2
import lzma
import random

import pytest

from gpu_words.support.errors import InputError

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "latin-1"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ending_gives_the_same_words(read, encoding, end):
    words = ["señor", "crane", "größe"]
    assert read(end.join(words).encode(encoding)) == words


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("words", [["слово", "книга"], ["一心一意", "三三两两"], ["がっこう"]])
def test_other_scripts_are_read_with_or_without_a_byte_order_mark(read, encoding, words):
    assert read("".join(f"{word}\n" for word in words).encode(encoding)) == words


def test_fallback_to_latin_1_is_noted_and_has_the_windows_letters(read, notes):
    assert read("cœurs\nélève\n".encode("cp1252")) == ["cœurs", "élève"]
    assert "Latin-1" in notes[0]


def test_damaged_byte_in_utf_8_spoils_only_its_own_word(read, notes):
    assert read("fêtes\nrêves\n".encode() + b"cr\xffne\n") == ["fêtes", "rêves"]
    assert "damaged bytes" in notes[0]


def test_marks_of_joined_files_are_not_part_of_words(read):
    assert read("\ufeffcrane\n\ufeffslate\n\x1a") == ["crane", "slate"]


REFUSED = {
    "random": (random.Random(0).randbytes(4096), "binary"),
    "random without zeros": (random.Random(0).randbytes(4096).replace(b"\0", b""), "binary"),
    "zeros": (bytes(100), "binary"),
    "one zero": (b"crane\n\0slate\nbrick\njumpy\n\n", "binary"),
    "late zero": (b"crane\n" * 20_000 + b"\0", "binary"),
    "png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
    "pdf": (b"%PDF-1.7\nstream\n", "PDF"),
    "html": (b"<!DOCTYPE html>\n<p>there is no such page</p>", "web page"),
    "xz": (lzma.compress(b"crane\n"), "Unpack it"),
    "bz2": (bz2.compress(b"crane\n"), "Unpack it"),
    "cp1251": ("слово\nкнига\n".encode("cp1251"), "Save it as UTF-8"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_file_that_is_not_text_is_refused(read, form):
    content, cause = REFUSED[form]
    with pytest.raises(InputError, match=cause):
        read(content)
