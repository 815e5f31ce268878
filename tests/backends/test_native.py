import numpy as np
import pytest

from gpu_words.backends.native.kernel import Kernel
from tests.conftest import python_environment, run_python

JOB = """
import logging, sys, gpu_words as gw
logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="%(message)s")
print(gw.pattern_matrix(["crane"], ["cigar"], "cpu")[0, 0], "numba" in sys.modules)
"""


def run_job(cache):
    return run_python(JOB, env=python_environment() | {"GPUWORDS_CACHE_DIR": str(cache)})


def test_kernels_compile_once_and_again_when_the_cache_is_damaged(tmp_path):
    first = run_job(tmp_path)
    assert "compiling" in first
    assert first.endswith("14 True\n")
    assert run_job(tmp_path) == "14 False\n"
    damaged = min(tmp_path.iterdir())
    damaged.write_bytes(damaged.read_bytes()[:-9])
    assert run_job(tmp_path) == first


def test_kernels_run_where_nothing_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    printed = run_job(tmp_path / "file" / "cache")
    assert "Set GPUWORDS_CACHE_DIR" in printed
    assert printed.endswith("14 True\n")


def test_a_strided_array_is_refused():
    with pytest.raises(TypeError, match="contiguous"):
        Kernel("host.masks", "mark_letters")(np.zeros(8, np.uint32)[::2], 4, np.zeros(1, np.uint8))
