"""Generated tables, and a way to compare fitted trees."""

import numpy as np
import pandas as pd

ALGORITHMS = ["id3", "c45", "compact"]


def messy(n_rows, seed=0, n_classes=3, missing=0.1):
    """Categories few and many, whole numbers, distinct floats and gaps, with a noisy label."""
    random = np.random.default_rng(seed)
    few, many = random.integers(0, 4, n_rows), random.integers(0, 300, n_rows)
    whole, real = random.integers(-5, 30, n_rows), random.normal(size=n_rows)
    label = ((few == 1) + (many % 7 == 0) + (whole > 12) * (real > 0.3) + (real < -1)) % n_classes
    label = np.where(random.random(n_rows) < 0.1, random.integers(0, n_classes, n_rows), label)
    table = pd.DataFrame(
        {
            "few": pd.Series(few).map("f{}".format),
            "many": pd.Series(many).map("m{}".format),
            "whole": whole,
            "real": real,
            "noise": random.integers(0, 2000, n_rows),
        }
    )
    table = table.mask(random.random(table.shape) < missing)
    return table.assign(label=pd.Series(label).map("c{}".format))


def fingerprint(tree):
    """Equal for two trees only if they ask the same questions and hold the same counts."""
    nodes, schema = tree.model.nodes, tree.model.schema
    values = [(feature.name, repr(feature.values)) for feature in schema.features]
    return nodes.records.tolist(), nodes.routes.tolist(), nodes.counts.tolist(), values, repr(schema.classes)
