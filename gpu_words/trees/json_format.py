"""What the writer and the reader of JSON trees agree on."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from gpu_words.support.forks import fork_safe_lock

FORMAT_VERSION = 1
MAX_DEPTH = 1000  # Guesses in one game.

_LIMIT_LOCK = fork_safe_lock()


@contextmanager
def room_to_nest() -> Iterator[None]:
    """Let `json`, which recurses twice for each guess, reach MAX_DEPTH."""
    with _LIMIT_LOCK:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + 2 * MAX_DEPTH)
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
