"""The errors that the package raises on purpose. Each message names the cause and the fix."""

import operator
from collections.abc import Collection


class InputError(ValueError):
    """A word, list, file or option cannot be used as given."""


class BackendError(InputError):
    """The backend that was asked for cannot run on this machine."""


class OtherJobError(InputError):
    """A checkpoint holds another job than the one that was asked for."""


class GpuMemoryError(MemoryError):
    """The GPU has too little free memory, and no other backend may take over."""


def check_integer(name: str, value: int, low: int, high: int | None = None) -> int:
    """`value` as a plain int, or an InputError that says what it may be."""
    try:
        number = operator.index(value)
    except TypeError:
        pass
    else:
        if low <= number and (high is None or number <= high):
            return number
    allowed = f"{low} or more" if high is None else f"from {low} to {high}"
    raise InputError(f"{name} must be a whole number, {allowed}, not {value!r}.")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} cannot be {value!r}. Choose from {', '.join(choices)}.")
