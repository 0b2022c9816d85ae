"""Fit a tree, then go back over how it was grown and pruned."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gaintree.kernels.layout import Record
from gaintree.learning.learner import Stage, finish, learn, pose, weight_scale
from gaintree.learning.retracing.growing import SMALL_TABLE, Retracer
from gaintree.learning.retracing.pruning import review
from gaintree.learning.retracing.records import Shown, Working
from gaintree.learning.task import Task
from gaintree.model.nodes import LEAF, Nodes
from gaintree.tables.threads import thread_count

# Unless told a depth, work a tree of up to so many splits whole, and only the top of a larger one.
_SPLITS_OF_A_WHOLE_TREE = 20
_SPLITS_OF_A_TOP = 8


class _Snapshot(NamedTuple):
    stage: Stage
    nodes: Nodes
    rules: Record


def retrace(task: Task, depth: int | None, n_candidates: int, n_branches: int) -> Working:
    training, settings = task.training.with_class_weight(task.class_weight), task.settings
    snapshots: list[_Snapshot] = []

    def watch(stage: Stage, nodes: Nodes, rules: Record) -> None:
        snapshots.append(_Snapshot(stage, _copy(nodes), rules))

    final = learn(training, settings, task.n_jobs, task.progress, watch)
    models = [finish(_copy(snapshot.nodes), training, settings, ()) for snapshot in snapshots]
    _, grown, rules = snapshots[0]
    if depth is None:
        depth = int(grown.depth[-1]) + 1 if training.n_rows <= SMALL_TABLE else _readable_depth(grown)
    shown = Shown(depth, n_candidates, n_branches)

    job = pose(training, settings, thread_count(task.n_jobs, training.n_rows * len(training.features))).job
    numbers = _row_numbers(task) if training.n_rows == task.training.n_rows <= SMALL_TABLE else None
    steps = Retracer(job, training, grown, models[0], shown, numbers).steps()
    reviews = [
        review(snapshot.stage, before, after, rules, depth)
        for snapshot, before, after in zip(snapshots[1:], models, models[1:], strict=False)
    ]
    if settings.max_leaves is not None:
        reviews.append(review("max_leaves", models[-1], final, rules, depth))
    weights = training.weights
    scale = 1.0 if weights is None else weight_scale(settings, float(weights.sum()), training.n_rows)
    return Working(final, training.n_rows, weights is not None, scale, shown, steps, reviews)


def _copy(nodes: Nodes) -> Nodes:
    return replace(nodes, records=nodes.records.copy())


def _readable_depth(nodes: Nodes) -> int:
    splits_above = np.cumsum(np.bincount(nodes.depth, nodes.feature != LEAF))
    is_whole = splits_above[-1] <= _SPLITS_OF_A_WHOLE_TREE
    return len(splits_above) if is_whole else int(np.count_nonzero(splits_above <= _SPLITS_OF_A_TOP))


def _row_numbers(task: Task) -> list[int]:
    """Rows that were left out keep their numbers."""
    usable = task.training.usable
    return list(
        range(1, task.training.n_rows + 1) if usable is None else (np.flatnonzero(usable) + 1).tolist()
    )
