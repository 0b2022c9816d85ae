"""Models written out by hand, for shapes that are hard to get from a fit."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from gaintree.model.fitted import Model
from gaintree.model.nodes import ALL_KNOWN, BLEND, COUNT, LEAF, NO_CUT, NODE, ROUTE, STOP, Nodes, starts
from gaintree.model.schema import Feature, Kind, Schema
from gaintree.model.settings import Settings


@dataclass
class Node:
    counts: Counter
    feature: int = LEAF
    children: tuple = ()
    cut: int = NO_CUT
    routes: dict = field(default_factory=dict)
    missing: int = STOP
    other: int = STOP


def leaf(*weights):
    return Node(+Counter(dict(enumerate(weights))))


def inner(feature, *children, **test):
    return Node(sum((child.counts for child in children), Counter()), feature, children, **test)


def model_of(root, features, classes=("no", "yes"), algorithm="id3", **extra):
    queue, depths = [root], [0]
    for place, node in enumerate(queue):
        queue.extend(node.children)
        depths.extend([depths[place] + 1] * len(node.children))
    records = np.zeros(len(queue), NODE)
    for name in ("feature", "cut", "missing", "other"):
        records[name] = [getattr(node, name) for node in queue]
    for name in ("children", "routes", "counts"):
        records[f"n_{name}"] = [len(getattr(node, name)) for node in queue]
    records["weight"], records["depth"] = [node.counts.total() for node in queue], depths
    records["first_child"] = np.where(records["n_children"], 1 + starts(records["n_children"]), 0)
    records["first_route"], records["first_count"] = starts(records["n_routes"]), starts(records["n_counts"])
    routes = np.array([route for node in queue for route in sorted(node.routes.items())], ROUTE)
    counts = np.array([(w, label) for node in queue for label, w in sorted(node.counts.items())], COUNT)
    schema = Schema(tuple(features), "label", tuple(classes), tuple(feature.name for feature in features))
    return Model(schema, Settings.of(algorithm), Nodes(records, routes, counts), **extra)


def chain(depth, missing=STOP, n_columns=1):
    """Each node cuts one leaf off, on the columns x0, x1, … in turn."""
    node = leaf(1, 0, 2)
    for level in reversed(range(depth)):
        weights = [1, 1, 1]
        weights[level % 3] = 2 + level % 5
        node = inner(level % n_columns, leaf(*weights), node, cut=level + 1, missing=missing)
    thresholds = tuple(level + 0.5 for level in range(depth))
    features = [Feature(f"x{place}", Kind.NUMBER, thresholds, True) for place in range(n_columns)]
    return model_of(node, features, ("a", "b", "c"), "c45" if missing == BLEND else "id3")


def balanced(depth, missing=STOP):
    """A full binary tree whose level i cuts column xi at 0.5."""
    random = np.random.default_rng(depth)
    level = [leaf(*weights) for weights in random.integers(1, 9, (2**depth, 3)).tolist()]
    for place in reversed(range(depth)):
        level = [inner(place, *level[at : at + 2], cut=1, missing=missing) for at in range(0, len(level), 2)]
    features = [Feature(f"x{place}", Kind.NUMBER, (0.5,), True) for place in range(depth)]
    return model_of(level[0], features, ("a", "b", "c"), "c45" if missing == BLEND else "id3")


def of_every_kind():
    """Every kind of node and every type of value. tests/views/version-1.json was saved from it."""
    shanghai = ZoneInfo("Asia/Shanghai")
    moments = (
        dt.datetime(2024, 1, 1, 8, tzinfo=shanghai),
        pd.Timestamp("2024-06-01 00:00:00.000000001", tz=shanghai),
    )
    features = [
        Feature("色泽", Kind.CATEGORY, ("O'Brien", "a\nb", "乌黑", "青绿"), True),
        Feature("size", Kind.ORDERED, ("S", "M", "L"), False),
        Feature("x", Kind.NUMBER, (-np.inf, 1e-6, 2.0, 2**63 + 1), True),
        Feature("day", Kind.DATE, (dt.date(2024, 2, 29), dt.datetime(2024, 3, 1, 12, 0, 0, 5)), False),
        Feature("seen", Kind.DATE, moments, False, "Asia/Shanghai"),
        Feature("wait", Kind.DURATION, (dt.timedelta(hours=-1), pd.Timedelta(1501, "ns")), True),
        Feature(0, Kind.CATEGORY, (False, True), False),
        Feature("at", Kind.CATEGORY, (dt.time(9), dt.time(17, 30)), False),
    ]
    numbers = inner(2, inner(2, leaf(1), leaf(0, 2), cut=1), leaf(0, 0, 3), leaf(4), cut=2, missing=2)
    days = inner(3, leaf(2), inner(4, leaf(0, 1.5), leaf(0.25), cut=2), cut=1, missing=1)
    waits = inner(5, inner(5, leaf(0, 3), leaf(0, 0, 1), cut=1), leaf(2), cut=ALL_KNOWN, missing=1)
    flags = inner(6, waits, leaf(0, 0, 5), routes={1: 0, 2: 1})
    sizes = inner(1, days, flags, cut=2)
    root = inner(0, numbers, sizes, routes={1: 0, 2: 1, 3: 0}, missing=0, other=1)
    return model_of(root, features, (-1, 0, 7), "compact", smoothing=3.0, binned=(2,), notes=("A note.",))
