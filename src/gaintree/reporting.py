"""Fit a tree, cross-validate it, and write both up as one HTML page."""

import os
from pathlib import Path
from typing import Any, Unpack

from gaintree.evaluation import evaluate
from gaintree.learning.task import FitOptions
from gaintree.model.errors import GaintreeError
from gaintree.model.settings import Algorithm
from gaintree.tables.sources import is_path
from gaintree.tables.targets import Target
from gaintree.tables.writing import replacing
from gaintree.views.report import page

# The picture is an overview; the collapsible tree has the rest.
_OVERVIEW_LEAVES = 16


def report(
    data: Any,
    target: Target = None,
    path: str | os.PathLike[str] = "report.html",
    *,
    algorithm: Algorithm = "compact",
    folds: Any = 10,
    seed: int = 0,
    **options: Unpack[FitOptions],
) -> Path:
    """Write a page that works offline, and return its path. The other arguments are those of `evaluate`.

    The page holds the tree, its rules, importances and cross-validated accuracy, and a form that predicts.
    """
    if "tree" in options:
        raise GaintreeError(
            "A report fits its own tree. Pass the table and the options of `fit`, not `tree`."
        )
    written = Path(path).expanduser()
    if is_path(data) and _is_same_file(Path(data).expanduser(), written):
        raise GaintreeError(f"The report would overwrite its own table, {written}. Choose another path.")
    # Opened first, so that a path that cannot be written is found before the work is done.
    with replacing(written) as stream:
        scores = evaluate(data, target, folds, algorithm=algorithm, seed=seed, **options)
        picture = scores.tree.plot(max_leaves=_OVERVIEW_LEAVES)
        stream.write(page(scores.tree.model, picture, scores).encode())
    return written


def _is_same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)
