"""How time and memory grow with the data. Each fit runs in a process of its own; Linux only.

python benchmarks/scaling.py limits    each large dimension, at a tenth and in full
python benchmarks/scaling.py memory    extra memory in a fit, beside the peers
"""

import argparse
import gc
import multiprocessing
import re
import time
from pathlib import Path

import peers
import shapes
from timing import duration, print_head, print_row

import gaintree as gt


def many_classes(n_classes):
    """A thousand rows to a class."""
    return shapes.mixed(1_000 * n_classes, n_classes=n_classes)


# A table of each size, and the full size.
DIMENSIONS = {
    "rows, 20 columns": (lambda n: shapes.categories(n, dtype="category"), 10_000_000),
    "columns, 10,000 rows": (lambda n: shapes.mixed(10_000, n), 5_000),
    "categories, 10 rows each": (lambda n: shapes.many_categories(10 * n, n), 100_000),
    "classes, 1,000 rows each": (many_classes, 1_000),
}
LEARNERS = {
    "compact": gt.fit,
    "id3": lambda table: gt.fit(table, algorithm="id3"),
    "c45": lambda table: gt.fit(table, algorithm="c45"),
    "scikit-learn": peers.scikit_learn,
    "XGBoost": peers.xgboost,
}


def _resident_bytes(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _measure(table, learner):
    """Seconds, the most extra bytes held, and the bytes of the tree."""
    LEARNERS[learner](shapes.mixed(30_000, missing=0.1))
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")
    before, started = _resident_bytes("VmRSS"), time.perf_counter()
    tree = LEARNERS[learner](table)
    seconds, extra = time.perf_counter() - started, _resident_bytes("VmHWM") - before
    if not isinstance(tree, gt.Tree):
        return seconds, extra, 0
    nodes = tree.model.nodes
    return seconds, extra, nodes.records.nbytes + nodes.routes.nbytes + nodes.counts.nbytes


def _of_dimension(name, size, learner):
    return _measure(DIMENSIONS[name][0](size), learner)


def _of_shape(name, n_rows, learner):
    return _measure(shapes.SHAPES[name](n_rows), learner)


def in_own_process(function, *args):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, args)


def limits():
    print_head("Full size", "Algorithm", "Time", "Growth from a tenth", "Extra memory", "Growth from a tenth")
    for name, (_, size) in DIMENSIONS.items():
        for learner in ("compact", "id3", "c45"):
            small, large = (in_own_process(_of_dimension, name, n, learner) for n in (size // 10, size))
            time_growth, memory_growth = (f"{large[i] / max(small[i], 1e-9):.1f}×" for i in (0, 1))
            print_row(
                f"{size:,} {name}",
                learner,
                duration(large[0]),
                time_growth,
                f"{large[1] / 1e6:,.0f} MB",
                memory_growth,
            )


def memory(n_rows=1_000_000):
    learners = ["compact", "id3", "scikit-learn", "XGBoost"]
    print_head("Bytes a cell, less gaintree's tree", *learners)
    for shape in ("strings", "categoricals"):
        measured = [in_own_process(_of_shape, shape, n_rows, learner) for learner in learners]
        print_row(shape, *(f"{(extra - tree) / (20 * n_rows):.1f}" for _, extra, tree in measured))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["limits", "memory"])
    {"limits": limits, "memory": memory}[parser.parse_args().what]()
