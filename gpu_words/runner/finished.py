"""A finished part, and the plain form in which it is stored and sent."""

import time
from dataclasses import dataclass

import numpy as np

from gpu_words.runner.job import Entry, Outcome, Worker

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


def run_part(worker: Worker, part: int, bound: Entry | None) -> Finished:
    start = time.perf_counter()
    outcome = worker.run(part, bound)
    return Finished(part, time.perf_counter() - start, outcome)
