"""The text and options that a kernel file is compiled with."""

from gpu_words.backends.layouts import disjoint, matrix, score, sets
from gpu_words.support.resources import resource_folder

_CONSTANTS = {
    disjoint: ("BLOCK_LANES", "CHUNK_BITS", "CHUNK_VALUES", "MAX_VOWELLESS"),
    matrix: ("STRIP_CHUNKS",),
    score: ("SHARED_CELLS", "WALK_STEP"),
    sets: ("PLACE_BITS", "SIEVE_LEVELS", "SIEVE_STEP", "SIFT_THREADS"),
}
_PARTS = {
    "score": {"score": "table lanes"},
    "sets": {"score": "table lanes", "sets": "goal pairs sieve"},
    "search": {"search": "tables cache looks weights bounds groups order descent"},
}


def compile_options(**macros: int) -> tuple[str, ...]:
    shared = {name: getattr(layout, name) for layout, names in _CONSTANTS.items() for name in names}
    values = {**shared, "WEIGHTED": 0, **macros}
    return "--std=c++17", *(f"-D{name}={value}" for name, value in values.items())


def kernel_source(family: str) -> str:
    """A large family keeps its parts in a folder of its name."""
    folder = resource_folder("kernels")
    owners = _PARTS.get(family, {})
    parts = [f"{owner}/{part}.cuh" for owner, names in owners.items() for part in names.split()]
    return "".join(
        f'#line 1 "{name}"\n{(folder / name).read_text(encoding="utf-8")}'
        for name in ("common.cuh", *parts, f"{family}.cu")
    )
