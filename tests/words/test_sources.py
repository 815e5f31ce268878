import gzip
import io
import random
import sys
import zipfile
from pathlib import Path

import pytest

from gpu_words.support.errors import InputError
from gpu_words.words.load import load_words
from gpu_words.words.readers import sources

TEXT = b"slate\ncrane\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def encrypted(archive):
    flags = archive.index(b"PK\x01\x02") + 8
    return archive[:flags] + b"\x01" + archive[flags + 1 :]


PACKED = {
    "gz": gzip.compress(TEXT),
    "zip": zipped({"words.txt": TEXT}),
    "gz in zip": zipped({"words.txt.gz": gzip.compress(TEXT)}),
    "mac zip": zipped({"a/": "", "a/w": TEXT, "a/.DS_Store": "\0", "__MACOSX/a/._w": "\0"}),
}


@pytest.mark.parametrize("form", PACKED)
def test_archive_is_known_by_content_in_a_file_and_on_stdin(read, pipe, form):
    pipe(PACKED[form])
    assert load_words("-") == read(PACKED[form]) == ["slate", "crane"]


def test_name_inside_an_archive_hints_at_the_form(read):
    assert read(zipped({"list.csv": "words\ncrane\n"}), "list.zip") == ["crane"]
    assert read(gzip.compress(b"words\ncrane\n"), "LIST.CSV.GZ") == ["crane"]


REFUSED = {
    "truncated gzip": PACKED["gz"][:-6],
    "truncated zip": PACKED["zip"][:-30],
    "encrypted": encrypted(PACKED["zip"]),
    "holds 2 files": zipped({"a.txt": TEXT, "b.txt": TEXT}),
    "no file in it": zipped({}),
    "a document": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "damaged workbook": zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_unusable_archive_is_refused_by_cause(read, cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("form", PACKED)
def test_damage_anywhere_in_an_archive_is_harmless_or_an_input_error(pipe, form):
    rng = random.Random(0)
    for place in range(0, len(PACKED[form]), 2):
        damaged = bytearray(PACKED[form])
        damaged[place] ^= rng.randrange(1, 256)
        pipe(damaged)
        try:
            words = load_words("-")
        except InputError:
            continue
        assert words == ["slate", "crane"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped({"w": data})])
def test_limit_applies_to_the_unpacked_size(read, pipe, monkeypatch, pack):
    monkeypatch.setattr(sources, "MAX_BYTES", 100 * len(TEXT))
    assert read(pack(TEXT * 100)) == ["slate", "crane"]
    with pytest.raises(InputError, match="over the limit"):
        read(pack(TEXT * 101))
    pipe(pack(TEXT * 101))
    with pytest.raises(InputError, match="over the limit"):
        load_words("-")


def test_missing_file_suggests_a_built_in_list():
    with pytest.raises(InputError, match=r"Did you mean the built-in list words-alpha\?"):
        load_words("words_alpha.txt")
    with pytest.raises(InputError, match=r"no file or built-in list named zzz\. Check the path"):
        load_words("zzz")


def test_directory_is_refused(tmp_path):
    with pytest.raises(InputError, match="is a directory"):
        load_words(tmp_path)


def test_unreadable_file_is_refused(monkeypatch):
    def deny(*args):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", deny)
        with pytest.raises(InputError, match="permission denied"):
            load_words("secret.txt")


def test_stdin_may_be_text_only_or_missing(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("señor\n"))
    assert load_words("-") == ["señor"]
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(InputError, match="stdin is closed"):
        load_words("-")
