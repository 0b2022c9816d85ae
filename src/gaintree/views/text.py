"""The tree as indented text, with each node's counts in a column beside it."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len

from gaintree.model.conditions import ROOT, Condition, Visit, branches, untaken
from gaintree.model.fitted import Model
from gaintree.model.settings import whole_number
from gaintree.model.wording import condition_text, counts_text, rows_text, value_text

# A wider line does not push every other line's counts off the screen.
_WIDEST_ALIGNED = 100
_MOST_CATEGORIES = 20
_BLENDING = "A row with a missing value follows every branch, in proportion to the branches' rows."


class _Line(NamedTuple):
    text: str
    width: int
    rows: str
    counts: str


def to_text(model: Model, *, max_depth: int | None = None, empty_branches: bool = False) -> str:
    """One line per node, down to `max_depth`."""
    if max_depth is not None:
        max_depth = whole_number("max_depth", max_depth, 0)
    lines = list(_lines(model, max_depth, empty_branches))
    width = max((line.width for line in lines if line.width <= _WIDEST_ALIGNED), default=0)
    # `1 row` is padded like `2 rows`, so that the numbers end in one column.
    rows = [line.rows if line.rows.endswith("s") else line.rows + " " for line in lines]
    rows_width = max(map(len, rows))
    table = [
        f"{line.text}{' ' * (width - line.width)}  {n_rows:>{rows_width}}  {line.counts}".rstrip()
        for line, n_rows in zip(lines, rows, strict=True)
    ]
    return "\n".join(table + _footnotes(model))


def _lines(model: Model, max_depth: int | None, empty_branches: bool) -> Iterator[_Line]:
    # Each entry: the lines that pass on the left, the twig, the node, and its empty branch if that is meant.
    pending: list[tuple[str, str, Visit, Condition | None]] = [("", "", ROOT, None)]
    while pending:
        stem, twig, visit, empty = pending.pop()
        condition = empty or visit.condition
        words = (
            condition_text(condition, most=_MOST_CATEGORIES) if condition else value_text(model.schema.target)
        )
        is_leaf = empty is not None or not model.nodes.n_children[visit.node]
        if is_leaf or visit.depth == max_depth:
            words += f" → {value_text(model.label(visit.node))}{'' if is_leaf else ' …'}"
        else:
            below: list[tuple[Visit, Condition | None]] = [(child, None) for child in branches(model, visit)]
            if empty_branches:
                below += [(visit, category) for category in untaken(model, visit)]
            deeper = stem + {"": "", "├── ": "│   ", "└── ": "    "}[twig]
            pending.append((deeper, "└── ", *below.pop()))
            pending.extend((deeper, "├── ", *branch) for branch in reversed(below))
        counts = {} if empty else model.nodes.counts_of(visit.node)
        yield _Line(
            stem + twig + words,
            len(stem) + len(twig) + cell_len(words),
            rows_text(0 if empty else float(model.nodes.weight[visit.node])),
            f"({counts_text(counts, model.schema.classes)})" if counts else "",
        )


def _footnotes(model: Model) -> list[str]:
    if len(model.nodes) == 1:
        return [note if note.isprintable() else repr(note) for note in model.notes]
    has_gaps = any(model.schema.features[place].has_missing for place in model.tested)
    return [_BLENDING] if model.blends and has_gaps else []
