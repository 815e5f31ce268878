"""scripts/gpu-check, and the tests that it runs, on a machine that lacks things."""

import os
import subprocess
import sys

import pytest

from tests import conftest
from tests.conftest import ROOT, python_environment


def write_program(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.mark.parametrize("failing", ["nothing", "gpu_words", "racecheck", "pytest", "benchmarks"])
def test_every_step_runs_and_any_failure_gives_the_status(tmp_path, failing):
    programs = tmp_path / "bin"
    write_program(programs / "nvidia-smi", "echo 580.65, 9.0")
    for program, flag in (("python", "-m"), ("compute-sanitizer", "--tool")):
        body = f'[ $1 = {flag} ] && echo "$2"; [ "$2" != {failing} ] || exit 7'
        write_program(programs / program, body)
    env = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "GPUWORDS_VENV": str(tmp_path)}
    result = subprocess.run([ROOT / "scripts/gpu-check"], env=env, capture_output=True, text=True)
    first, *beside, last = result.stdout.split()
    assert (first, last) == ("gpu_words", "benchmarks")
    assert sorted(beside) == ["initcheck", "memcheck", "pytest", "racecheck"]
    assert result.returncode == (0 if failing == "nothing" else 7)


@pytest.mark.parametrize(("on_device", "summary"), [("1", "2 skipped"), ("0", "2 failed")])
def test_only_a_gpu_machine_may_lack_a_cpp_compiler(on_device, summary):
    tests = [
        "tests/backends/test_choice.py::test_auto_is_cuda_where_it_works",
        "tests/emulator/test_emulator.py::TestPrimitives::test_every_thread_of_a_two_dimensional_grid_runs_once",
    ]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", *tests],
        cwd=ROOT,
        env=python_environment() | {"GPUWORDS_TEST_DEVICE": on_device, "CXX": "no-such-compiler"},
        capture_output=True,
        text=True,
    )
    assert summary in result.stdout


@pytest.mark.parametrize(
    ("on_device", "ci", "outcome"),
    [(True, "", pytest.skip.Exception), (True, "1", ImportError), (False, "", ImportError)],
)
def test_only_a_gpu_machine_outside_ci_may_lack_an_extra(monkeypatch, on_device, ci, outcome):
    monkeypatch.setattr(conftest, "ON_DEVICE", on_device)
    monkeypatch.setenv("CI", ci)
    with pytest.raises((ImportError, pytest.skip.Exception)) as caught:
        conftest.require("no_such_extra")
    assert isinstance(caught.value, outcome)
