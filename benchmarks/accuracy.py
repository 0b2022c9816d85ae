"""Accuracy, size and log loss on the public tables and their folds, beside the peers' recorded results.

python benchmarks/accuracy.py [--algorithm compact] [--large] [--reshuffle SEED] [--chart FILE]
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import gaintree as gt

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
MEASURES = ["accuracy", "leaves", "log_loss"]
PEERS = {"r_c50": "C5.0", "weka_j48": "J48"}
CHARTED = PEERS | {"sklearn": "scikit-learn", "r_rpart": "rpart"}
BUDGETS = [8, 12, 16, 24, 32, 64, 128, None]


def cross_validate(name, seed=None, **options):
    table, folds = pd.read_parquet(DATA / f"tables/{name}.parquet"), np.load(DATA / f"folds/{name}.npy")
    labels = table.iloc[:, -1].to_numpy()
    if seed is not None:
        random = np.random.default_rng(seed)
        for label in set(labels):
            folds[labels == label] = random.permutation(folds[labels == label])
    results = []
    for fold in np.unique(folds):
        tree, test = gt.fit(table[folds != fold], **options), table[folds == fold]
        is_true = labels[folds == fold, None] == np.array(tree.classes, object)
        of_truth = (tree.predict_proba(test) * is_true).sum(axis=1)
        accuracy = np.mean(tree.predict(test) == labels[folds == fold])
        results.append((accuracy, tree.n_leaves, -np.log(np.maximum(of_truth, 1e-15)).mean()))
    return np.mean(results, axis=0)


def measure(names, seed=None, **options):
    return pd.DataFrame([cross_validate(name, seed, **options) for name in names], names, MEASURES)


def overall(results):
    means = results[MEASURES].mean()
    means["leaves"] = np.exp(np.log(results["leaves"]).mean())
    return means


def draw_chart(names, peers, path):
    """Accuracy against size: the compact tree under each `max_leaves`, and each peer's default."""
    from matplotlib import pyplot, ticker

    curve = pd.DataFrame([overall(measure(names, max_leaves=most)) for most in BUDGETS])
    points = {title: overall(peers[peers["peer"] == peer]) for peer, title in CHARTED.items()}
    points["gaintree c45"] = overall(measure(names, algorithm="c45"))
    points["gaintree id3"] = overall(measure(names, algorithm="id3"))
    figure, axes = pyplot.subplots(figsize=(6.4, 3.8), layout="constrained")
    axes.plot(curve["leaves"], curve["accuracy"], "o-", color="#0072B2", markersize=3)
    for title, point in (points | {"gaintree compact": curve.iloc[-1]}).items():
        colour = "#0072B2" if title.startswith("gaintree") else "#555555"
        place = point["leaves"], point["accuracy"]
        axes.plot(*place, "o", color=colour)
        offset = 0, -14 if title == "J48" else 6
        axes.annotate(title, place, offset, textcoords="offset points", color=colour, ha="center")
    axes.set(xscale="log", xlabel="Leaves (geometric mean)", ylabel="Mean accuracy", xlim=(4, 220))
    axes.margins(y=0.08)
    axes.set_xticks([5, 10, 20, 50, 100], ["5", "10", "20", "50", "100"])
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algorithm", default="compact")
    parser.add_argument("--large", action="store_true", help="census-income and flights instead of the 33")
    parser.add_argument("--reshuffle", type=int, help="deal the folds again with this seed")
    parser.add_argument("--chart", help="also draw accuracy against size in this file")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", gt.GaintreeWarning)

    tables = pd.read_csv(DATA / "tables.csv").query("task == 'classification'")
    names = tables["name"][tables["group"] == ("large" if arguments.large else "benchmark")].tolist()
    peers = pd.read_csv(DATA / "peers.csv").query("dataset in @names").set_index("dataset")
    ours = measure(names, arguments.reshuffle, algorithm=arguments.algorithm)
    beside = {title: peers[peers["peer"] == peer][MEASURES] for peer, title in PEERS.items()}
    print(pd.concat({"gaintree": ours} | beside, axis=1).round(3).to_string(), end="\n\n")
    summary = {"gaintree": overall(ours)} | {peer: overall(rows) for peer, rows in peers.groupby("peer")}
    print(pd.DataFrame(summary).T.round(4).to_string())
    if arguments.chart:
        draw_chart(names, peers, arguments.chart)


if __name__ == "__main__":
    main()
