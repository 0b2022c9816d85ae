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

    from gaintree.model.wording import Language
    from gaintree.views.explanation import Explanation
    from gaintree.views.picture import Picture
    from gaintree.views.picture.options import Direction

# A picture with more leaves than this is too small to read on a page.
_READABLE_LEAVES = 24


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

    def plot(
        self,
        path: str | PathLike[str] | None = None,
        *,
        highlight: Any = None,
        max_leaves: int | None = _READABLE_LEAVES,
        max_depth: int | None = None,
        empty_branches: bool = False,
        direction: Direction | None = None,
        lang: Language = "en",
        legend: bool = True,
        font: str | None = None,
        dpi: int = 300,
    ) -> Picture:
        """Draw the tree, and write it to `path` (.svg, .png or .pdf) if one is given.

        Args:
            highlight: A row, as a dict or a Series, whose path is drawn in bold.
            max_leaves: Fold the parts that the fewest rows reach, down to this many leaves. None draws all.
            max_depth: Fold everything below this many tests.
            empty_branches: Also draw the values that no training row took.
            direction: "down" or "right". By default, a wide tree is turned to fit a page.
            lang: "en" or "zh", for the picture's own words.
            legend: Whether to draw the legend and the captions.
            font: A font family to prefer.
            dpi: A PNG's resolution.
        """
        from gaintree.views.picture import Options, plot

        options = Options(highlight, max_leaves, max_depth, empty_branches, direction, lang, legend, font)
        picture = plot(self._predictor, options)
        if path is not None:
            picture.save(path, dpi=dpi)
        return picture

    def to_dot(
        self,
        *,
        highlight: Any = None,
        max_leaves: int | None = _READABLE_LEAVES,
        max_depth: int | None = None,
        empty_branches: bool = False,
        direction: Direction | None = None,
        lang: Language = "en",
        legend: bool = True,
        font: str | None = None,
    ) -> str:
        """The picture as Graphviz source. `plot` describes the options."""
        from gaintree.views.picture import Options, to_dot

        options = Options(highlight, max_leaves, max_depth, empty_branches, direction, lang, legend, font)
        return to_dot(self._predictor, options)

    def to_mermaid(
        self,
        *,
        highlight: Any = None,
        max_leaves: int | None = _READABLE_LEAVES,
        max_depth: int | None = None,
        empty_branches: bool = False,
        direction: Direction | None = None,
        lang: Language = "en",
        legend: bool = True,
    ) -> str:
        """The picture as a Mermaid flowchart. `plot` describes the options."""
        from gaintree.views.picture import Options, to_mermaid

        options = Options(highlight, max_leaves, max_depth, empty_branches, direction, lang, legend)
        return to_mermaid(self._predictor, options)

    def _repr_svg_(self) -> str:
        return self.plot().to_svg()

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
