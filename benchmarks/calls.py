"""The public calls and commands on a mixed table of growing size.

python benchmarks/calls.py [--rows N ...]
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import shapes
from speed import warm_up
from timing import best_seconds, duration, print_head, print_row

import gaintree as gt


def calls(table, folder):
    file, model, tree = folder / "table.csv", folder / "model.json", gt.fit(table)
    table.to_csv(file, index=False)
    tree.save(model)
    row, words = table.iloc[0].to_dict(), shapes.categories(len(table))

    def command(*arguments):
        return lambda: subprocess.run(
            [sys.executable, "-m", "gaintree", *arguments], check=True, capture_output=True
        )

    return {
        "fit": lambda: gt.fit(table),
        "CompactTreeClassifier.fit": lambda: gt.CompactTreeClassifier().fit(table, "label"),
        "predict": lambda: tree.predict(table),
        "predict_proba": lambda: tree.predict_proba(table),
        "predict_one": lambda: tree.predict_one(row),
        "explain": lambda: str(tree.explain(row)),
        "evaluate": lambda: str(gt.evaluate(table)),
        "steps": lambda: str(gt.steps(table)),
        "report": lambda: gt.report(table, path=folder / "report.html"),
        "entropy": lambda: gt.entropy(words),
        "gain_table": lambda: gt.gain_table(words),
        "split": lambda: gt.split(words, "x0", "north"),
        "build_tree": lambda: gt.build_tree(words),
        "read_table": lambda: gt.read_table(file),
        "gaintree fit": command("fit", file),
        "gaintree predict": command("predict", model, file, "-o", folder / "out.csv"),
        "gaintree evaluate": command("evaluate", file),
        "gaintree show": command("show", model, "--as", "sql"),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[14, 1_000, 100_000, 1_000_000])
    sizes = parser.parse_args().rows
    warnings.simplefilter("ignore")
    warm_up()
    seconds = {}
    for n_rows in sizes:
        with tempfile.TemporaryDirectory() as folder:
            for name, call in calls(shapes.mixed(n_rows), Path(folder)).items():
                # The first call of each imports its modules.
                if n_rows == sizes[0]:
                    call()
                seconds.setdefault(name, []).append(best_seconds(call, 0.2)[0])
    print_head("Call", *(f"{n_rows:,} rows" for n_rows in sizes))
    for name, times in seconds.items():
        print_row(f"`{name}`", *map(duration, times))


if __name__ == "__main__":
    main()
