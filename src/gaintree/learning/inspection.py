"""Examine one node's rows with the learner's own kernels."""

import math
from collections.abc import Callable

import numpy as np

from gaintree.kernels.growing import SCORE_ONE, SPLIT_ONE, UNSPENT, grow
from gaintree.kernels.layout import NO_SPLIT, Record
from gaintree.kernels.scoring import choose
from gaintree.learning.growth import PYTHON_SECONDS_PER_CELL, Job, assign, open_root
from gaintree.learning.importance import weighted_impurities
from gaintree.learning.nursery import Nursery, seed
from gaintree.learning.workspace import make_worker
from gaintree.model.nodes import BLEND, NO_CUT, Array, Nodes
from gaintree.model.schema import MISSING

# `spent_at` of a column that is not to be scored.
_SKIPPED = -1


def impurity(class_weights: Array, rules: Record) -> float:
    """The entropy or Gini impurity of a group with these class weights."""
    if np.count_nonzero(class_weights) < 2:
        return 0.0
    return float(weighted_impurities(seed(class_weights), rules)[0] / class_weights.sum())


class Examiner:
    """The job's entries as one node, at this depth."""

    def __init__(self, job: Job, depth: int = 0) -> None:
        self._job, self._depth = job, depth
        self.class_weights = np.bincount(job.entries["label"], job.entries["weight"], job.rules.n_classes)
        self._worker = make_worker(job.rules, job.table.columns, job.entries, len(job.entries))
        self._fresh_state = self._worker.state.copy()

    def candidates(self) -> Array:
        """Each column's best split."""
        found, first = self._worker.candidates.copy(), 0
        # The grower skips the columns after one that cannot be beaten, so it is asked again about those.
        while first < len(found):
            self._score(slice(first, None))
            found[first:] = self._worker.candidates[first:]
            scored = np.flatnonzero(found["form"][first:] != NO_SPLIT)
            first = first + int(scored[-1]) + 1 if len(scored) else len(found)
        return found

    def best(self, candidates: Array, heeds_min_gain: bool = True) -> int:
        """The column that the learner would choose among these, or LEAF."""
        rules = self._job.rules if heeds_min_gain else self._without_min_gain()
        return choose(rules, self._job.table.columns, candidates, self._root().records[0])

    def split(self, feature: int) -> Nodes:
        """The node with the children that a candidate column would give it, whether or not it is the best."""
        only = slice(feature, feature + 1)
        nursery = self._score(only)
        # The candidate is made certain to win, and its children are kept from being opened.
        self._worker.candidates["gain"][only] = self._worker.candidates["split_info"][only] = 1.0
        rules, columns = self._without_min_gain(), self._job.table.columns.copy()
        rules["max_depth"], columns["is_averaged"] = 0, True
        table = self._job.table._replace(columns=columns)
        while self._worker.state["n_open"]:
            self._worker = nursery.make_room(self._worker)
            self._kernel(1)(rules, table, nursery.sapling, self._worker, SPLIT_ONE)
        return nursery.nodes()

    def _without_min_gain(self) -> Record:
        rules = self._job.rules.copy()
        rules["min_gain"] = -math.inf
        return rules

    def _root(self) -> Nodes:
        root = seed(self.class_weights)
        root.records["depth"] = self._depth
        return root

    def _score(self, features: slice) -> Nursery:
        job, nursery = self._job, Nursery(self._root(), 0)
        # The room that it was given in an earlier nursery is gone.
        self._worker = self._worker._replace(state=self._fresh_state.copy())
        worker = self._worker = assign(self._worker, open_root(job), job.entries)
        worker.spent_at[:] = _SKIPPED
        worker.spent_at[features] = UNSPENT
        self._kernel(len(worker.spent_at[features]))(job.rules, job.table, nursery.sapling, worker, SCORE_ONE)
        return nursery

    def _kernel(self, n_columns: int) -> Callable[..., None]:
        # One node is a small part of the whole tree that the usual estimate is for.
        return grow.suited_to(len(self._job.entries) * n_columns * PYTHON_SECONDS_PER_CELL / 10)


class Dealer:
    """Deals a node's entries out to its branches."""

    def __init__(self, nodes: Nodes, node: int, codes: Array, entries: Array) -> None:
        """`codes` are those of the column that the node tests, for the whole table."""
        record, own = nodes.records[node], codes[entries["row"]]
        if record["cut"] == NO_CUT:
            routes = np.array([(MISSING, 0), *nodes.routes_of(node)])
            branches = routes[np.searchsorted(routes[:, 0], own), 1]
        else:
            branches = (own.astype(np.int64) > record["cut"]).astype(np.intp)
        branches[own == MISSING] = record["missing"]
        self._branches, self._entries = branches, entries
        self._shares = nodes.weight[nodes.children(node)] / record["weight"]
        self.shared = entries[branches == BLEND]
        """The entries that C4.5 gives every branch a part of."""

    def own(self, branch: int) -> Array:
        return self._entries.compress(self._branches == branch)

    def entries(self, branch: int, weight_unit: float) -> Array:
        """Its own and its part of the shared ones, rounded up as the grower rounds them."""
        parts = self.shared.copy()
        parts["weight"] = np.ceil(parts["weight"] * self._shares[branch] / weight_unit) * weight_unit
        return np.concatenate([self.own(branch), parts], dtype=parts.dtype)
