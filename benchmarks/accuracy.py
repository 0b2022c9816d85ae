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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algorithm", default="compact")
    parser.add_argument("--large", action="store_true", help="census-income and flights instead of the 33")
    parser.add_argument("--reshuffle", type=int, help="deal the folds again with this seed")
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


if __name__ == "__main__":
    main()
