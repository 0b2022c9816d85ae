"""Columns whose values are hard to write down or to compare."""

import datetime as dt
import math

import numpy as np
import pandas as pd
import pyarrow as pa

import gaintree as gt

AWKWARD = [
    "O'Brien",
    "a & b",
    "<script>",
    '"x"',
    "a\\b",
    "50%",
    "a\r\nb",
    "青绿",
    "`t`",
    "${x}",
    "end\\",
    "--",
    "'''",
]
NOON = dt.datetime(2024, 3, 10, 12)
TICK = dt.timedelta(microseconds=1)
COLUMNS = {
    "near 1e-6": pa.array([1e-6, 1.0000001e-6, 1.1e-6, math.nextafter(1.1e-6, 1), math.nan]),
    "float32": pa.array([0.1, 0.2, 0.3, 16777216.0, 16777218.0, math.nan], pa.float32()),
    "infinite": pa.array([-math.inf, -1.7e308, 5e-324, 1e-323, 1.7e308, math.inf]),
    "huge": pa.array([-(2**63), -(2**53) - 1, -(2**53), 2**53, 2**53 + 1, 2**63 - 2, 2**63 - 1]),
    "whole": pa.array([-3, 0, 1, 2], pa.int8()),
    "boolean": pa.array([False, True]),
    "text": pa.array([*AWKWARD, "NaN", "null"]),
    "ordered": pa.array(pd.Categorical(["S", "M", "L", "XL"], ["S", "M", "L", "XL"], ordered=True)),
    "date": pa.array(
        [dt.date(1969, 12, 31), dt.date(2024, 2, 28), dt.date(2024, 2, 29), dt.date(2024, 3, 9)]
    ),
    "timestamp": pa.array([NOON - dt.timedelta(hours=12), NOON - TICK, NOON, NOON + TICK]),
    "zoned": pa.array(
        [NOON - dt.timedelta(hours=6), NOON - dt.timedelta(hours=4), NOON - TICK, NOON, NOON + TICK],
        pa.timestamp("us", "America/New_York"),
    ),
    "duration": pa.array([dt.timedelta(hours=-25), -TICK, 0 * TICK, TICK, dt.timedelta(days=400, seconds=1)]),
}


def learn_by_heart(name, values, algorithm="id3", **options):
    """A tree that must tell each value from its neighbours, and the values with a gap."""
    values = values.take(pa.array([*range(len(values)), None]))
    rows = np.tile(np.arange(len(values)), 12)
    table = pa.table({name: values.take(rows), "label": rows % 3})
    return gt.fit(table, algorithm=algorithm, keep="all", prune=False, **options), pa.table({name: values})


def with_gaps(columns, seed=0):
    random = np.random.default_rng(seed)
    return pa.table({name: pa.array(v, mask=random.random(len(v)) < 0.15) for name, v in columns.items()})
