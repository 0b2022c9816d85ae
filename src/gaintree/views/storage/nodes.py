"""The node arrays of a model file.

The file holds sizes and no offsets. Offsets are running sums of those, so they cannot form a cycle.
"""

from typing import Any

import numpy as np

from gaintree.model import limits
from gaintree.model.nodes import (
    ALL_KNOWN,
    BLEND,
    COUNT,
    LEAF,
    NO_CUT,
    NODE,
    ROUTE,
    STOP,
    Array,
    Nodes,
    starts,
)
from gaintree.model.schema import Kind, Schema
from gaintree.views.storage.checks import Damage, expect, field, items

_OF_EVERY_NODE = ("n_children", "n_counts", "weight")
_OF_INNER_NODES = ("feature", "cut", "missing", "other", "n_routes")
# Sums of weights up to this stay finite.
_MOST_WEIGHT = 1e300
_ROUNDING = 1e-6


def write_nodes(nodes: Nodes) -> dict[str, Any]:
    return {
        "nodes": _lists(nodes.records, _OF_EVERY_NODE),
        "tests": _lists(nodes.records[nodes.feature != LEAF], _OF_INNER_NODES),
        "routes": _lists(nodes.routes, ("code", "branch")),
        "counts": _lists(nodes.counts, ("label", "weight")),
    }


def _lists(records: Array, names: tuple[str, ...]) -> dict[str, list[Any]]:
    lists = {}
    for name in names:
        column = records[name]
        if name == "weight" and ((column < 2**53) & (column == column.round())).all():
            column = column.astype(np.int64)
        lists[name] = column.tolist()
    return lists


def read_nodes(document: dict[str, Any], schema: Schema) -> Nodes:
    n_nodes = len(field(field(document, "nodes", dict), "n_children", list))
    limits.NODES.check(n_nodes, "The model")
    expect(n_nodes, "it has no nodes")
    records = _records(document, "nodes", NODE, _OF_EVERY_NODE, n_nodes)
    is_inner = records["n_children"] != 0
    tests = _records(document, "tests", NODE, _OF_INNER_NODES, int(is_inner.sum()))
    records["feature"], records["missing"], records["other"] = LEAF, STOP, STOP
    for name in _OF_INNER_NODES:
        records[name][is_inner] = tests[name]
    _link(records)
    routes = _records(document, "routes", ROUTE, ("code", "branch"), int(records["n_routes"].sum()))
    counts = _records(document, "counts", COUNT, ("label", "weight"), int(records["n_counts"].sum()))
    nodes = Nodes(records, routes, counts)
    _check_tests(records[is_inner], routes, schema)
    _check_weights(nodes, len(schema.classes))
    return nodes


def _records(document: dict[str, Any], key: str, dtype: Any, names: tuple[str, ...], length: int) -> Array:
    stored = field(document, key, dict)
    lists = {name: items(stored, name, int, float if name == "weight" else int) for name in names}
    for name, values in lists.items():
        expect(len(values) == length, f"'{key}.{name}' has {len(values):,} entries, not {length:,}")
    records = np.zeros(length, dtype)
    for name, values in lists.items():
        try:
            numbers = np.array(values, np.float64)
        except OverflowError:
            raise Damage(f"'{key}.{name}' holds a number out of range") from None
        least = BLEND if name in ("missing", "other") else 0
        most = _MOST_WEIGHT if name == "weight" else ALL_KNOWN
        expect(_within(numbers, least, most), f"'{key}.{name}' holds a number out of range")
        records[name] = numbers
    return records


def _link(records: Array) -> None:
    """Fill in the offsets and depths, if the numbers of children describe one tree."""
    n_children = records["n_children"].astype(np.int64)
    # For each node, where the children of it and of all earlier nodes end.
    ends = 1 + np.cumsum(n_children)
    has_parent = ends[:-1] > np.arange(1, len(records))
    expect(ends[-1] == len(records) and has_parent.all(), "its nodes do not form a tree")
    expect((n_children != 1).all(), "a node has a single branch")
    records["first_child"] = np.where(n_children, ends - n_children, 0)
    records["first_route"], records["first_count"] = starts(records["n_routes"]), starts(records["n_counts"])
    begins_level = np.zeros(len(records), np.int32)
    level = 1
    while level < len(records):
        begins_level[level] = 1
        level = int(ends[level - 1])
    records["depth"] = np.cumsum(begins_level)


def _check_tests(tests: Array, routes: Array, schema: Schema) -> None:
    place, cut, missing, last = tests["feature"], tests["cut"], tests["missing"], tests["n_children"] - 1
    expect(_within(place, 0, len(schema.features) - 1), "a node tests an unknown feature")
    n_values = np.array([len(feature.values) for feature in schema.features], np.int64)[place]
    is_categorical = np.array([feature.kind.is_categorical for feature in schema.features], bool)[place]
    has_order = np.array([feature.kind != Kind.CATEGORY for feature in schema.features], bool)[place]
    is_routed, asks_known = cut == NO_CUT, cut == ALL_KNOWN
    fits = np.where(is_routed, is_categorical, asks_known | (has_order & (cut <= n_values)))
    expect(fits.all(), "a node's cut does not fit its column")
    expect(((tests["n_routes"] > 0) == is_routed).all(), "a node has both a cut and routes, or neither")
    expect(_within(missing, BLEND, last) and _within(tests["other"], STOP, last), "a branch does not exist")
    n_sides = np.where(asks_known, 1, 2)
    adds_up = (last == n_sides - 1) | ((last == n_sides) & (missing == last))
    expect((is_routed | adds_up).all(), "a cut has the wrong number of branches")
    owner = np.repeat(np.arange(len(tests)), tests["n_routes"])
    expect(_within(routes["code"], 1, n_values[owner]), "a route has an unknown category")
    expect(_within(routes["branch"], 0, last[owner]), "a route leads to a branch that does not exist")
    expect(_ascend(routes["code"], owner), "a node's routes are out of order")


def _check_weights(nodes: Nodes, n_classes: int) -> None:
    weight, owner, is_inner = nodes.weight, nodes.count_owner, nodes.n_children > 0
    expect(_within(nodes.counts["label"], 0, n_classes - 1), "a count has an unknown class")
    expect(_ascend(nodes.counts["label"], owner), "a node's counts are out of order")
    expect(weight[0] > 0 and (weight[is_inner] > 0).all(), "the root or an inner node has no rows")
    counted = np.bincount(owner, nodes.counts["weight"], len(nodes))
    expect((abs(counted - weight) <= _ROUNDING * weight).all(), "a node's counts do not add up to its weight")
    below = np.bincount(nodes.parent[1:], weight[1:], len(nodes))
    adds_up = abs(below - weight) <= _ROUNDING * weight
    expect(adds_up[is_inner].all(), "the weights of a node's branches do not add up to its own")


def _within(numbers: Array, least: Any, most: Any) -> bool:
    return bool(((least <= numbers) & (numbers <= most)).all())


def _ascend(numbers: Array, owner: Array) -> bool:
    """Whether the numbers of each owner rise strictly."""
    return bool(((np.diff(numbers) > 0) | (np.diff(owner) > 0)).all())
