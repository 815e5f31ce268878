"""Compiles every kernel with NVIDIA's own compiler, which needs no GPU."""

import os
import re

import pytest

from gpu_words.backends.cuda.source import OPTIONS, kernel_source
from gpu_words.support.resources import resource_folder

try:
    from cuda.bindings import nvrtc
except ImportError:
    if os.environ.get("CI"):
        raise
    pytest.skip("cuda-bindings is not installed (the test extra has it)", allow_module_level=True)

ARCHITECTURES = [75, 80, 86, 89, 90, 100, 120]
FAMILIES = sorted(path.stem for path in resource_folder("kernels").glob("*.cu"))
LOCAL_MEMORY = re.compile(
    r"Function properties for (\w+)\s.*?"
    r"(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads",
    re.DOTALL,
)


def checked(result):
    status, *values = result
    assert status == nvrtc.nvrtcResult.NVRTC_SUCCESS, status
    return values[0] if values else None


def read_text(program, get_size, get_text):
    text = bytearray(checked(get_size(program)))
    checked(get_text(program, text))
    return text.rstrip(b"\0").decode()


def compile_source(source, target):
    """Returns the compiler's log, and the PTX that it assembled."""
    options = [*OPTIONS, f"--gpu-architecture={target}", "--ptxas-options=-v"]
    # With a driver present NVRTC caches, and a cached build has no report from ptxas.
    if checked(nvrtc.nvrtcVersion()) >= 13:
        options.append("--no-cache")
    program = checked(nvrtc.nvrtcCreateProgram(source.encode(), b"kernels.cu", 0, [], []))
    try:
        (status,) = nvrtc.nvrtcCompileProgram(program, len(options), [o.encode() for o in options])
        log = read_text(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
        assert status == nvrtc.nvrtcResult.NVRTC_SUCCESS, log
        assert checked(nvrtc.nvrtcGetCUBINSize(program)) > 0
        return log, read_text(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX)
    finally:
        nvrtc.nvrtcDestroyProgram(program)


def local_memory(log):
    """Bytes of stack frame, spill stores and spill loads, for each function."""
    return {name: tuple(map(int, sizes)) for name, *sizes in LOCAL_MEMORY.findall(log)}


def test_there_are_kernels_to_compile():
    assert FAMILIES


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("family", FAMILIES)
def test_kernels_compile_with_no_warning_stack_or_spill(family, architecture):
    log, ptx = compile_source(kernel_source(family), f"sm_{architecture}")
    kernels = set(re.findall(r"\.entry (\w+)", ptx))
    usage = local_memory(log)
    assert "warning" not in log.lower(), log
    assert kernels
    assert kernels <= usage.keys(), log
    assert {name: sizes for name, sizes in usage.items() if any(sizes)} == {}


def test_a_stack_frame_is_noticed():
    source = """
        extern "C" __global__ void framed(int* values) {
            int table[64];
            for (int i = 0; i < values[64]; ++i) table[i] = values[i];
            values[0] = table[values[65]];
        }
    """
    log, _ = compile_source(source, "sm_75")
    assert local_memory(log)["framed"][0] >= 64 * 4
