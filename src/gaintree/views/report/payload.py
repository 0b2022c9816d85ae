"""The tree and its rules as plain data, for the page's scripts."""

from typing import Any

import numpy as np

from gaintree.model.conditions import walk
from gaintree.model.fitted import CLASS_TIE, Model
from gaintree.model.nodes import ALL_KNOWN, BLEND, LEAF, NO_CUT, STOP, Array
from gaintree.model.schema import Feature
from gaintree.model.wording import condition_text, value_text
from gaintree.views.picture.colours import FAINT, class_colours
from gaintree.views.picture.folding import leaves_below
from gaintree.views.rules import rules

MOST_RULES = 5_000
_MOST_CATEGORIES = 12
_NODE_FIELDS = ("weight", "feature", "n_children", "cut", "missing", "other", "n_routes", "n_counts")


def payload(model: Model) -> dict[str, Any]:
    nodes, colours = model.nodes, class_colours(model)
    texts, text_of_node = _conditions(model)
    return {
        "constants": {"LEAF": LEAF, "NO_CUT": NO_CUT, "ALL_KNOWN": ALL_KNOWN, "STOP": STOP, "BLEND": BLEND}
        | {"CLASS_TIE": CLASS_TIE},
        "smoothing": model.smoothing,
        "classes": [
            {"name": value_text(value), "colour": colours.get(label, FAINT)}
            for label, value in enumerate(model.schema.classes)
        ],
        "features": {place: _feature(model.schema.features[place]) for place in model.tested},
        "nodes": _columns(nodes.records, _NODE_FIELDS)
        | {"label": model.labels.tolist(), "leaves": leaves_below(nodes).tolist(), "text": text_of_node},
        "routes": _columns(nodes.routes, ("code", "branch")),
        "counts": _columns(nodes.counts, ("label", "weight")),
        "texts": texts,
        "rules": _rules(model),
    }


def _columns(records: Array, names: tuple[str, ...]) -> dict[str, list[float]]:
    return {name: _numbers(records[name]) for name in names}


def _numbers(column: Array) -> list[float]:
    """Whole weights are written without their `.0`, which would be a fifth of a large page."""
    is_whole = bool(np.all((column % 1 == 0) & (column < 2**53)))
    return list((column.astype(np.int64) if is_whole else column).tolist())


def _feature(feature: Feature) -> dict[str, Any]:
    kind = "category" if feature.kind.is_categorical else feature.kind.value
    if kind == "number" and all(isinstance(value, float) for value in feature.values):
        kind = "float"
    return {
        "name": value_text(feature.name),
        "kind": kind,
        # Thresholds go as text, which the page reads as it reads the form: JSON loses large integers.
        "values": [value_text(value) for value in feature.values],
        "timezone": feature.timezone,
    }


def _conditions(model: Model) -> tuple[list[str], list[int]]:
    """The distinct wordings of the branches, and the one that leads into each node."""
    places: dict[str, int] = {}
    text_of_node = [0] * len(model.nodes)
    for visit in walk(model):
        text = (
            "All rows" if visit.condition is None else condition_text(visit.condition, most=_MOST_CATEGORIES)
        )
        text_of_node[visit.node] = places.setdefault(text, len(places))
    return list(places), text_of_node


def _rules(model: Model) -> list[dict[str, Any]]:
    """The rules that cover the most rows."""
    table = rules(model).nlargest(MOST_RULES, "rows")
    columns = (table[name].tolist() for name in ("node", "rule", "rows", "confidence"))
    return [
        {"rule": rule, "label": int(model.labels[node]), "rows": rows, "confidence": confidence}
        for node, rule, rows, confidence in zip(*columns, strict=True)
    ]
