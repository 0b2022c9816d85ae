"""Each algorithm's way from a grown tree to a model, whoever does the growing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from gaintree.kernels.layout import Record
from gaintree.learning import finishing, pruning
from gaintree.learning.growth import Job, grow_tree
from gaintree.learning.notes import rescaling_note, stump_note
from gaintree.learning.nursery import Nursery, seed
from gaintree.learning.progress import Progress
from gaintree.learning.workspace import Extent, describe_columns, make_entries, make_rules, pack
from gaintree.model.fitted import Model
from gaintree.model.nodes import Array, Nodes
from gaintree.model.schema import Schema
from gaintree.model.settings import Settings
from gaintree.tables.encoding import Column
from gaintree.tables.threads import thread_count
from gaintree.tables.training import TrainingSet
from gaintree.tables.weights import on_grid, weight_unit

_COMPACT_SMOOTHING = 1.0
# Weights whose mean is below this are taken to be shares, not counts of rows.
_LEAST_MEAN_WEIGHT = 1 - 1e-9

# Grows the whole tree under the given rules.
Grower = Callable[[Record], Nodes]
Stage = Literal["grown", "collapsed", "pruned"]
# Is shown the tree at each stage before `max_leaves`. The nodes may be changed in place afterwards.
Watcher = Callable[[Stage, Nodes, Record], None]


def _unwatched(stage: Stage, nodes: Nodes, rules: Record) -> None:
    pass


class Problem(NamedTuple):
    """A training set as the kernels take it."""

    job: Job
    class_totals: Array
    notes: tuple[str, ...]


def learn(
    training: TrainingSet,
    settings: Settings,
    n_jobs: int | None = None,
    progress: bool = False,
    watch: Watcher = _unwatched,
) -> Model:
    n_threads = thread_count(n_jobs, training.n_rows * len(training.features))
    job, totals, notes = pose(training, settings, n_threads)
    # The codes have been packed; letting go of them halves the memory that they take.
    training = replace(
        training, features=tuple(replace(c, codes=c.codes[:0].copy()) for c in training.features)
    )

    def grow(rules: Record) -> Nodes:
        nursery = Nursery(seed(totals), len(job.entries))
        with Progress(progress, "Growing", totals.sum()) as report:
            grow_tree(job._replace(rules=rules), nursery, n_threads, report)
        return nursery.nodes()

    if settings.algorithm == "c45":
        nodes = _c45(grow(job.rules), job, training.features, settings, watch)
    else:
        nodes = grow_and_prune(grow, settings, len(totals), float(totals.sum()), watch)
    return finish(nodes, training, settings, notes)


def pose(training: TrainingSet, settings: Settings, n_threads: int = 1) -> Problem:
    notes: tuple[str, ...] = ()
    if training.weights is not None:
        scale = weight_scale(settings, float(training.weights.sum()), training.n_rows)
        weights = training.weights * scale
        training = replace(training, weights=on_grid(weights, weight_unit(float(weights.sum()))))
        notes = (rescaling_note(scale),) if scale != 1 else ()
    totals = training.class_totals
    weight = float(totals.sum())
    rules = make_rules(settings, len(totals), weight)
    columns = describe_columns([Extent.of(column) for column in training.features], rules, weight)
    table = pack([column.codes for column in training.features], columns, training.n_rows, n_threads)
    return Problem(Job(rules, table, make_entries(training.target.codes, training.weights)), totals, notes)


def weight_scale(settings: Settings, weight: float, n_rows: int) -> float:
    """Pruning reads a weight as so many rows, so weights that sum to 1 would leave a single leaf."""
    counts_rows = settings.algorithm != "id3" or settings.prune
    if not counts_rows or weight >= _LEAST_MEAN_WEIGHT * n_rows:
        return 1.0
    # Rounded, so that the order in which the weights were added does not show.
    return float(f"{n_rows / weight:.12g}")


def grow_and_prune(
    grow: Grower, settings: Settings, n_classes: int, weight: float, watch: Watcher = _unwatched
) -> Nodes:
    """`id3` and `compact`, which need nothing but the nodes' counts once the tree is grown."""
    rules = make_rules(settings, n_classes, weight)
    nodes = grow(rules)
    watch("grown", nodes, rules)
    if settings.prune:
        nodes = pruning.prune_by_counts(nodes, rules)
        watch("pruned", nodes, rules)
    if settings.max_leaves is None or len(nodes.leaves) <= settings.max_leaves:
        return nodes
    return pruning.within_leaves(
        nodes, pruning.leaf_costs(nodes, rules, settings.prune), settings.max_leaves
    )[0]


def _c45(nodes: Nodes, job: Job, columns: Sequence[Column], settings: Settings, watch: Watcher) -> Nodes:
    finishing.lower_cuts(nodes, columns)
    watch("grown", nodes, job.rules)
    nodes = pruning.collapse(nodes, job.rules)
    watch("collapsed", nodes, job.rules)
    if settings.prune and len(nodes) > 1:
        nodes = pruning.prune_and_raise(nodes, job)
        watch("pruned", nodes, job.rules)
    nodes = finishing.add_empty_branches(nodes, columns)
    if settings.max_leaves is None or len(nodes.leaves) <= settings.max_leaves:
        return nodes
    return pruning.within_leaves(
        nodes, pruning.leaf_costs(nodes, job.rules, settings.prune), settings.max_leaves
    )[0]


def finish(nodes: Nodes, training: TrainingSet, settings: Settings, notes: tuple[str, ...]) -> Model:
    """Of the training set only the columns' values are read, not their rows."""
    features = finishing.settle_features(nodes, training.features, settings.algorithm)
    schema = Schema(
        features, training.target.name, tuple(training.classes), training.columns, training.ignored
    )
    if len(nodes) == 1:
        n_values = np.array([len(column.values) + column.has_missing for column in training.features])
        notes += (stump_note(schema, settings, bool((n_values > 1).any())),)
    smoothing = _COMPACT_SMOOTHING if settings.algorithm == "compact" else 0.0
    return Model(schema, settings, nodes, smoothing, notes=notes)
