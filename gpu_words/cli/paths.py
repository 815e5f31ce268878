"""Keeps a command from writing over what it reads."""

import sys
from collections.abc import Iterable
from pathlib import Path

from gpu_words.files import refuse_inputs

_STDIN_DESCRIPTOR = 0


def check_outputs(outputs: Iterable[Path | None], lists: Iterable[str | None]) -> None:
    """Refuse an output that is the file of one of these LISTs, or of a redirected stdin."""
    from gpu_words.words.load import STDIN, source_path

    inputs: list[Path | int] = []
    for source in filter(None, lists):
        if source == STDIN and sys.stdin is not None:
            inputs.append(_STDIN_DESCRIPTOR)
        elif path := source_path(source):
            inputs.append(path)
    refuse_inputs(filter(None, outputs), inputs)
