"""Draws turns as the game does."""

from collections.abc import Sequence
from typing import Any

from gpu_words.cli.output import capital, paint, print_lines, table_lines, wants_colour

_TILES: dict[str, dict[str, Any]] = {
    "G": {"bg": 28, "fg": "bright_white"},
    "Y": {"bg": 220, "fg": "black"},
    "B": {"bg": 240, "fg": "bright_white"},
}


def print_board(
    turns: Sequence[tuple[str, str]], header: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """A line for each (guess, feedback), with more columns. The feedback is also spelled out."""
    is_tiled = wants_colour()
    words = [_tiles(guess, "", False) if is_tiled else guess for guess, _ in turns]
    cells = [
        [number, word, feedback, *row]
        for number, (word, (_, feedback), row) in enumerate(zip(words, turns, rows, strict=True), 1)
    ]
    title, *lines = table_lines(["turn", "guess", "feedback", *header], cells, decimals=2)
    if is_tiled:  # Painted after the layout, as colour codes have no width.
        lines = [
            line.replace(word, _tiles(*turn, True), 1)
            for line, word, turn in zip(lines, words, turns, strict=True)
        ]
    print_lines([paint(title, bold=True, fg="cyan"), *lines])


def _tiles(guess: str, feedback: str, is_painted: bool) -> str:
    tiles = [f" {capital(letter)} " for letter in guess]
    if is_painted:
        tiles = [paint(t, bold=True, **_TILES[c]) for t, c in zip(tiles, feedback, strict=True)]
    return "".join(tiles)
