"""Cut a grown tree back. Each step returns new nodes."""

from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from gaintree.kernels import budget
from gaintree.kernels.layout import Record, Sapling
from gaintree.kernels.pruning import cut_back, leaf_errors
from gaintree.kernels.raising import DESCEND, prune_with_raising
from gaintree.learning.growth import (
    POLL_SECONDS,
    PYTHON_SECONDS_PER_CELL,
    SMALL_JOB_CELLS,
    Job,
    assign,
    open_root,
)
from gaintree.learning.nursery import Nursery, at_least, copy_records, in_order
from gaintree.learning.workspace import make_worker
from gaintree.model.nodes import Array, Nodes

# C4.5 keeps a subtree only if it saves more training errors than this.
_COLLAPSE_SLACK = 0.001
# What a leaf is charged in a tree that explains nothing.
_CHARGE_ON_NOISE = 4.0
_PYTHON_SECONDS_PER_NODE = 3e-5


def leaf_costs(nodes: Nodes, rules: Record, is_estimated: bool) -> Array:
    """What each node costs as a leaf: its training or estimated errors."""
    errors = np.empty(len(nodes))
    tree = Sapling(nodes.records, nodes.routes, nodes.counts)
    leaf_errors.suited_to(len(nodes) * _PYTHON_SECONDS_PER_NODE)(rules, tree, is_estimated, errors)
    return errors


def collapse(nodes: Nodes, rules: Record) -> Nodes:
    """Remove the subtrees that make no fewer training errors than a leaf would."""
    return _cut_back(nodes, leaf_costs(nodes, rules, False), _COLLAPSE_SLACK, is_top_down=True)


def prune_by_counts(nodes: Nodes, rules: Record) -> Nodes:
    """The subtree with the least estimated errors plus a charge for each leaf."""
    errors = leaf_costs(nodes, rules, True)
    return _cut_back(nodes, errors + leaf_charge(nodes, errors), float(rules.tolerance), is_top_down=False)


def leaf_charge(nodes: Nodes, errors: Array) -> float:
    """In errors. It is high where the tree explains little, since small gains are then mostly luck."""
    least = errors.copy()
    cut_back.suited_to(len(nodes) * _PYTHON_SECONDS_PER_NODE)(_copy_to_cut(nodes).nodes, least, 0.0, False)
    return _CHARGE_ON_NOISE * float(least[0] / errors[0])


def _cut_back(nodes: Nodes, costs: Array, slack: float, is_top_down: bool) -> Nodes:
    tree = _copy_to_cut(nodes)
    cut_back.suited_to(len(nodes) * _PYTHON_SECONDS_PER_NODE)(tree.nodes, costs, slack, is_top_down)
    return in_order(tree)


def _copy_to_cut(nodes: Nodes) -> Sapling:
    records = np.empty_like(nodes.records)
    copy_records(nodes.records, records)
    return Sapling(records, nodes.routes, nodes.counts)


def within_leaves(nodes: Nodes, costs: Array, max_leaves: int) -> tuple[Nodes, float]:
    """The subtree of the least cost that has at most so many leaves, and that cost."""
    tree, plans = _copy_to_cut(nodes), np.zeros(len(nodes), budget.PLAN)
    plans["cost"] = costs
    size_plans = budget.size_plans.suited_to(len(nodes) * _PYTHON_SECONDS_PER_NODE)
    n_best, n_parts = size_plans(tree.nodes, plans, min(max_leaves, len(nodes)))
    knapsack = budget.Knapsack(plans, np.empty(n_best), np.empty(n_parts, np.int32))
    cost = budget.spend_leaves.suited_to((n_best + n_parts) * _PYTHON_SECONDS_PER_NODE)(tree.nodes, knapsack)
    return in_order(tree), cost


def prune_and_raise(nodes: Nodes, job: Job) -> Nodes:
    """C4.5's pruning."""
    n_rows = len(job.entries)
    nursery = Nursery(nodes, n_rows)
    root = open_root(job)
    root["template"] = DESCEND
    worker = assign(make_worker(job.rules, job.table.columns, job.entries, n_rows), root, job.entries)
    errors = np.empty(0)
    kernel = prune_with_raising.suited_to(job.n_cells * PYTHON_SECONDS_PER_CELL / 2)
    while worker.state["n_open"]:
        worker = nursery.make_room(worker)
        errors = at_least(errors, len(nursery.sapling.nodes))
        args = (job.rules, job.table, nursery.sapling, worker, errors)
        if job.n_cells < SMALL_JOB_CELLS:
            kernel(*args)
            continue
        prune_with_raising.prepare(*args)
        # In another thread, so that this one hears Ctrl-C.
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(kernel, *args)
            try:
                while not wait([running], POLL_SECONDS).done:
                    pass
            except BaseException:
                worker.state["pause_at"] = -1
                raise
            running.result()
    return nursery.nodes()
