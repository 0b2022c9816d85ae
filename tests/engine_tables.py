"""Generated tables, and what it means for two trees to be the same."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pyarrow as pa


def mixed_table(n_rows=3000, seed=0, n_classes=3):
    """Every common type, with gaps, noise, and two columns that only name a row."""
    random = np.random.default_rng(seed)

    def gappy(values, kind=None):
        return pa.array(values, kind, mask=random.random(n_rows) < 0.1)

    colour, size, day = (random.integers(0, n, n_rows) for n in (5, 400, 50))
    share = random.integers(-20, 20, n_rows) / 8
    is_member, town = random.random(n_rows) < 0.4, random.integers(0, 300, n_rows)
    label = colour % 2 + (size > 250) + (share > 0.5) * is_member + (day > 30) + (town % 7 == 0)
    label = np.where(random.random(n_rows) < 0.1, random.integers(0, n_classes, n_rows), label % n_classes)
    return pa.table(
        {
            "id": random.permutation(n_rows),
            "name": [f"person {row}" for row in range(n_rows)],
            "colour": gappy(np.array(["red", "green", "", "蓝", "O'Brien"])[colour]),
            "size": gappy(size),
            "share": gappy(np.where(random.random(n_rows) < 0.05, np.nan, share)),
            "member": gappy(is_member),
            "day": gappy(np.datetime64("2024-01-01") + day),
            "town": [f"town {number}" for number in town],
            "price": pa.array([Decimal(int(c)) / 100 for c in size % 37], pa.decimal128(9, 2)),
            "wait": pa.array([dt.timedelta(minutes=int(minutes)) for minutes in day % 9]),
            "nothing": pa.nulls(n_rows, pa.string()),
            "label": np.array([f"class {number}" for number in range(n_classes)])[label],
        }
    )


def assert_same_tree(tree, expected):
    found, wanted = tree.model, expected.model
    assert found.schema == wanted.schema
    assert list(map(type, found.schema.classes)) == list(map(type, wanted.schema.classes))
    assert (found.notes, found.binned) == (wanted.notes, wanted.binned)
    for part in ("records", "routes", "counts"):
        assert getattr(found.nodes, part).tolist() == getattr(wanted.nodes, part).tolist()
