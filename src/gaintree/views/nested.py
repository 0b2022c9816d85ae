"""The tree as the textbook's nested dict."""

from typing import Any

import numpy as np

from gaintree.model.conditions import Condition, Visit, branches, visit_of
from gaintree.model.fitted import Model
from gaintree.model.nodes import LEAF, NO_CUT, STOP, starts
from gaintree.model.schema import Value
from gaintree.model.wording import branch_text
from gaintree.tables.sources import objects


def to_dict(model: Model) -> Any:
    """`{feature: {value: subtree or label}}`, or the label alone for a single leaf.

    The key of a branch for missing values is None. A threshold or a group of values is keyed by its wording.
    """
    nodes, keys = model.nodes, _keys(model)
    names = [feature.name for feature in model.schema.features]
    subtrees = objects(model.schema.classes)[model.labels].tolist()
    inner = np.flatnonzero(nodes.feature != LEAF)[::-1]
    fields = (
        inner,
        nodes.feature[inner],
        nodes.first_child[inner],
        (nodes.first_child + nodes.n_children)[inner],
    )
    for node, place, first, end in zip(*(field.tolist() for field in fields), strict=True):
        subtrees[node] = {names[place]: dict(zip(keys[first:end], subtrees[first:end], strict=True))}
    return subtrees[0]


def _keys(model: Model) -> list[Any]:
    """The key of the branch into each node."""
    nodes, records, features = model.nodes, model.nodes.records, model.schema.features
    # Where each category has a branch to itself, as all over a textbook tree, no wording is needed.
    is_plain = (records["cut"] == NO_CUT) & (records["other"] == STOP)
    is_plain &= records["n_routes"] + (records["missing"] >= 0) == nodes.n_children
    owners = np.repeat(np.arange(len(nodes)), records["n_routes"])
    values = objects([value for feature in features for value in feature.values])
    first_values = starts(np.array([len(feature.values) for feature in features], np.intp))
    keys = np.full(len(nodes), None, object)
    keys[nodes.first_child[owners] + nodes.routes["branch"]] = values[
        first_values[nodes.feature[owners]] + nodes.routes["code"] - 1
    ]
    known: dict[int, Visit] = {}
    for node in np.flatnonzero(~is_plain).tolist():
        taken = set()
        for visit in branches(model, visit_of(model, node, known)):
            assert visit.condition is not None
            key = _key(visit.condition)
            # A category may be spelt like a sibling group's wording, and must not replace it.
            while key in taken:
                key = f"{key} "
            taken.add(key)
            known[visit.node], keys[visit.node] = visit, key
    return list(keys.tolist())


def _key(condition: Condition) -> Value | None:
    if not condition.passes_known:
        return None
    if not condition.is_range and not condition.missing:
        n_left = len(condition.feature.values) - len(condition.but)
        if (condition.only is not None or n_left == 1) and len(categories := condition.categories) == 1:
            return categories[0]
    return branch_text(condition)
