"""Lines laid out as a tree, with their counts in a column beside them."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from gaintree.model.fitted import Model
from gaintree.model.wording import counts_text, rows_text

# A wider line does not push every other line's counts off the screen.
_WIDEST_ALIGNED = 100
# A longer list of categories is cut short. The rules have it in full.
MOST_CATEGORIES = 20


class Line(NamedTuple):
    depth: int
    words: str
    rows: str = ""
    counts: str = ""


def node_line(model: Model, node: int, depth: int, words: str) -> Line:
    """A line with the node's rows and class counts."""
    counts = counts_text(model.nodes.counts_of(node), model.schema.classes)
    return Line(depth, words, rows_text(float(model.nodes.weight[node])), counts and f"({counts})")


def outline(lines: Sequence[Line]) -> list[str]:
    """The text of lines that are given in reading order. Widths are in terminal cells: Chinese takes two."""
    widths = [4 * line.depth + cell_len(line.words) for line in lines]
    width = max(
        (w for w, line in zip(widths, lines, strict=True) if line.rows and w <= _WIDEST_ALIGNED), default=0
    )
    # `1 row` is padded like `2 rows`, so that the numbers end in one column.
    rows = [line.rows + " " * line.rows.endswith("row") for line in lines]
    rows_width = max(map(len, rows))
    return [
        f"{twig}{line.words}{' ' * (width - used)}  {n_rows:>{rows_width}}  {line.counts}".rstrip()
        for line, twig, used, n_rows in zip(lines, _twigs(lines), widths, rows, strict=True)
    ]


def _twigs(lines: Sequence[Line]) -> list[str]:
    twigs = []
    # Going upward: the strokes that come from later lines, four characters for each level.
    strokes = ""
    for line in reversed(lines[1:]):
        left = 4 * (line.depth - 1)
        stem = strokes[:left].ljust(left)
        twigs.append(stem + ("├── " if strokes[left : left + 1] == "│" else "└── "))
        strokes = stem + "│   "
    return ["", *reversed(twigs)]
