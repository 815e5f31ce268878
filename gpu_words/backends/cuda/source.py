"""The text and options that a kernel file is compiled with."""

from gpu_words.backends.layouts import disjoint, matrix, score
from gpu_words.support.resources import resource_folder

_CONSTANTS = {
    disjoint: ("BLOCK_LANES", "CHUNK_BITS", "CHUNK_VALUES", "MAX_VOWELLESS"),
    matrix: ("STRIP_CHUNKS",),
    score: ("SHARED_CELLS",),
}


def compile_options(**macros: int) -> tuple[str, ...]:
    shared = {name: getattr(layout, name) for layout, names in _CONSTANTS.items() for name in names}
    return "--std=c++17", *(f"-D{name}={value}" for name, value in (shared | macros).items())


def kernel_source(family: str) -> str:
    folder = resource_folder("kernels")
    return "".join(
        f'#line 1 "{name}"\n{(folder / name).read_text(encoding="utf-8")}'
        for name in ("common.cuh", f"{family}.cu")
    )
