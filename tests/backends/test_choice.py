import sys

import pytest

import gpu_words as gw
from gpu_words.backends import choose_backend
from gpu_words.backends.cuda import probe


def fail_with(error):
    def fail(*_, **__):
        raise error

    return fail


def assert_missing(cause):
    assert choose_backend("auto").name == "cpu"
    with pytest.raises(gw.BackendError, match=cause):
        choose_backend("cuda")


def test_auto_is_cuda_where_it_works(emulator):
    assert choose_backend("auto").name == "cuda"
    assert "Emulated GPU" in gw.system_info().gpu


def test_the_environment_decides_only_for_auto(emulator, monkeypatch):
    monkeypatch.setenv("GPUWORDS_BACKEND", "CPU")
    assert (choose_backend("auto").name, choose_backend("cuda").name) == ("cpu", "cuda")
    monkeypatch.setenv("GPUWORDS_BACKEND", "gpu")
    with pytest.raises(gw.InputError, match="GPUWORDS_BACKEND"):
        choose_backend("auto")


@pytest.mark.parametrize(
    ("spec", "cause"), [(None, "CuPy is not installed"), (1, "no NVIDIA driver")]
)
def test_missing_software_is_named(emulator, monkeypatch, spec, cause):
    monkeypatch.delitem(sys.modules, "cupy")
    monkeypatch.setattr(probe.importlib.util, "find_spec", lambda _: spec)
    monkeypatch.setattr(probe, "_has_driver", lambda: False)
    assert_missing(cause)


@pytest.mark.parametrize(("status", "cause"), [(35, "driver is too old"), (100, "no CUDA device")])
def test_missing_hardware_is_named(emulator, monkeypatch, status, cause):
    runtime = sys.modules["cupy"].cuda.runtime
    monkeypatch.setattr(runtime, "getDeviceCount", fail_with(runtime.CUDARuntimeError(status)))
    assert_missing(cause)


def test_a_gpu_that_cannot_compile_is_not_used(emulator, monkeypatch):
    monkeypatch.setattr(sys.modules["cupy"], "RawModule", fail_with(RuntimeError("no libnvrtc")))
    assert_missing("no libnvrtc")


def test_a_forked_child_leaves_its_parents_gpu_alone(emulator, monkeypatch):
    choose_backend("cuda")
    monkeypatch.setattr(probe.os, "getpid", lambda: -1)
    assert_missing("fork")


def test_the_self_check_passes(backend):
    results = gw.check_backend(backend)
    assert results
    assert all(results.values())
