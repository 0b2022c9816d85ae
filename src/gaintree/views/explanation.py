"""One row's way through the tree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gaintree.learning.prediction import Predictor
from gaintree.learning.tracing import Trace
from gaintree.model.conditions import ROOT, Visit, branches
from gaintree.model.fitted import Model
from gaintree.model.nodes import LEAF
from gaintree.model.schema import Name, Value
from gaintree.model.wording import condition_text, share_text, stop_text, value_text
from gaintree.views.outline import MOST_CATEGORIES, Line, node_line, outline


@dataclass(frozen=True)
class Step:
    """A node that the row, or a share of it, came to."""

    node: int
    depth: int
    # The column that led here, the row's value in it, and the branch taken. None at the root.
    column: Name | None
    value: Value | None
    condition: str | None
    share: float
    # The training rows that came here, by class.
    counts: dict[Value, float]
    # Why the row went no further, if this is not a leaf.
    fallback: str | None


@dataclass(frozen=True)
class Explanation:
    """Why a row got its label. Print it, or read its fields."""

    prediction: Value
    probabilities: dict[Value, float]
    # In reading order. They form one path, unless a missing value was blended.
    steps: tuple[Step, ...]
    _text: str = field(compare=False)

    def __repr__(self) -> str:
        return self._text


def explain(predictor: Predictor, row: Any) -> Explanation:
    """Put into words the path that the predictor itself took."""
    model, trace = predictor.model, predictor.trace(row)
    steps: list[Step] = []
    lines: list[Line] = []
    ends = {stop.node for stop in trace.stops}
    for visit, share in _visits(model, trace):
        steps.append(_step(model, trace, visit, share, is_end=visit.node in ends))
        lines.extend(_lines(model, visit, steps[-1], is_end=visit.node in ends))
    probabilities = dict(zip(model.schema.classes, map(float, trace.probabilities), strict=True))
    return Explanation(
        trace.label, probabilities, tuple(steps), "\n".join(outline(lines) + _verdict(model, trace))
    )


def _visits(model: Model, trace: Trace) -> Iterator[tuple[Visit, float]]:
    """The nodes on the way to any of the stops, each with its share of the row."""
    shares = {stop.node: float(stop.share) for stop in trace.stops}
    for node in list(shares):
        while node and (node := int(model.nodes.parent[node])) not in shares:
            shares[node] = 0.0
    for node in sorted(shares, reverse=True)[:-1]:
        shares[int(model.nodes.parent[node])] += shares[node]
    pending = [ROOT]
    while pending:
        visit = pending.pop()
        # The shares of a whole row may miss 1 by a rounding error.
        yield visit, 1.0 if math.isclose(shares[visit.node], 1, rel_tol=1e-12) else shares[visit.node]
        pending.extend(child for child in reversed(branches(model, visit)) if child.node in shares)


def _step(model: Model, trace: Trace, visit: Visit, share: float, *, is_end: bool) -> Step:
    nodes, condition = model.nodes, visit.condition
    counts = {model.schema.classes[label]: weight for label, weight in nodes.counts_of(visit.node).items()}
    place, fallback = int(nodes.feature[visit.node]), None
    if is_end and place != LEAF:
        fallback = stop_text(model.schema.features[place], trace.values[place])
    if condition is None:
        return Step(visit.node, 0, None, None, None, share, counts, fallback)
    value = trace.values[int(nodes.feature[nodes.parent[visit.node]])]
    words = condition_text(condition)
    return Step(visit.node, visit.depth, condition.feature.name, value, words, share, counts, fallback)


def _lines(model: Model, visit: Visit, step: Step, *, is_end: bool) -> Iterator[Line]:
    words = value_text(model.schema.target)
    if visit.condition:
        words = condition_text(visit.condition, most=MOST_CATEGORIES)
        name = value_text(step.column)
        fact = f"{name} is missing" if step.value is None else f"{name} = {value_text(step.value)}"
        if step.value is None and not visit.condition.missing:
            words = f"{fact}: {share_text(step.share)} of the row follows {words}"
        elif words != fact:
            words = f"{fact}, so it follows {words}" if step.value is None else f"{fact}, so {words}"
    answer = f" → {value_text(model.label(visit.node))}" if is_end else ""
    yield node_line(model, visit.node, visit.depth, words if step.fallback else words + answer)
    if step.fallback:
        yield Line(visit.depth + 1, f"{step.fallback}, so the rows above answer{answer}")
    elif not step.counts:
        yield Line(visit.depth + 1, "no training row took this branch, so the rows above it answer")


def _verdict(model: Model, trace: Trace) -> list[str]:
    probability = trace.probabilities[model.schema.classes.index(trace.label)]
    how = ""
    if len(trace.stops) > 1:
        how = f", blended from {len(trace.stops):,} answers by their shares of the row"
    elif model.smoothing:
        how = ", smoothed toward the nodes above"
    answer = f"{value_text(model.schema.target)} = {value_text(trace.label)}"
    return [f"Prediction: {answer} (probability {share_text(float(probability))}{how})"]
