"""From nodes that speak in codes to a model that stands without its table."""

from collections.abc import Iterator, Sequence

import numpy as np

from gaintree.kernels.branching import make_leaf
from gaintree.kernels.layout import Sapling
from gaintree.learning.nursery import in_order
from gaintree.learning.thresholds import Cuts, lowered_cuts, thresholds
from gaintree.model import limits
from gaintree.model.nodes import ALL_KNOWN, NO_CUT, NODE, ROUTE, Array, Nodes, spans, starts
from gaintree.model.schema import Feature, Kind, Value
from gaintree.model.settings import Algorithm
from gaintree.tables.encoding import Column


def _cuts_by_column(nodes: Nodes, columns: Sequence[Column]) -> Iterator[tuple[int, Array]]:
    """Each column that is cut, with the nodes that cut it."""
    if all(column.kind == Kind.CATEGORY for column in columns):
        return
    cut = nodes.records["cut"]
    cutting = np.flatnonzero((cut != NO_CUT) & (cut != ALL_KNOWN))
    cutting = cutting[np.argsort(nodes.feature[cutting], kind="stable")]
    ends = np.cumsum(np.bincount(nodes.feature[cutting])).tolist()
    for place, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
        if start < end:
            yield place, cutting[start:end]


def lower_cuts(nodes: Nodes, columns: Sequence[Column]) -> None:
    """Move each cut to C4.5's threshold, which decides where the rows go when a subtree is raised."""
    cut, above = nodes.records["cut"], nodes.records["above"]
    for place, cutting in _cuts_by_column(nodes, columns):
        cut[cutting] = lowered_cuts(columns[place], cut[cutting], above[cutting])


def settle_features(nodes: Nodes, columns: Sequence[Column], algorithm: Algorithm) -> tuple[Feature, ...]:
    """Choose the thresholds, and make each node's `cut` the number of its own."""
    cut, above = nodes.records["cut"], nodes.records["above"]
    measured: dict[int, Array] = {}
    for place, cutting in _cuts_by_column(nodes, columns):
        if columns[place].kind != Kind.ORDERED:
            measured[place] = cutting
        elif algorithm != "c45":
            cut[cutting] = lowered_cuts(columns[place], cut[cutting], above[cutting])
    chosen = thresholds([Cuts(columns[p], cut[own], above[own]) for p, own in measured.items()], algorithm)
    used: dict[int, tuple[Value, ...]] = {}
    for (place, cutting), (values, numbers) in zip(measured.items(), chosen, strict=True):
        used[place], cut[cutting] = values, numbers
    above[:], nodes.records["weak_run"] = NO_CUT, 0
    return tuple(
        Feature(
            column.name,
            column.kind,
            tuple(column.plain_values()) if column.kind.is_categorical else used.get(place, ()),
            column.has_missing,
            column.scale.timezone if column.scale else None,
        )
        for place, column in enumerate(columns)
    )


def add_empty_branches(nodes: Nodes, columns: Sequence[Column]) -> Nodes:
    """C4.5 has a branch for every category in the table, whether or not a row took it."""
    records = nodes.records
    multiway = np.flatnonzero(records["n_routes"])
    sizes = np.array([len(column.values) for column in columns], np.int64)[nodes.feature[multiway]]
    n_taken = records["n_routes"][multiway]
    if (sizes == n_taken).all():
        return nodes
    limits.NODES.check(len(nodes) + int((sizes - n_taken).sum()), "The tree, with its empty branches,")
    empty = np.zeros(1, NODE)
    make_leaf(empty[0])
    grown = np.concatenate([records, np.repeat(empty, sizes.sum())], dtype=NODE)
    routes = np.empty(sizes.sum(), ROUTE)
    routes["branch"] = spans(np.zeros_like(sizes), sizes)
    routes["code"] = routes["branch"] + 1
    firsts = starts(sizes)
    for field, values in (
        ("first_child", len(nodes) + firsts),
        ("n_children", sizes),
        ("first_route", firsts),
        ("n_routes", sizes),
    ):
        grown[field][multiway] = values
    places = len(nodes) + np.repeat(firsts, n_taken) + nodes.routes["code"] - 1
    grown[places] = grown[spans(records["first_child"][multiway], n_taken)]
    return in_order(Sapling(grown, routes, nodes.counts))
