"""The fitted tree that users hold. Views are imported when called, so that predicting loads none of them."""

from __future__ import annotations

from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

from gaintree.learning.importance import importances
from gaintree.learning.prediction import Predictor
from gaintree.model.fitted import Model
from gaintree.model.nodes import Array
from gaintree.model.schema import Name, Value
from gaintree.tables.sources import is_engine_table

if TYPE_CHECKING:
    import pandas as pd

    from gaintree.views.explanation import Explanation
    from gaintree.views.picture import Picture


class Tree:
    """A fitted decision tree. It never changes, and may be shared between threads."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def __reduce__(self) -> tuple[type[Tree], tuple[Model]]:
        return Tree, (self.model,)

    @cached_property
    def _predictor(self) -> Predictor:
        return Predictor(self.model)

    @property
    def algorithm(self) -> str:
        return self.model.settings.algorithm

    @property
    def target(self) -> Name:
        return self.model.schema.target

    @property
    def classes(self) -> list[Value]:
        """The labels, in the order of `predict_proba`'s columns."""
        return list(self.model.schema.classes)

    @property
    def features(self) -> list[Name]:
        """The columns that the learner could test."""
        return [feature.name for feature in self.model.schema.features]

    @property
    def ignored(self) -> dict[Name, str]:
        """The columns that were set aside, each with the reason."""
        return dict(self.model.schema.ignored)

    @property
    def notes(self) -> list[str]:
        """What a reader should know about this fit, such as why the tree is a single leaf."""
        return list(self.model.notes)

    @property
    def n_leaves(self) -> int:
        return len(self.model.nodes.leaves)

    @property
    def depth(self) -> int:
        """The number of tests on the longest path."""
        return int(self.model.nodes.depth[-1])

    @property
    def importances(self) -> pd.Series[float]:
        """Each feature's share of all the impurity that the tree removes, in the order of `features`."""
        import pandas as pd

        return pd.Series(importances(self.model), index=self.features, name="importance")

    def predict(self, data: Any, *, n_jobs: int | None = None) -> Any:
        """An array with each row's label. Columns are found by name, and extra ones are ignored.

        A DuckDB relation or Spark DataFrame comes back as a lazy one with the prediction added.
        """
        if is_engine_table(data):
            from gaintree.views.lazy import with_prediction

            return with_prediction(self.model, data)
        return self._predictor.labels(data, n_jobs)

    def predict_proba(self, data: Any, *, n_jobs: int | None = None) -> Array:
        """Each row's class probabilities, in the order of `classes`."""
        return self._predictor.probabilities(data, n_jobs)

    def predict_one(self, row: Any) -> Value:
        """The label of one row, given as a dict or a Series."""
        return self._predictor.label_of(row)

    def apply(self, data: Any, *, n_jobs: int | None = None) -> Array:
        """The node that answered each row: a leaf, or the node where it stopped or was first blended."""
        return self._predictor.nodes(data, n_jobs)

    def explain(self, row: Any) -> Explanation:
        """One row's path, with its values and the counts at each step."""
        from gaintree.views.explanation import explain

        return explain(self._predictor, row)

    def rules(self) -> pd.DataFrame:
        """One row per leaf: the rule, its prediction, rows and confidence."""
        from gaintree.views.rules import rules

        return rules(self.model)

    def to_text(self, *, max_depth: int | None = None, empty_branches: bool = False) -> str:
        """The tree as indented text with counts. `empty_branches` adds values that no training row took."""
        from gaintree.views.text import to_text

        return to_text(self.model, max_depth=max_depth, empty_branches=empty_branches)

    def to_dict(self) -> Any:
        """The textbook's `{feature: {value: subtree or label}}`, in plain Python values."""
        from gaintree.views.nested import to_dict

        return to_dict(self.model)

    def to_sql(self, dialect: str = "duckdb") -> str:
        """One SQL expression that gives the label, for sqlite, duckdb, postgres or spark."""
        from gaintree.views.sql import to_sql

        return to_sql(self.model, dialect)

    def to_python(self) -> str:
        """The source of a `predict(row)` that needs only the standard library."""
        from gaintree.views.python import to_python

        return to_python(self.model)

    def to_dot(self, **options: Any) -> str:
        """The picture as Graphviz source. Takes the options of `plot`."""
        from gaintree.views.picture import to_dot

        return to_dot(self._predictor, **options)

    def to_mermaid(self, **options: Any) -> str:
        """The tree as a Mermaid flowchart. Takes the options of `plot`."""
        from gaintree.views.picture import to_mermaid

        return to_mermaid(self._predictor, **options)

    def plot(self, path: str | PathLike[str] | None = None, **options: Any) -> Picture:
        """Draw the tree, and write it to `path` (.svg, .png or .pdf) if one is given."""
        from gaintree.views.picture import plot

        return plot(self._predictor, path, **options)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the tree as JSON. A failed write leaves an existing file whole."""
        from gaintree.views.storage import save

        save(self.model, path)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return (
            f"<gaintree.Tree {self.algorithm}: {self.target!r}, {self.n_leaves} leaves, depth {self.depth}>"
        )


def load(path: str | PathLike[str]) -> Tree:
    """Open a tree that `Tree.save` wrote."""
    from gaintree.views import storage

    return Tree(storage.load(path))
