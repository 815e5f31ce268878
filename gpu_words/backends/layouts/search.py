"""The arrays of the search for optimal play. It runs on the host for every backend."""

from typing import NamedTuple

from gpu_words.support.arrays import Array

IMPOSSIBLE = 1 << 28  # The cost of candidates that the guesses left cannot all find.
STOPPED = -1
SCORE_LANES = 128  # Guesses that are scored at a time.
CACHE_WAYS = 4

# Flags for a node: the caller wants its best guess; its guesses' groups are already counted.
WANTS_GUESS, IS_COUNTED = 1, 2

# The places of Stack.state.
STOP, EPOCH, BEST_GUESS = range(3)


class Tables(NamedTuple):
    """What all threads share."""

    by_answer: Array  # (answers, pitch) the pattern of each guess.
    pitch: int  # The guesses, rounded up to whole SCORE_LANES.
    by_candidate: Array  # (answers, answers) the patterns of each answer as a guess.
    answers: int
    guess_of_answer: Array
    all_green: int
    # Hard mode, as in rules.Clues: (rows, pitch / 64) bitsets of guesses, and each answer's rows.
    holders: Array
    clue_rows: Array
    clues: int  # Clues an answer has; 0 in normal mode.
    # (answers, length) for each place, an id shared by the answers that differ only there.
    families: Array
    length: int
    breadth: int  # Guesses to try at a node; 0 for all.


class Record(NamedTuple):
    """A position."""

    members: Array  # The candidates, in ascending order.
    size: int
    left: int  # Guesses left.
    shown: int  # The clues of members[0] that each guess must use; 0 in normal mode.
    guess: int  # The guess that showed them; -1 before the first.


class Cache(NamedTuple):
    """A ring of records, and a hash table that points into it."""

    ring: Array  # int32
    capacity: int
    table: Array  # (buckets, CACHE_WAYS) int64
    bucket_mask: int
    head: Array  # (1,) how much has ever been written.


class Stack(NamedTuple):
    """One thread's scratch. Each array but the first four has a row for each depth."""

    state: Array
    seen: Array  # (patterns,) for join_group.
    family_sizes: Array  # (answers × length,) for join_group.
    cells: Array  # (patterns,) zeros between uses.
    scores: Array  # (depths, pitch)
    moves: Array  # (depths, pitch)
    members: Array  # (depths, answers)
    groups: Array  # (depths, answers, 4)
