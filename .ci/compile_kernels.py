"""Fill the kernel cache, by fitting a table that is too large to interpret."""

import numpy as np

import gaintree as gt

random = np.random.default_rng(0)
table = {
    "number": random.normal(size=50_000),
    "category": random.choice(list("abcdef"), 50_000),
    "label": random.choice(["no", "yes"], 50_000),
}
for algorithm in ("id3", "c45", "compact"):
    gt.fit(table, algorithm=algorithm, max_depth=8, max_leaves=20).predict_proba(table)
