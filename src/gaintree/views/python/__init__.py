"""The tree as the source of a Python function that needs only the standard library."""

import inspect
from collections.abc import Iterator

from gaintree.model.conditions import branches, walk
from gaintree.model.fitted import CLASS_TIE, Model
from gaintree.model.nodes import BLEND
from gaintree.views.decisions import Action, Test, branch_test, clauses
from gaintree.views.python import runtime
from gaintree.views.python.columns import Column, column_of, literal

_HEADER = '''"""A decision tree exported by gaintree. It needs only the standard library."""

import datetime
import math
import zoneinfo
from typing import Any


def predict(row):
    """The label of one row: a dict, or anything else that gives a value for a column's name."""'''


def to_python(model: Model) -> str:
    """A module whose `predict(row)` answers as the tree does."""
    columns = {place: column_of(model.schema.features[place], place) for place in model.tested}
    labels = [literal(label) for label in model.schema.classes]
    body = [f"    {column.variable} = {column.reading}" for column in columns.values()]
    sections = ["\n".join([_HEADER, *body, *_decisions(model, columns, labels)])]
    functions = {function for column in columns.values() for function in column.functions}
    constants = [column.constant for column in columns.values() if column.constant]
    if model.blends:
        functions |= {runtime.blend_branches, runtime.value_passes}
        constants += _blending(model, columns, labels)
    sections += sorted(inspect.getsource(function).rstrip() for function in functions)
    return "\n\n\n".join(sections + ["\n".join(constants)] * bool(constants)) + "\n"


def _decisions(model: Model, columns: dict[int, Column], labels: list[str]) -> Iterator[str]:
    if model.blends:
        yield f"    _values = [{', '.join(column.variable for column in columns.values())}]"
    for level, tests, outcome in clauses(model):
        indent = "    " * (level + 1)
        if tests:
            asked = [_condition(test, columns[test.place]) for test in tests]
            yield f"{indent}if {' and '.join(f'({one})' for one in asked) if len(asked) > 1 else asked[0]}:"
            indent += "    "
        if outcome == Action.BLEND:
            yield f"{indent}return blend_branches(_values, _NODES, _CLASSES, _TIE)"
        elif not isinstance(outcome, Action):
            yield f"{indent}return {labels[model.labels[outcome]]}"


def _condition(test: Test, column: Column) -> str:
    name, relation, operand = column.variable, test.relation, _operand(test, column)
    if relation in ("in", "not in") and len(test.values) == 1:
        comparison = f"{name} {'==' if relation == 'in' else '!='} {column.literal(test.values[0])}"
    else:
        comparison = f"{name} {relation} {operand}"
    if relation in ("missing", "known"):
        comparison = f"{name} is {'None' if relation == 'missing' else 'not None'}"
    if test.or_missing:
        comparison = f"{name} is None or {comparison}"
    elif relation in ("<=", ">", "not in"):
        comparison = f"{name} is not None and {comparison}"
    return f"not ({comparison})" if test.is_negated else comparison


def _operand(test: Test, column: Column) -> str:
    values = ", ".join(map(column.literal, test.values))
    return "()" if not values else values if test.relation in ("<=", ">") else f"{{{values}}}"


def _blending(model: Model, columns: dict[int, Column], labels: list[str]) -> list[str]:
    """The tree once more as a table, for the rows that follow several branches."""
    nodes, slots = model.nodes, {place: slot for slot, place in enumerate(columns)}
    entries = [""] * len(nodes)
    for parent in walk(model):
        weight, place, first, _, _, _, missing, *_ = nodes.records[parent.node].item()
        probabilities = {label: n / weight for label, n in nodes.counts_of(parent.node).items() if n}
        arms = []
        for child in branches(model, parent):
            if rows := float(nodes.weight[child.node]):
                share = rows / weight if missing == BLEND else int(child.node == first + missing)
                test = branch_test(model, parent, child)
                arms.append(f"({child.node}, {share}, {test.relation!r}, {_operand(test, columns[place])})")
        entries[parent.node] = f"    ({probabilities}, {slots.get(place)}, [{', '.join(arms)}]),"
    return [
        f"_CLASSES = [{', '.join(labels)}]",
        f"_TIE = {CLASS_TIE}",
        "# Each node: class probabilities, column, and (child, share of a missing value, test) by branch.",
        "_NODES = [",
        *entries,
        "]",
    ]
