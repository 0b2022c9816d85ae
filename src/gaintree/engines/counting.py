"""One scan: the class weights at each value of each column, in many nodes at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gaintree.engines.coding import Block
from gaintree.engines.dealing import Dealer, Dealt
from gaintree.kernels.batches import Counted, Histograms, count_spans
from gaintree.kernels.layout import CELL
from gaintree.model.nodes import Array, spans, starts

_PYTHON_SECONDS_PER_CELL = 1e-5
_FEWEST_TO_MERGE = 1 << 20


class Counts(NamedTuple):
    """The keys that have weight, ascending. Each node has a run of keys for each column in turn."""

    keys: Array
    weights: Array


def merge_counts(*parts: Counts) -> Counts:
    """The parts' keys may come in any order. Weights are on a grid, so their sums are exact."""
    keys = np.concatenate([part.keys for part in parts])
    order = keys.argsort(kind="stable")
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    weights = np.concatenate([part.weights for part in parts])[order]
    return Counts(keys[firsts], np.add.reduceat(weights, firsts))


def room_to_count(columns: Array, n_rows: Array) -> Array:
    """The most keys that counting keeps for nodes of so many rows."""
    is_dense = columns["offset"] >= 0
    room = np.full(len(n_rows), columns["n_keys"][is_dense].sum())
    for n_keys in columns["n_keys"][~is_dense]:
        room += np.minimum(n_rows, n_keys)
    return room


def count(dealer: Dealer, blocks: Iterator[Block]) -> Counts:
    """A column with too many keys for a histogram is counted by sorting."""
    columns = dealer.columns
    dense = columns[columns["offset"] >= 0]
    narrow = dense[~dense["is_wide"]]
    histograms = Histograms(
        np.zeros((len(dealer.wanted), dense["n_keys"].sum())),
        np.column_stack([narrow["slot"], narrow["offset"]]),
        int(dealer.rules["label_bits"]),
    )
    sparse = [Counts(np.empty(0, np.int64), np.empty(0))]
    for dealt in map(dealer, blocks):
        seconds = int(dealt.sizes.sum()) * len(columns) * _PYTHON_SECONDS_PER_CELL
        count_spans.suited_to(seconds)(dealt.table, dealt.entries, dealt.spans, histograms)
        if len(dense) < len(columns):
            sparse += _sparse_keys(dealt, histograms.label_bits)
            if sum(len(part.keys) for part in sparse[1:]) > max(len(sparse[0].keys), _FEWEST_TO_MERGE):
                sparse = [merge_counts(*sparse)]
    counts = _dense_keys(columns, histograms.weights)
    return counts if len(dense) == len(columns) else merge_counts(counts, *sparse)


def _dense_keys(columns: Array, weights: Array) -> Counts:
    is_dense, n_keys = columns["offset"] >= 0, columns["n_keys"]
    nodes, places = np.nonzero(weights)
    keys = spans(starts(n_keys)[is_dense], n_keys[is_dense])
    return Counts(nodes * n_keys.sum() + keys[places], weights[nodes, places])


def _sparse_keys(dealt: Dealt, label_bits: int) -> Iterator[Counts]:
    table, sizes = dealt.table, dealt.sizes
    places, n_keys = spans(dealt.spans["start"], sizes), table.columns["n_keys"]
    rows, weights = dealt.entries["row"][places], dealt.entries["weight"][places]
    bases = np.repeat(np.arange(len(sizes)) * n_keys.sum(), sizes) + dealt.entries["label"][places]
    for column, first in zip(table.columns, starts(n_keys), strict=True):
        if column["offset"] < 0:
            codes = table.wide[column["slot"]] if column["is_wide"] else table.narrow[:, column["slot"]]
            yield Counts(bases + first + (codes[rows].astype(np.int64) << label_bits), weights)


def count_rows(dealer: Dealer, blocks: Iterator[Block]) -> Array:
    return np.asarray(sum(dealer(block).sizes for block in blocks))


def as_cells(dealer: Dealer, counts: Counts) -> Counted:
    n_keys, bits = dealer.columns["n_keys"], int(dealer.rules["label_bits"])
    firsts = np.arange(len(dealer.wanted))[:, None] * n_keys.sum() + np.append(0, np.cumsum(n_keys))
    bounds = counts.keys.searchsorted(firsts)
    keys = counts.keys - np.repeat(firsts[:, :-1], np.diff(bounds).ravel())
    cells = np.empty(len(keys), CELL)
    cells["weight"], cells["code"], cells["label"] = counts.weights, keys >> bits, keys & ((1 << bits) - 1)
    return Counted(dealer.wanted, bounds, cells)
