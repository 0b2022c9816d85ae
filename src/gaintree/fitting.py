"""The main job: learn a tree from a table."""

from collections.abc import Iterable
from typing import Any

from gaintree.engines.files import open_if_large
from gaintree.learning.learner import learn
from gaintree.model.schema import Name
from gaintree.model.settings import Algorithm, Criterion, Settings
from gaintree.tables.roles import Names
from gaintree.tables.sources import is_engine_table, is_path
from gaintree.tables.targets import Target
from gaintree.tables.training import prepare
from gaintree.tables.weights import ClassWeight
from gaintree.tree import Tree


def fit(
    data: Any,
    target: Target = None,
    algorithm: Algorithm = "compact",
    *,
    weights: Any = None,
    class_weight: ClassWeight = None,
    categorical: Names = None,
    ignore: Names = None,
    keep: Names = None,
    max_depth: int | None = None,
    max_leaves: int | None = None,
    min_leaf: float | None = None,
    min_gain: float | None = None,
    criterion: Criterion | None = None,
    prune: bool | None = None,
    confidence: float | None = None,
    columns: Iterable[Name] | None = None,
    n_jobs: int | None = None,
    progress: bool = False,
    local_rows: int | None = None,
    max_bins: int | None = None,
) -> Tree:
    """Learn a decision tree. An option left as None takes the algorithm's default.

    Args:
        data: A pandas or polars DataFrame, an Arrow table, a dict of columns, a 2-D array, a list of rows or
            of dicts, a file path or pattern, a DuckDB relation or a Spark DataFrame.
        target: The column to predict, the last one by default; or the labels themselves.
        algorithm: "compact" for a small accurate tree, "id3" for the textbook's, or "c45" for J48's.
        weights: A column's name, or a number for each row. A weight counts as so many repetitions.
        class_weight: "balanced", or a dict that multiplies the weights of some classes.
        categorical: Columns to read as categories although they hold numbers, or "all".
        ignore: Columns to leave out.
        keep: Columns to use although they only seem to name a row, or "all".
        max_depth: The most tests on any path.
        max_leaves: Cut back to the best tree with at most this many leaves.
        min_leaf: The least weight in a branch. C4.5 asks it of two branches only.
        min_gain: Split only where the gain is above this.
        criterion: "gain", "gain_ratio" or "gini".
        prune: Whether to remove the branches that are not expected to help on new rows.
        confidence: Lower values prune more. The default is 0.25.
        columns: Names for the columns of an array or a list of rows, with or without the target's.
        n_jobs: How many threads to use; every core by default.
        progress: Show a bar on standard error if the fit takes long.
        local_rows: On DuckDB and Spark, how many rows may be fetched at once to finish the tree in memory.
            The default is about 500 MB of them. It does not change the tree.
        max_bins: On DuckDB and Spark, the most distinct numbers in a column that are cut exactly; 4,096
            by default. A column with more is cut at quantiles.
    """
    settings = Settings.of(
        algorithm,
        criterion=criterion,
        min_leaf=min_leaf,
        prune=prune,
        confidence=confidence,
        max_depth=max_depth,
        max_leaves=max_leaves,
        min_gain=min_gain,
    )
    reading: dict[str, Any] = {"weights": weights, "categorical": categorical, "ignore": ignore, "keep": keep}
    if is_path(data):
        relation = open_if_large(data, algorithm, progress, categorical=categorical, ignore=ignore)
        data = data if relation is None else relation
    if is_engine_table(data):
        from gaintree.engines.learner import learn_in_batches

        return Tree(
            learn_in_batches(
                data,
                target,
                settings,
                reading,
                class_weight=class_weight,
                columns=columns,
                n_jobs=n_jobs,
                progress=progress,
                local_rows=local_rows,
                max_bins=max_bins,
            )
        )
    return Tree(
        learn(
            prepare(data, target, columns=columns, n_jobs=n_jobs, **reading).with_class_weight(class_weight),
            settings,
            n_jobs,
            progress,
        )
    )
