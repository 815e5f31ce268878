"""A line of play, as a tree file of any form states it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    where: str  # For messages: "tree.txt, line 7".
    number: int
    guesses: tuple[str, ...]
    feedback: tuple[str, ...] = ()  # As the file claims it, if it does.
    unit: str = "line"  # What `number` counts. JSON has games, not lines.
