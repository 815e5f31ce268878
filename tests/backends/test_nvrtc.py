"""Compiles every kernel with NVIDIA's own compiler, which needs no GPU."""

import os
import re
import signal
import subprocess
import sys
import time

import pytest

from gpu_words.backends.cuda.search import search_macros
from gpu_words.backends.cuda.source import compile_options, kernel_source
from gpu_words.support.resources import resource_folder
from tests.conftest import python_environment

try:
    from cuda.bindings import nvrtc
except ImportError:
    if os.environ.get("CI"):
        raise
    pytest.skip("cuda-bindings is not installed (the test extra has it)", allow_module_level=True)

ARCHITECTURES = [75, 80, 90, 120]
FAMILIES = sorted(path.stem for path in resource_folder("kernels").glob("*.cu"))
MACROS = {
    "matrix": [{"LENGTH": length, "RUN": 8, "WARPS": 8} for length in (5, 10, 15)],
    "score": [{"WEIGHTED": 0}, {"WEIGHTED": 1}],
    "sets": [{"WEIGHTED": 0}, {"WEIGHTED": 1}],
    "search": [],
}
# A family's first build is compiled for each architecture, and its others for the oldest.
BUILDS = [
    (family, macros, architecture)
    for family in FAMILIES
    for number, macros in enumerate(MACROS.get(family, [{}]))
    for architecture in ARCHITECTURES[: 1 if number else None]
]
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


def compile_source(source, target, **macros):
    """Returns the compiler's log, and the PTX that it assembled."""
    options = [*compile_options(**macros), f"--gpu-architecture={target}", "--ptxas-options=-v"]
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


@pytest.mark.parametrize(("family", "macros", "architecture"), BUILDS, ids=str)
def test_kernels_compile_with_no_warning_stack_or_spill(family, macros, architecture):
    log, ptx = compile_source(kernel_source(family), f"sm_{architecture}", **macros)
    kernels = set(re.findall(r"\.entry (\w+)", ptx))
    usage = local_memory(log)
    assert "warning" not in log.lower(), log
    assert kernels
    assert kernels <= usage.keys(), log
    assert {name: sizes for name, sizes in usage.items() if any(sizes)} == {}


@pytest.mark.parametrize(
    ("architecture", "hard", "weighted"), [(75, False, False), (120, True, True)]
)
def test_the_search_compiles_with_no_warning_and_a_small_stack(architecture, hard, weighted):
    """It is fastest with 64 registers, though it then spills."""
    macros = search_macros(12972, 2315, hard, weighted)
    log, _ = compile_source(kernel_source("search"), f"sm_{architecture}", **macros)
    assert "warning" not in log.lower(), log
    assert local_memory(log)["try_guesses"][0] < 1500
    assert not any(local_memory(log)["bound_guesses"])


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


WAITS = {
    "threads": "map_parts(lambda _: spin(), range(3), 3)",
    # This thread's own part is done at once, so it only waits.
    "others": "map_parts(lambda _: time.sleep(0.1) if is_main() else spin(), range(2), 2)",
    "compiling": "wait_for(threading.Event().wait)",
    "optimal": "gw.find_optimal(*LISTS, openers=['qajaq'], threads=2)",
    "prompt": "Gpu(cupy, 0).kernel('probe', 'count_lanes'); ready(); input()",
}


@pytest.mark.parametrize("wait", WAITS)
def test_ctrl_c_ends_every_wait_after_a_real_compile(cpp_compiler, wait):
    """NVRTC leaves SA_RESTART set on SIGINT, and a wait with no timeout is then deaf to it."""
    code = f"""
import threading, time
import gpu_words as gw
from gpu_words.backends.cuda.gpu import Gpu
from gpu_words.backends.cuda.gpu import kernel_source
from gpu_words.support.threads import map_parts
from gpu_words.support.threads import stop_if_cancelled
from gpu_words.support.threads import wait_for
from tests.backends.test_nvrtc import compile_source
from tests.emulator import cupy
def spin():
    while True:
        stop_if_cancelled(), time.sleep(0.01)
def is_main():
    return threading.current_thread() is threading.main_thread()
def ready():
    print(flush=True)
LISTS = gw.load_words("wordle"), gw.load_words("wordle-answers")
compile_source(kernel_source("probe"), "sm_90")
{"" if wait == "prompt" else "ready()"}
{WAITS[wait]}
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], env=python_environment(), **pipes) as child:
        try:
            child.stdout.readline()
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            child.wait(30)
            assert b"KeyboardInterrupt" in child.stderr.read()
        finally:
            child.kill()
