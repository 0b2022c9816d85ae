"""Time `read_table` beside `pyarrow.csv.read_csv` on clean CSV files: python benchmarks/reading.py [ROWS]"""

import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv

import gaintree as gt

COLUMNS = 12
REPEATS = 7


def tables(rows):
    random = np.random.default_rng(0)
    makers = {
        "text": lambda: random.choice(
            ["Private", "Self-employed", "Government", "Never worked", "other"], rows
        ),
        "short codes": lambda: random.choice([f"v{code}" for code in range(8)], rows),
        "integers": lambda: random.integers(0, 1000, rows),
        "floats": lambda: random.normal(size=rows).round(4),
    }
    for name, make in makers.items():
        yield name, {f"x{place}": make() for place in range(COLUMNS)}
    mixed = {f"x{place}": make() for place, make in enumerate([*makers.values()] * (COLUMNS // len(makers)))}
    yield "mixed", mixed
    for name, words in {
        "capitals": ["United-States", "HS-grad", "Some College", "USA"],
        "accents": ["élevé", "Köln", "moyen", "bas"],
        "question marks": ["Private", "?", "Local", "other"],
    }.items():
        yield name, {f"x{place}": random.choice(words, rows) for place in range(COLUMNS)}
    days = np.datetime64("2020-01-01") + random.integers(0, 1500, rows)
    yield "mixed, IDs and dates", mixed | {"id": [f"C{row:08}" for row in range(rows)], "day": days}


def main(rows):
    print(f"{f'{rows:,} rows':<22}{'pyarrow':>10}{'gaintree':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, columns in tables(rows):
            pd.DataFrame(columns).to_csv(path, index=False)
            readers = [partial(read, path) for read in (pyarrow.csv.read_csv, gt.read_table)]
            # Taking turns spreads any other load on the machine over both.
            peer, ours = np.min(
                [[timeit.timeit(read, number=1) for read in readers] for _ in range(REPEATS)], 0
            )
            print(f"{name:<22}{peer:>9.3f}s{ours:>9.3f}s{ours / peer:>8.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
