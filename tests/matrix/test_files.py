import csv
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import gpu_words as gw
from tests import made_up, reference

SAMPLES = Path(__file__).parent.parent / "samples"
GUESSES, ANSWERS = ["crane", "señor", "eerie"], ["cigar", "sueño"]


@pytest.fixture
def path(tmp_path):
    gw.save_matrix(GUESSES, ANSWERS, tmp_path / "m.npy")
    return tmp_path / "m.npy"


@pytest.mark.parametrize("length", [5, 7, 15])
def test_a_saved_matrix_is_a_plain_npy_with_labels(backend, sizes, tmp_path, length):
    guesses, answers = made_up.words(31, length, "abñ"), made_up.words(70, length, "abc")
    report = gw.save_matrix(guesses, answers, tmp_path / "m.npy", backend=backend)
    assert np.load(report.path).tolist() == reference.pattern_matrix(guesses, answers)
    assert (report.shape, report.bytes) == ((31, 70), report.path.stat().st_size)
    labels = json.loads((tmp_path / "m.npy.json").read_text())
    assert (labels["format_version"], labels["length"]) == (1, length)
    assert (labels["guesses"], labels["answers"]) == (guesses, answers)
    assert gw.load_matrix(report.path).guesses == guesses


@pytest.mark.parametrize("length", [2, 5, 6, 11, 15])
def test_csv_is_a_labelled_table_of_text(backend, sizes, tmp_path, length):
    guesses, answers = made_up.words(31, length, "abñ"), made_up.words(70, length, "abñ", seed=1)
    report = gw.save_matrix(guesses, answers, tmp_path / "m.CSV", backend=backend)
    header, *rows = csv.reader(report.path.read_text(encoding="utf-8").splitlines())
    assert header == ["guess", *answers]
    assert rows == [[g, *(reference.colours(g, a) for a in answers)] for g in guesses]
    assert report.bytes == report.path.stat().st_size


def test_a_path_given_as_out_comes_back_mapped(tmp_path):
    matrix = gw.pattern_matrix(GUESSES, ANSWERS, out=str(tmp_path / "m.npy"))
    assert isinstance(matrix, np.memmap)
    assert matrix.tolist() == reference.pattern_matrix(GUESSES, ANSWERS)


def test_format_version_1_still_opens():
    saved = gw.load_matrix(SAMPLES / "matrix-v1.npy")
    assert isinstance(saved.patterns, np.memmap)
    assert (saved.guesses, saved.answers) == (GUESSES, ANSWERS)
    assert saved.patterns.tolist() == reference.pattern_matrix(GUESSES, ANSWERS)


def test_labels_of_another_matrix_of_the_same_shape_are_refused(path):
    other = gw.save_matrix(GUESSES[::-1], ANSWERS, path.with_name("other.npy")).path
    shutil.copy(other, path)
    with pytest.raises(gw.InputError, match="does not hold the patterns"):
        gw.load_matrix(path)
    assert gw.load_matrix(path, check=False).patterns.shape == (3, 2)


@pytest.mark.parametrize(
    ("suffix", "damage", "cause"),
    [
        ("", lambda data: data[:-1], "not a whole .npy"),
        ("", lambda data: b"", "not a whole .npy"),
        ("", lambda data: data[:-1] + b"\x07", "does not hold"),
        ("", None, "No such file"),
        (".json", None, "Keep the two files together"),
        (".json", lambda data: data[:40], "damaged"),
        (".json", lambda data: b"[]", "damaged"),
        (".json", lambda data: data.replace(b'"guesses"', b'"rows"'), "no 'guesses'"),
        (".json", lambda data: data.replace(b'"crane", ', b""), "does not hold"),
        (".json", lambda data: data.replace(b'version": 1', b'version": 2'), "Upgrade"),
    ],
)
def test_a_damaged_pair_is_refused(path, suffix, damage, cause):
    file = Path(f"{path}{suffix}")
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    with pytest.raises(gw.InputError, match=cause):
        gw.load_matrix(path)


def test_a_disk_without_room_is_refused_before_any_work(path, monkeypatch):
    before = path.read_bytes()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(OSError, match=r"needs 11\.\d kB and its disk has 1\.0 kB free"):
        gw.save_matrix(made_up.words(100, 4), made_up.words(100, 4), path)
    assert path.read_bytes() == before
