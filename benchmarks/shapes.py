"""Generated tables. The label follows a few of the columns, and a tenth of the labels are noise."""

import numpy as np
import pandas as pd

WORDS = np.array(["north", "south", "east", "west", "centre", "coast", "hills", "island", "desert"], object)


def _label(signals, n_classes, random):
    """Four columns scaled to [0, 1) decide the class, two of them only together."""
    a, b, c, d = signals
    score = (a + (b > 0.5) * c + 0.5 * d) / 2.5
    label = np.searchsorted(np.quantile(score, np.arange(1, n_classes) / n_classes), score)
    label = np.where(random.random(len(label)) < 0.1, random.integers(0, n_classes, len(label)), label)
    return pd.array([f"class {n}" for n in range(n_classes)], "str").take(label)


def categories(n_rows, n_columns=20, n_classes=2, dtype="str", seed=0):
    """Columns of two to eight categories."""
    random = np.random.default_rng(seed)
    sizes = [2 + (place + 2) % 7 for place in range(n_columns)]
    codes = [random.integers(0, size, n_rows, np.int8) for size in sizes]
    table = pd.DataFrame(
        {f"x{p}": pd.Categorical.from_codes(codes[p], WORDS[:n]) for p, n in enumerate(sizes)}
    )
    signals = [random.permutation(sizes[p])[codes[p]] / sizes[p] for p in range(4)]
    return table.assign(label=_label(signals, n_classes, random)).astype(dtype)


def floats(n_rows, n_columns=20, seed=0):
    random = np.random.default_rng(seed)
    values = random.random((n_columns, n_rows))
    return pd.DataFrame(values.T).add_prefix("x").assign(label=_label(values[:4], 2, random))


def mixed(n_rows, n_columns=20, n_classes=2, missing=0.0, seed=0):
    """Categories, small whole numbers and prices."""
    random = np.random.default_rng(seed)
    columns, signals = {}, []
    for place in range(n_columns):
        size = (6, 80, 4, 5_000)[place % 4]
        codes = random.integers(0, size, n_rows)
        signals += [codes / size] if place < 4 else []
        is_text = place % 2 == 0
        columns[f"x{place}"] = (
            pd.array(WORDS, "str").take(codes) if is_text else codes / 100 if size > 80 else codes
        )
    table = pd.DataFrame(columns)
    table = table.mask(random.random(table.shape) < missing) if missing else table
    return table.assign(label=_label(signals, n_classes, random))


def many_categories(n_rows, n_categories=10_000, seed=0):
    """Mixed columns, and two of very many categories, one of which matters."""
    random = np.random.default_rng(seed)
    table, names = mixed(n_rows, 18, seed=seed), pd.array([f"shop {n}" for n in range(n_categories)], "str")
    shop, other = random.integers(0, n_categories, (2, n_rows))
    label = table.pop("label").mask(shop % 10 == 0, "class 0")
    return table.assign(shop=names.take(shop), other=names.take(other), label=label)


SHAPES = {
    "strings": categories,
    "categoricals": lambda n_rows: categories(n_rows, dtype="category"),
    "objects": lambda n_rows: categories(n_rows, dtype=object),
    "polars": categories,
    "mixed": mixed,
    "weights": mixed,
    "30% missing": lambda n_rows: mixed(n_rows, missing=0.3),
    "40 classes": lambda n_rows: mixed(n_rows, n_classes=40),
    "500 columns": lambda n_rows: mixed(n_rows, 500),
    "10,000 categories": many_categories,
    "floats": floats,
}
