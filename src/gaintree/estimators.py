"""The three learners as scikit-learn classifiers."""

import math
from dataclasses import replace
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from gaintree.evaluation import evaluate
from gaintree.learning.importance import importances
from gaintree.learning.learner import learn, weight_scale
from gaintree.learning.prediction import Predictor
from gaintree.learning.task import Task
from gaintree.model.errors import GaintreeError
from gaintree.model.nodes import Array
from gaintree.model.schema import Name, Value
from gaintree.model.settings import Algorithm, Criterion, Settings
from gaintree.tables.encoding import encode
from gaintree.tables.reading import read_column
from gaintree.tables.roles import Names, is_name
from gaintree.tables.sources import Frame, as_frame, objects
from gaintree.tables.training import TrainingSet, as_classes
from gaintree.tables.weights import ClassWeight
from gaintree.tree import Tree


class _TreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    _algorithm: ClassVar[Algorithm]

    def __init__(
        self,
        *,
        criterion: Criterion | None = None,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        min_leaf: float | None = None,
        min_weight_fraction_leaf: float = 0.0,
        min_gain: float | None = None,
        prune: bool | None = None,
        confidence: float | None = None,
        class_weight: ClassWeight = None,
        categorical: Names = None,
        ignore: Names = None,
        keep: Names = None,
        n_jobs: int | None = None,
    ) -> None:
        """The options are those of `gaintree.fit`.

        `min_weight_fraction_leaf` is `min_leaf` as a share of all the weight, as in scikit-learn's trees.
        """
        self.criterion = criterion
        self.max_depth = max_depth
        self.max_leaves = max_leaves
        self.min_leaf = min_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.min_gain = min_gain
        self.prune = prune
        self.confidence = confidence
        self.class_weight = class_weight
        self.categorical = categorical
        self.ignore = ignore
        self.keep = keep
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn `tree_`. `y` and `sample_weight` may name columns of `X`, which are then no features."""
        if y is None:
            raise GaintreeError(
                f"{type(self).__name__} requires y to be passed, but the target y is None. "
                "Give the labels, or the name of their column."
            )
        frame = _frame(X)
        taken = {frame.place(name) for name in (y, sample_weight) if is_name(name)}
        places = [place for place in range(len(frame.names)) if place not in taken]
        names = tuple(frame.names[place] for place in places)
        target, labels = _labels(frame, y)
        while target in names:
            target = f"{target}_"
        cells = read_column(labels, target)
        table = Frame(
            (*names, target), frame.n_rows, lambda p: frame.column(places[p]) if p < len(places) else cells
        )
        options = {
            name: value for name, value in self.get_params().items() if name != "min_weight_fraction_leaf"
        }
        task = Task.of(table, target, self._algorithm, options | {"weights": _column(frame, sample_weight)})
        training = task.training.with_class_weight(task.class_weight)
        classes = training.classes
        if training.n_rows < frame.n_rows:
            # A class whose rows have no weight keeps its column of probabilities.
            classes = as_classes(encode(target, cells), frame.n_rows, is_declared=True).plain_values()
        if any(isinstance(label, float) and math.isinf(label) for label in classes):
            raise GaintreeError(
                "y contains infinity, which is no class. Correct those rows, or leave them out."
            )

        self.tree_ = Tree(learn(training, self._with_least_share(task.settings, training), self.n_jobs))
        self.classes_ = _typed(classes, labels)
        self.n_features_in_ = len(names)
        self.__dict__.pop("feature_names_in_", None)
        if frame.is_named and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = objects(names)
        place_of = {label: place for place, label in enumerate(classes)}
        self._class_places = np.array([place_of[label] for label in self.tree_.classes])
        self._was_named = frame.is_named
        return self

    def _with_least_share(self, settings: Settings, training: TrainingSet) -> Settings:
        share: Any = self.min_weight_fraction_leaf
        if not isinstance(share, Real) or not 0 <= float(share) <= 0.5:
            raise GaintreeError(f"min_weight_fraction_leaf must be from 0 to 0.5, not {share!r}.")
        weight = training.n_rows if training.weights is None else float(training.weights.sum())
        least = float(share) * weight * weight_scale(settings, weight, training.n_rows)
        return replace(settings, min_leaf=max(settings.min_leaf, least))

    @property
    def feature_importances_(self) -> Array:
        """Each input column's share of the impurity that the tree removes."""
        check_is_fitted(self)
        shares = dict(zip(self.tree_.features, importances(self.tree_.model).tolist(), strict=True))
        return np.array([shares.get(name, 0.0) for name in self.tree_.model.schema.columns])

    def predict(self, X: Any) -> Array:
        """Each row's label. A table's columns are found by name, and an array's by position."""
        frame = self._inputs(X)
        places = Predictor(self.tree_.model).class_places(frame, self.n_jobs)
        return np.asarray(self.classes_[self._class_places].take(places))

    def predict_proba(self, X: Any) -> Array:
        """Each row's class probabilities, in the order of `classes_`."""
        frame = self._inputs(X)
        learnt = self.tree_.predict_proba(frame, n_jobs=self.n_jobs)
        if len(self._class_places) == len(self.classes_):
            return learnt
        table = np.zeros((len(learnt), len(self.classes_)))
        table[:, self._class_places] = learnt
        return table

    def apply(self, X: Any) -> Array:
        """The node that answered each row."""
        frame = self._inputs(X)
        return self.tree_.apply(frame, n_jobs=self.n_jobs)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on the labelled rows. `y` and `sample_weight` may be names of columns of `X`."""
        inputs, frame = self._inputs(X), _frame(X)
        labels, weights = _labels(frame, y)[1], _column(frame, sample_weight)
        return evaluate(inputs, labels, tree=self.tree_, weights=weights, n_jobs=self.n_jobs).accuracy

    def _inputs(self, X: Any) -> Frame:
        check_is_fitted(self)
        frame = _frame(X)
        if frame.is_named and self._was_named:
            return frame
        if len(frame.names) != self.n_features_in_:
            raise GaintreeError(
                f"X has {len(frame.names)} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return Frame(self.tree_.model.schema.columns, frame.n_rows, frame.column)


class ID3Classifier(_TreeClassifier):
    """ID3: information gain, a branch for each category, numbers cut in two, and no pruning."""

    _algorithm = "id3"


class C45Classifier(_TreeClassifier):
    """C4.5 as Weka's J48 computes it: gain ratio, fractional missing values, and pruning."""

    _algorithm = "c45"


class CompactTreeClassifier(_TreeClassifier):
    """gaintree's default: a small, accurate tree with each row on one path."""

    _algorithm = "compact"


def _frame(X: Any) -> Frame:
    """Tables keep their columns' types. Arrays get scikit-learn's usual checks."""
    is_list = isinstance(X, list | tuple)
    if (
        hasattr(X, "columns")
        or (isinstance(X, dict) and not hasattr(X, "toarray"))
        or (is_list and X and hasattr(X[0], "keys"))
    ):
        return as_frame(X)
    # numpy would turn a list's numbers into text wherever a row also holds text.
    array = check_array(X, dtype=object if is_list else None, ensure_all_finite=False, input_name="X")
    frame = as_frame(array)
    return replace(frame, column=lambda place: _dicts_as_text(frame.column(place)))


def _dicts_as_text(column: Array) -> Array:
    """scikit-learn expects an estimator that takes text to take a dict in an array of objects too."""
    if column.dtype != object or dict not in set(map(type, column)):
        return column
    return objects([str(cell) if type(cell) is dict else cell for cell in column])


def _column(frame: Frame, given: Any) -> Any:
    return frame.column(frame.place(given)) if is_name(given) else given


def _labels(frame: Frame, y: Any) -> tuple[Name, Any]:
    """The target's name, and its column."""
    if is_name(y):
        return frame.names[frame.place(y)], _column(frame, y)
    name = getattr(y, "name", None)
    if not hasattr(y, "shape") and not isinstance(y, list | tuple):
        y = np.asarray(y)
    if (len(y.shape) if hasattr(y, "shape") else 1 + np.ndim(y[0] if y else 0)) != 1:
        y = column_or_1d(y, warn=True)
    if len(y) != frame.n_rows:
        raise GaintreeError(
            f"X has {frame.n_rows:,} rows, but y has {len(y):,} labels. Give one for each row."
        )
    return name if isinstance(name, str) and name else "y", y


def _typed(classes: list[Value], labels: Any) -> Array:
    """The classes in the labels' own numpy type, as scikit-learn's metrics expect."""
    dtype = getattr(labels, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return np.array(classes, dtype)
    return np.array(classes) if set(map(type, classes)) in ({int}, {float}, {bool}) else objects(classes)
