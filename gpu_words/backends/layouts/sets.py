"""What scoring pairs and triples of guesses takes."""

from typing import NamedTuple

from gpu_words.support.arrays import Array

LOOKALIKES = 8  # Similar answers that are watched for each answer.


class Runs(NamedTuple):
    """The CPU's scratch for answers in groups, laid end to end."""

    members: Array
    sizes: Array  # At the place where a group starts, its size.


class Lookalikes(NamedTuple):
    """For each row of a matrix, which pairs of similar answers it fails to tell apart."""

    bits: Array  # (rows, blocks, LOOKALIKES, BLOCK_LANES) a bit for each answer's nth lookalike.
    blocks: int
    prefix: Array  # Scratch: the AND of the rows that several sets share.
