"""Score trees on rows that they were not fitted on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from gaintree.kernels.routing import UNSEEN
from gaintree.learning import pruning
from gaintree.learning.keys import KeyMaker
from gaintree.learning.learner import learn
from gaintree.learning.prediction import Predictor
from gaintree.learning.progress import Progress
from gaintree.learning.task import Task
from gaintree.learning.workspace import make_rules
from gaintree.model import limits
from gaintree.model.errors import GaintreeError, counted
from gaintree.model.fitted import Model
from gaintree.model.nodes import Array
from gaintree.model.schema import MISSING, Feature, Kind, Value
from gaintree.model.settings import whole_number
from gaintree.tables.encoding import Column, encode
from gaintree.tables.reading import read_column
from gaintree.tables.sources import Frame
from gaintree.tables.threads import thread_count
from gaintree.tables.training import TrainingSet
from gaintree.tables.weights import class_factors

# The numbers of leaves that each fold's tree is cut back to. Beyond these, only the whole tree is scored.
_BUDGETS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256)


class Size(NamedTuple):
    # The mean over the folds.
    leaves: float
    accuracy: float


@dataclass(frozen=True, eq=False)
class Scores:
    """Each row's label and the answer that it got, as places among `classes`."""

    classes: list[Value]
    actual: Array
    predicted: Array
    weights: Array | None
    # Both are empty for a tree that was fitted beforehand.
    fold_accuracies: list[float]
    sizes: list[Size]
    # Whether the rows seem to be the very ones that the tree was fitted on.
    is_training: bool = False

    def _by_class(self, places: Array, rows: Array | slice = slice(None)) -> Array:
        weights = None if self.weights is None else self.weights[rows]
        return np.bincount(places[rows], weights, len(self.classes))

    @cached_property
    def totals(self) -> Array:
        return self._by_class(self.actual)

    @cached_property
    def hits(self) -> Array:
        return self._by_class(self.actual, self.actual == self.predicted)

    @property
    def accuracy(self) -> float:
        return float(self.hits.sum() / self.totals.sum())

    @property
    def spread(self) -> float:
        return float(np.std(self.fold_accuracies, ddof=1)) if self.fold_accuracies else 0.0

    @property
    def baseline(self) -> float:
        return float(self.totals.max() / self.totals.sum())

    @property
    def precision(self) -> Array:
        return _shares(self.hits, self._by_class(self.predicted))

    @property
    def recall(self) -> Array:
        return _shares(self.hits, self.totals)

    @property
    def confusion(self) -> Array:
        size = len(self.classes)
        return np.bincount(self.actual * size + self.predicted, self.weights, size * size).reshape(size, size)


def _shares(parts: Array, wholes: Array) -> Array:
    return np.asarray(np.divide(parts, wholes, out=np.full(len(parts), np.nan), where=wholes > 0))


def assign_folds(training: TrainingSet, folds: Any, seed: int) -> Array:
    """Each row's fold, counted from 0. `folds` is how many, or a mark for each row of the table."""
    if training.n_rows < 2:
        raise GaintreeError("Cross-validation needs at least 2 rows: one to learn from and one to test on.")
    if hasattr(folds, "__len__") and not isinstance(folds, str):
        return _given_folds(training, folds)
    n_folds = min(whole_number("folds", folds, 2), training.n_rows)
    # numpy promises that this generator's stream will never change.
    shuffled = np.random.RandomState(whole_number("seed", seed, 0) % 2**32).permutation(training.n_rows)
    # Dealing the rows out class by class gives every fold its share of each.
    by_class = shuffled[np.argsort(training.target.codes[shuffled], kind="stable")]
    fold_of = np.empty(training.n_rows, np.intp)
    fold_of[by_class] = np.arange(training.n_rows) % n_folds
    return fold_of


def _given_folds(training: TrainingSet, folds: Any) -> Array:
    marks = encode("folds", read_column(folds, "folds"))
    n_rows = training.n_rows if training.usable is None else len(training.usable)
    if len(marks.codes) != n_rows:
        raise GaintreeError(
            f"`folds` has {counted(len(marks.codes), 'value')} for {n_rows:,} rows. "
            "Give each row's fold, or the number of folds."
        )
    if training.usable is not None:
        marks = marks.take(np.flatnonzero(training.usable))
    if marks.has_missing or len(marks.values) < 2:
        raise GaintreeError("`folds` must put every row in a fold, and use at least 2 different folds.")
    return marks.codes.astype(np.intp) - 1


def cross_validate(task: Task, fold_of: Array) -> Scores:
    training, class_weight = task.training, task.class_weight
    classes, actual = training.classes, training.target.codes.astype(np.intp) - 1
    if isinstance(class_weight, Mapping):
        # Checked against the whole table, since a fold may lack a rare class.
        factors = class_factors(class_weight, classes, training.class_totals)
        class_weight = dict(zip(classes, factors.tolist(), strict=True))
    weights = np.ones(training.n_rows) if training.weights is None else training.weights
    n_threads = thread_count(task.n_jobs, training.n_rows * len(training.features))
    n_folds, place_of = int(fold_of.max()) + 1, {label: place for place, label in enumerate(classes)}
    predicted = np.empty_like(actual)
    # By fold and budget, the whole tree being the last.
    leaves, hits = np.zeros((2, n_folds, len(_BUDGETS) + 1))
    with Progress(task.progress, "Cross-validating", n_folds) as report:
        for fold in range(n_folds):
            held_out = np.flatnonzero(fold_of == fold)
            rest = training.take(np.flatnonzero(fold_of != fold), n_threads).with_class_weight(class_weight)
            model = learn(rest, task.settings, task.n_jobs)
            places = np.array([place_of[label] for label in model.schema.classes])
            frame, labels, own_weights = _frame_of(training, held_out), actual[held_out], weights[held_out]
            for size, cut in enumerate([*_cut_back(model), model]):
                answers = places[Predictor(cut, warns_of_unseen=False).class_places(frame, task.n_jobs)]
                leaves[fold, size:] = len(cut.nodes.leaves)
                hits[fold, size:] = own_weights[answers == labels].sum()
            predicted[held_out] = answers
            report(fold + 1)
    # Budgets that gave trees of one size are one entry.
    sizes = dict(zip(leaves.mean(axis=0).tolist(), (hits.sum(axis=0) / weights.sum()).tolist(), strict=True))
    fold_accuracies = (hits[:, -1] / np.bincount(fold_of, weights)).tolist()
    return Scores(
        classes, actual, predicted, training.weights, fold_accuracies, list(map(Size._make, sizes.items()))
    )


def _frame_of(training: TrainingSet, rows: Array) -> Frame:
    features = training.features
    cells = cache(lambda place: features[place].cells(rows))
    return Frame(tuple(column.name for column in features), len(rows), cells)


def _cut_back(model: Model) -> list[Model]:
    """The model's best subtree within each budget that it exceeds."""
    nodes, settings = model.nodes, model.settings
    rules = make_rules(settings, len(model.schema.classes), float(nodes.weight[0]))
    costs = pruning.leaf_costs(nodes, rules, settings.prune)
    budgets = [budget for budget in _BUDGETS if budget < len(nodes.leaves)]
    return [replace(model, nodes=pruning.within_leaves(nodes, costs, budget)[0]) for budget in budgets]


def score_model(
    model: Model, frame: Frame, labels: Column, weights: Array | None, n_jobs: int | None
) -> Scores:
    """A label that the tree has never seen becomes one more class. Rows without a label are passed over."""
    classes = list(model.schema.classes)
    matcher = KeyMaker(Feature(labels.name, Kind.CATEGORY, model.schema.classes, has_missing=False))
    places = []
    for label in labels.as_categories().plain_values():
        code = matcher.key(label)
        places.append(len(classes) if code == UNSEEN else int(code) - 1)
        classes += [label] if code == UNSEEN else []
    limits.CLASSES.check(len(classes), f"The target {labels.name!r}")
    is_scored = labels.codes != MISSING if weights is None else (labels.codes != MISSING) & (weights > 0)
    if not is_scored.any():
        raise GaintreeError("All the weights are zero, so there is nothing to score.")
    actual = np.array(places)[labels.codes[is_scored] - 1]
    predicted = Predictor(model).class_places(frame, n_jobs)[is_scored]
    scores = Scores(classes, actual, predicted, None if weights is None else weights[is_scored], [], [])
    nodes = model.nodes
    if not np.allclose(scores.totals, nodes.class_weights(np.zeros(1, np.intp), len(classes))[0], rtol=1e-9):
        return scores
    # The training rows have the root's classes, and fill no node beyond its weight.
    reached = Predictor(model, warns_of_unseen=False).nodes(frame, n_jobs)[is_scored]
    filled = np.bincount(reached, scores.weights, len(nodes))
    return replace(scores, is_training=bool((filled <= nodes.weight * (1 + 1e-9)).all()))
