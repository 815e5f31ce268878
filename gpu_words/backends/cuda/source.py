"""The text and options that a kernel file is compiled with."""

from gpu_words.backends import layouts
from gpu_words.resources import resource_folder

_CONSTANTS = (
    "BLOCK_LANES",
    "CHUNK_BITS",
    "CHUNK_VALUES",
    "MAX_VOWELLESS",
    "SHARED_CELLS",
    "STRIP_CHUNKS",
)

OPTIONS = ("--std=c++17", *(f"-D{name}={getattr(layouts, name)}" for name in _CONSTANTS))


def kernel_source(family: str) -> str:
    folder = resource_folder("kernels")
    return "".join(
        f'#line 1 "{name}"\n{(folder / name).read_text(encoding="utf-8")}'
        for name in ("common.cuh", f"{family}.cu")
    )
