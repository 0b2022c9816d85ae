"""The tree as indented text, with each node's counts."""

from collections.abc import Iterator

from gaintree.model.conditions import ROOT, Condition, Visit, branches, untaken
from gaintree.model.fitted import Model
from gaintree.model.settings import whole_number
from gaintree.model.wording import condition_text, rows_text, value_text
from gaintree.views.outline import MOST_CATEGORIES, Line, node_line, outline

_BLENDING = "A row with a missing value follows every branch, in proportion to the branches' rows."


def to_text(model: Model, *, max_depth: int | None = None, empty_branches: bool = False) -> str:
    """One line per node, down to `max_depth`."""
    if max_depth is not None:
        max_depth = whole_number("max_depth", max_depth, 0)
    return "\n".join(outline(list(_lines(model, max_depth, empty_branches))) + _footnotes(model))


def _lines(model: Model, max_depth: int | None, empty_branches: bool) -> Iterator[Line]:
    pending: list[Visit | Line] = [ROOT]
    while pending:
        visit = pending.pop()
        if isinstance(visit, Line):
            yield visit
            continue
        words = _words(visit.condition) if visit.condition else value_text(model.schema.target)
        answer = f" → {value_text(model.label(visit.node))}"
        if not model.nodes.n_children[visit.node]:
            words += answer
        elif visit.depth == max_depth:
            words += f"{answer} …"
        else:
            empty = untaken(model, visit) if empty_branches else []
            pending.extend(Line(visit.depth + 1, _words(c) + answer, rows_text(0)) for c in reversed(empty))
            pending.extend(reversed(branches(model, visit)))
        yield node_line(model, visit.node, visit.depth, words)


def _words(condition: Condition) -> str:
    return condition_text(condition, most=MOST_CATEGORIES)


def _footnotes(model: Model) -> list[str]:
    if len(model.nodes) == 1:
        return [value_text(note) for note in model.notes]
    has_gaps = any(model.schema.features[place].has_missing for place in model.tested)
    return [_BLENDING] if model.blends and has_gaps else []
