"""Cuts text into blocks and cells, so that no reader holds a string for every word at once."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

BLOCK_SIZE = 1 << 20
_QUOTE_PAIRS = {'""', "''", "“”", "‘’"}
# The first branch steps over quoted cells, which may hold a #.
_COMMENT = re.compile(r'("[^"\n]*")|(?<!\S)(?:#|//).*')


def blocks(text: str, boundary: str = r"\n") -> Iterator[str]:
    """Pieces of about BLOCK_SIZE characters, each ending at a match of `boundary`."""
    pattern = re.compile(boundary)
    start = 0
    while start < len(text):
        cut = pattern.search(text, start + BLOCK_SIZE)
        end = cut.end() if cut else len(text)
        yield text[start:end]
        start = end


def without_comments(text: str) -> str:
    """A comment starts a line or follows a space, so `c#` is an entry and not a `c`."""
    if "#" not in text and "//" not in text:
        return text
    return "".join(_COMMENT.sub(lambda match: match[1] or "", block) for block in blocks(text))


def lines_of(text: str) -> Iterator[str]:
    """The lines that are not blank."""
    for block in blocks(text):
        yield from filter(str.strip, block.split("\n"))


def unquote(cell: str) -> str:
    """A cell without the spaces and the pair of quotes around it."""
    cell = cell.strip()
    return cell[1:-1].strip() if len(cell) > 2 and cell[0] + cell[-1] in _QUOTE_PAIRS else cell


def have_one_length(cells: Iterable[str]) -> bool:
    """Whether nine in ten of the words among the cells are equally long, as in a game's list."""
    lengths = Counter(len(cell) for cell in cells if cell.isalpha())
    return bool(lengths) and max(lengths.values()) >= 0.9 * lengths.total()


def quoted(text: str) -> str:
    """A piece of a file, made short and safe to print in a message."""
    return repr(text if len(text) <= 30 else text[:27] + "...")
