"""Which nodes a picture shows: those that the most rows reach, within a number of leaves."""

import heapq
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gaintree.model.conditions import ROOT, Condition, Visit, branches, untaken
from gaintree.model.fitted import Model
from gaintree.model.nodes import LEAF, Array, Nodes
from gaintree.views.picture.options import Options

# A test with more branches than this may show only its heaviest; a narrower one opens whole or not at all.
_WIDE = 8
_FEWEST_OF_WIDE = 3


class Branch(NamedTuple):
    condition: Condition
    # None for a category that no training row brought here, and that therefore has no node.
    child: Visit | None


class Opened(NamedTuple):
    shown: list[Branch]
    left_out: list[Branch]


def opened_nodes(model: Model, options: Options, shares: Mapping[int, float]) -> dict[int, Opened]:
    """The nodes whose branches are drawn. `shares` says how much of the highlighted row reaches each node."""
    nodes = model.nodes
    main_path = _main_path(nodes, shares)
    room = math.inf if options.max_leaves is None else options.max_leaves - 1

    def rank(visit: Visit | None) -> tuple[bool, float, float]:
        if visit is None:
            return True, 0.0, 0.0
        return visit.node not in main_path, -shares.get(visit.node, 0.0), -float(nodes.weight[visit.node])

    opened = {}
    waiting = [(rank(ROOT), 0, ROOT)]
    while waiting:
        _, node, visit = heapq.heappop(waiting)
        must_open = node in main_path
        if nodes.feature[node] == LEAF or visit.depth == options.max_depth or (room <= 0 and not must_open):
            continue
        every = _branches(model, visit, options.empty_branches)
        n_shown = len(every) if len(every) - 1 <= room else _part(nodes, every, int(room), must_open)
        if not n_shown:
            continue
        best = set(sorted(range(len(every)), key=lambda at: rank(every[at].child))[:n_shown])
        shown = [branch for at, branch in enumerate(every) if at in best]
        opened[node] = Opened(shown, [branch for at, branch in enumerate(every) if at not in best])
        room -= min(n_shown, len(every) - 1)
        for _, child in shown:
            if child is not None:
                heapq.heappush(waiting, (rank(child), child.node, child))
    return opened


def leaves_below(nodes: Nodes) -> Array:
    """How many leaves each node's subtree has."""
    leaves = (nodes.feature == LEAF).astype(np.int64)
    for level in reversed(list(nodes.levels())[1:]):
        np.add.at(leaves, nodes.parent[level], leaves[level])
    return np.asarray(leaves)


def _part(nodes: Nodes, every: list[Branch], room: int, must_open: bool) -> int:
    """How many branches to show of a node that does not fit whole."""
    goes_deeper = any(child is not None and nodes.feature[child.node] != LEAF for _, child in every)
    n_shown = room // 2 if goes_deeper else room
    if must_open:
        return len(every) if len(every) == 2 else max(n_shown, 1)
    return n_shown if len(every) > _WIDE and n_shown >= _FEWEST_OF_WIDE else 0


def _main_path(nodes: Nodes, shares: Mapping[int, float]) -> set[int]:
    """The path of the largest share of the highlighted row, which is drawn however long it is."""
    ends = shares.keys() - {int(nodes.parent[node]) for node in shares}
    return set(nodes.path(max(sorted(ends), key=shares.__getitem__))) if ends else set()


def _branches(model: Model, visit: Visit, with_empty: bool) -> list[Branch]:
    every = [
        Branch(child.condition, child)
        for child in branches(model, visit)
        if child.condition is not None and (with_empty or model.nodes.weight[child.node] > 0)
    ]
    return every + [Branch(condition, None) for condition in (untaken(model, visit) if with_empty else [])]
