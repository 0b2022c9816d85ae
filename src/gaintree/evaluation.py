"""How well a tree does on rows that it has not seen."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from gaintree.learning.learner import learn
from gaintree.learning.matching import names_by_position
from gaintree.learning.task import FitOptions, Task
from gaintree.learning.validation import Scores, assign_folds, cross_validate, score_model
from gaintree.model.errors import GaintreeError
from gaintree.model.fitted import Model
from gaintree.model.schema import MISSING
from gaintree.model.settings import Algorithm
from gaintree.tables.encoding import encode
from gaintree.tables.reading import read_column
from gaintree.tables.roles import is_name
from gaintree.tables.sources import Frame, is_path
from gaintree.tables.targets import Target, in_row_order, separate_labels, with_target
from gaintree.tables.training import report_unlabelled
from gaintree.tables.weights import read_weights
from gaintree.tree import Tree
from gaintree.views.evaluation import to_text

if TYPE_CHECKING:
    import pandas as pd

_SCORING_OPTIONS = ("weights", "columns", "n_jobs", "progress")


class Evaluation:
    """What `evaluate` found. Print it for a summary. Under weights, a row counts by its weight."""

    def __init__(self, tree: Tree, scores: Scores) -> None:
        self._scores = scores
        self.tree = tree
        """The tree fitted on all the rows, or the one that was given."""
        self.accuracy = scores.accuracy
        """The share of the rows that were predicted correctly."""
        self.fold_accuracies = scores.fold_accuracies
        self.spread = scores.spread
        """The standard deviation of `fold_accuracies`, and 0 without folds."""
        self.baseline = scores.baseline
        """The accuracy of always guessing the commonest class among the scored rows."""
        self.folds = len(scores.fold_accuracies)
        self.rows = len(scores.actual)
        self.is_training = scores.is_training
        """Whether a given tree seems to have been scored on the rows that it was fitted on."""

    @property
    def confusion(self) -> pd.DataFrame:
        """How many rows of each actual class (down) were given each predicted one (across)."""
        import pandas as pd

        actual, predicted = (pd.Index(self._scores.classes, name=name) for name in ("actual", "predicted"))
        return pd.DataFrame(self._scores.confusion, actual, predicted)

    @property
    def per_class(self) -> pd.DataFrame:
        """Each class's precision, recall and rows. Precision is NaN for a class that was never predicted."""
        import pandas as pd

        scores = self._scores
        columns = {"precision": scores.precision, "recall": scores.recall, "rows": scores.totals}
        return pd.DataFrame(columns, pd.Index(scores.classes, name="class"))

    @property
    def sizes(self) -> pd.DataFrame:
        """The accuracy of the folds' trees when cut back, by their mean number of leaves."""
        import pandas as pd

        return pd.DataFrame(self._scores.sizes, columns=["leaves", "accuracy"])

    def __repr__(self) -> str:
        return to_text(self.tree.model, self._scores)


def evaluate(
    data: Any,
    target: Target = None,
    folds: Any = 10,
    *,
    algorithm: Algorithm | None = None,
    seed: int = 0,
    tree: Tree | None = None,
    **options: Unpack[FitOptions],
) -> Evaluation:
    """Cross-validate what `fit` would learn from a table, or score a fitted tree on it.

    Args:
        data: Any table that `fit` takes in memory.
        target: The labels or their column: by default the last, or the target of `tree`.
        folds: How many stratified folds (at most one for each row), or each row's own fold.
        algorithm: As for `fit`; "compact" by default.
        seed: Another seed deals the rows to the folds differently.
        tree: Score this tree on `data`, and fit nothing.
        options: Any of `fit`'s. `weights` also weighs the scores; `class_weight` does not.
    """
    if isinstance(data, Tree):
        raise GaintreeError("The table comes first. To score a tree, call `evaluate(data, tree=tree)`.")
    if tree is not None:
        if not isinstance(tree, Tree):
            raise GaintreeError(f"tree must be what `fit` or `load` returns, not a {type(tree).__name__}.")
        given = {"algorithm": algorithm, **options}
        if unused := [
            name for name, value in given.items() if name not in _SCORING_OPTIONS and value is not None
        ]:
            raise GaintreeError(f"{unused[0]} does not apply to a tree that is already fitted. Leave it out.")
        return Evaluation(tree, _score(tree.model, data, target, options))
    task = Task.of(data, target, "compact" if algorithm is None else algorithm, options)
    fold_of = assign_folds(task.training, in_row_order(folds, data), seed)
    model = learn(
        task.training.with_class_weight(task.class_weight), task.settings, task.n_jobs, task.progress
    )
    return Evaluation(Tree(model), cross_validate(task, fold_of))


def _score(model: Model, data: Any, target: Target, options: Mapping[str, Any]) -> Scores:
    schema, weights = model.schema, options.get("weights")
    is_apart = target is not None and not is_name(target)
    if is_path(data):
        from gaintree.tables.files import read_for_model

        needed = [schema.features[place].name for place in model.tested]
        names = {"target": target, "weights": weights}
        named: dict[str, Any] = {role: str(name) for role, name in names.items() if is_name(name)}
        data, target = read_for_model(data, schema, needed=needed, **named), target if is_apart else None
    name: Any = schema.target if target is None or is_apart else target
    frame, _ = with_target(data, name, options.get("columns"))
    if frame.n_rows == 0:
        raise GaintreeError("The table is empty: it has no rows to score.")
    if not frame.is_named:
        frame = Frame(names_by_position(schema, len(frame.names)), frame.n_rows, frame.column)
    given = separate_labels(target, data, frame.n_rows) if is_apart else _column(frame, name, "target column")
    labels = encode(name, read_column(given, name))
    report_unlabelled(int(np.count_nonzero(labels.codes == MISSING)), frame.n_rows, name)
    if is_name(weights):
        weights = read_weights(_column(frame, weights, "weights column"), str(weights), frame.n_rows)
    elif weights is not None:
        weights = read_weights(in_row_order(weights, data), "weights", frame.n_rows)
    return score_model(model, frame, labels, weights, options.get("n_jobs"))


def _column(frame: Frame, name: Any, role: str) -> Any:
    return frame.column(frame.place(name, role))
