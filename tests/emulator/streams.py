"""Streams. Work runs at once, but reaches the host or another stream only after a synchronize."""

import threading
import weakref
from collections import Counter

# Held for each launch and copy, since the scheduler's state is global and its atomics are plain.
device_lock = threading.RLock()

# The launches, uploads and waits so far.
work = Counter()

_streams = weakref.WeakSet()


class Stream:
    def __init__(self, *, non_blocking=False):
        self._non_blocking = non_blocking
        self._deliveries = []
        self._synchronizations = 0
        with device_lock:
            _streams.add(self)

    def __enter__(self):
        _entered.streams.append(self)
        return self

    def __exit__(self, *exception):
        _entered.streams.pop()

    def synchronize(self):
        with device_lock:
            for destination, values in self._deliveries:
                destination[...] = values
            self._deliveries.clear()
            self._synchronizations += 1
            work["waits"] += 1


_default = Stream()


class _Entered(threading.local):
    def __init__(self):
        self.streams = [_default]


_entered = _Entered()


def get_current_stream():
    return _entered.streams[-1]


def synchronize_all():
    with device_lock:
        for stream in list(_streams):
            stream.synchronize()


def deliver_later(stream, destination, values):
    stream._deliveries.append((destination, values))


def progress(stream):
    """A number that changes when the work now in `stream` is known to be done."""
    return stream._synchronizations


def run_in_order(one, other):
    """Whether CUDA itself orders work in these two streams."""
    if one is other:
        return True
    return _default in (one, other) and not (one._non_blocking or other._non_blocking)
