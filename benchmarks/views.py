"""Time each view on a small and on a large tree, per byte of its output.

    python benchmarks/views.py [--leaves 10 100000] [--algorithm id3]

A view grows no faster than its output when its last column does not rise with the tree.
"""

import argparse
import pickle
import tempfile
import time
from pathlib import Path

import numpy as np

import gaintree as gt

# A quick view is repeated for this long, and its best time counts.
LEAST_SECONDS = 0.3


def noisy_tree(n_leaves, algorithm):
    """A tree of about so many leaves, grown on random labels, and one row to explain."""
    random, n_rows = np.random.default_rng(0), max(5 * n_leaves, 200)
    table = {f"group{n}": np.array(list("abc"))[random.integers(3, size=n_rows)] for n in range(16)}
    table |= {f"amount{n}": random.integers(8, size=n_rows) / 4 for n in range(4)}
    row = {name: column[0] for name, column in table.items()}
    table["label"] = random.integers(3, size=n_rows)
    return gt.fit(table, "label", algorithm, max_leaves=n_leaves, prune=False, progress=False), row


def views(tree, row, path):
    """Each view by name, as a call that gives what it made."""

    def save():
        tree.save(path)
        return path

    def load():
        gt.load(path)
        return path

    return {
        "text": tree.to_text,
        "to_dict": tree.to_dict,
        "rules": tree.rules,
        "explain": lambda: str(tree.explain(row)),
        **{f"to_sql {d}": lambda d=d: tree.to_sql(d) for d in ("sqlite", "duckdb", "postgres", "spark")},
        "to_python": tree.to_python,
        "to_dot": lambda: tree.to_dot(max_leaves=None),
        "to_mermaid": lambda: tree.to_mermaid(max_leaves=None),
        "plot, folded": lambda: tree.plot().to_svg(),
        "save": save,
        "load": load,
        "pickle": lambda: pickle.dumps(tree),
    }


def size_of(output):
    if isinstance(output, Path):
        return output.stat().st_size
    if isinstance(output, bytes):
        return len(output)
    return len((output.to_csv() if hasattr(output, "to_csv") else str(output)).encode())


def best_time(view):
    times = []
    while sum(times) < LEAST_SECONDS:
        start = time.perf_counter()
        output = view()
        times.append(time.perf_counter() - start)
    return min(times), output


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--leaves", type=int, nargs="+", default=[10, 100_000])
    parser.add_argument("--algorithm", choices=["id3", "c45", "compact"], default="id3")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path, lines = Path(folder, "model.json"), []
        # The first call of a view imports its libraries.
        for view in views(*noisy_tree(10, arguments.algorithm), path).values():
            view()
        for n_leaves in arguments.leaves:
            tree, row = noisy_tree(n_leaves, arguments.algorithm)
            for place, (name, view) in enumerate(views(tree, row, path).items()):
                seconds, output = best_time(view)
                lines.append((place, tree.n_leaves, name, seconds, size_of(output)))
    print("| View | Leaves | Milliseconds | Bytes | Nanoseconds per byte |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for _, n_leaves, name, seconds, size in sorted(lines):
        print(f"| {name} | {n_leaves:,} | {seconds * 1e3:,.2f} | {size:,} | {seconds * 1e9 / size:,.0f} |")


if __name__ == "__main__":
    main()
