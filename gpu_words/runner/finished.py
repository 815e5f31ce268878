"""A finished part, and the plain form in which it is stored and sent."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpu_words.runner.job import Entry, Outcome, Worker
from gpu_words.support.progress import Share

# Part, seconds, entries and counts. The last two are little-endian 64-bit integers.
Packed = tuple[int, float, bytes, bytes]


@dataclass(frozen=True)
class Finished:
    part: int
    seconds: float
    outcome: Outcome

    def pack(self) -> Packed:
        entries, counts = self.outcome.entries, np.array(self.outcome.counts, "<i8")
        return self.part, self.seconds, entries.astype("<i8").tobytes(), counts.tobytes()

    @classmethod
    def unpack(cls, part: int, seconds: float, entries: bytes, counts: bytes) -> "Finished":
        pairs = np.frombuffer(entries, "<i8").reshape(-1, 2).astype(np.int64)
        return cls(part, seconds, Outcome(pairs, tuple(np.frombuffer(counts, "<i8").tolist())))


def run_parts(
    worker: Worker, parts: Sequence[int], bound: Entry | None, share: Share
) -> list[Finished]:
    """Each gets an equal share of the batch's time."""
    start = time.perf_counter()
    outcomes = worker.run(parts, bound, share)
    seconds = (time.perf_counter() - start) / len(parts)
    return [Finished(part, seconds, found) for part, found in zip(parts, outcomes, strict=True)]
