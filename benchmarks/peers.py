"""The peers, each as a function from a DataFrame to a single tree. Encoding is part of their time."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

HAS_C50 = bool(shutil.which("Rscript"))


def _text_columns(table):
    return [name for name, column in table.items() if not pd.api.types.is_numeric_dtype(column)]


def _as_categories(table):
    """The features with their text as Categoricals, and the label's codes."""
    coded = table.astype(dict.fromkeys([*_text_columns(table), table.columns[-1]], "category"))
    return coded.iloc[:, :-1], coded.iloc[:, -1].cat.codes.to_numpy()


def scikit_learn(table, weights=None):
    """Returns a `predict`. Text becomes ordinal codes, which is far faster for it than one-hot columns."""
    from sklearn.tree import DecisionTreeClassifier

    features, labels = _as_categories(table)
    levels = {name: features[name].dtype for name in _text_columns(features)}

    def matrix(rows):
        cells = np.empty(features.shape[1] * len(rows), np.float32).reshape(-1, len(rows)).T
        for place, name in enumerate(features):
            cells[:, place] = rows[name].astype(levels[name]).cat.codes if name in levels else rows[name]
        return cells

    model = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(matrix(features), labels, weights)
    return lambda rows: model.predict(matrix(rows))


def xgboost(table, weights=None, is_full=True):
    """One `hist` tree without a depth limit, for two classes only: with more it needs a tree for each.

    Its default regularisation stops the tree early, so a full tree has none.
    """
    import xgboost as xgb

    features, labels = _as_categories(table)
    options = {"tree_method": "hist", "max_depth": 0, "objective": "binary:logistic"}
    options |= {"min_child_weight": 0, "reg_lambda": 0} if is_full else {}
    return xgb.train(
        options, xgb.QuantileDMatrix(features, labels, weight=weights, enable_categorical=True), 1
    )


def lightgbm(table, n_leaves, weights=None):
    """One tree of so many leaves. It too gets two classes only."""
    import lightgbm as lgb

    features, labels = _as_categories(table)
    options = {
        "objective": "binary",
        "num_leaves": min(max(n_leaves, 2), 131_072),
        "min_data_in_leaf": 1,
        "verbose": -1,
    }
    features.columns = [f"x{place}" for place in range(features.shape[1])]
    return lgb.train(options, lgb.Dataset(features, labels, weight=weights), 1)


def ydf(table):
    """CART, without its default limit on depth."""
    import ydf as yggdrasil

    learner = yggdrasil.CartLearner(label=table.columns[-1], max_depth=-1)
    return learner.train(table.astype(dict.fromkeys(_text_columns(table), object)), verbose=0)


def c50_seconds(table):
    """The time that R reports for the fit, without starting R or reading the file."""
    script = (
        "library(C50); d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors=TRUE, na.strings='');"
        "y <- factor(d[[ncol(d)]]); cat(system.time(m <- C5.0(d[-ncol(d)], y))[['elapsed']]);"
        "stopifnot(m$size > 0)"
    )
    # C5.0 trips over punctuation in names and values.
    plain = table.set_axis([f"x{place}" for place in range(table.shape[1])], axis=1)
    for name in _text_columns(plain):
        plain[name] = ("v" + plain[name].astype("category").cat.codes.astype(str)).where(plain[name].notna())
    with tempfile.TemporaryDirectory() as folder:
        plain.to_csv(Path(folder, "table.csv"), index=False)
        return float(subprocess.check_output(["Rscript", "-e", script, Path(folder, "table.csv")]))
