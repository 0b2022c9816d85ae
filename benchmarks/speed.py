"""Fit and predict beside the peers, from the DataFrame. A ratio is the peer's time over gaintree's.

python benchmarks/speed.py shapes [--rows N ...] [--only SHAPE ...]   generated tables
python benchmarks/speed.py public                                     real tables, against every peer
python benchmarks/speed.py threads                                    two threads against one
"""

import argparse
import math
import warnings
from functools import partial

import j48
import numpy as np
import pandas as pd
import peers
import polars as pl
from accuracy import DATA
from shapes import SHAPES
from timing import best_seconds, duration, print_head, print_row, times

import gaintree as gt

PUBLIC = ["adult", "census-income", "flights", "letter"]


def warm_up():
    table = SHAPES["30% missing"](20_000)
    for algorithm in ("compact", "c45") * 2:
        gt.fit(table, algorithm=algorithm).predict(table)
    peers.scikit_learn(table.head(100))
    peers.xgboost(table.head(100))


def has_two_classes(table):
    return table.iloc[:, -1].nunique() == 2


def chosen_shapes(arguments):
    return [(shape, n_rows) for n_rows in arguments.rows for shape in arguments.only or SHAPES]


def shapes(arguments):
    print_head("Table", "Rows", "scikit-learn", "XGBoost", "compact", "id3", "c45", "predict", "predict_one")
    for shape, n_rows in chosen_shapes(arguments):
        print_row(shape, f"{n_rows:,}", *_beside_peers(shape, n_rows))


def _beside_peers(shape, n_rows):
    """Each algorithm against the faster peer, then the full ID3 tree's predictions against scikit-learn's."""
    table = SHAPES[shape](n_rows)
    data = pl.from_pandas(table) if shape == "polars" else table
    weights = np.random.default_rng(0).uniform(0.5, 3, n_rows) if shape == "weights" else None
    sklearn, peer_predict = best_seconds(lambda: peers.scikit_learn(table, weights))
    xgboost = best_seconds(lambda: peers.xgboost(table, weights))[0] if has_two_classes(table) else math.inf
    cells, trees = [duration(sklearn), duration(xgboost) if xgboost < math.inf else "–"], {}
    for name in ("compact", "id3", "c45"):
        seconds, trees[name] = best_seconds(
            lambda name=name: gt.fit(data, algorithm=name, weights=weights, keep="all")
        )
        cells.append(f"{duration(seconds)}, {times(min(sklearn, xgboost) / seconds)}")
    tree, one = trees["id3"], table.head(1)
    row = one.iloc[0].to_dict()
    pairs = [
        (lambda: peer_predict(table), lambda: tree.predict(data)),
        (lambda: peer_predict(one), lambda: tree.predict_one(row)),
    ]
    return cells + [
        times(best_seconds(theirs, 0.15)[0] / best_seconds(ours, 0.15)[0]) for theirs, ours in pairs
    ]


def public(_):
    print_head(
        "Table",
        "compact",
        "scikit-learn",
        "XGBoost",
        "XGBoost, regularised",
        "LightGBM",
        "YDF",
        "C5.0",
        "c45",
        "J48",
    )
    for name in PUBLIC:
        print_row(name, *_beside_every_peer(pd.read_parquet(DATA / f"tables/{name}.parquet")))


def _beside_every_peer(table):
    compact, tree = best_seconds(lambda: gt.fit(table))
    c45, _ = best_seconds(lambda: gt.fit(table, algorithm="c45"))
    fits = [
        peers.scikit_learn,
        peers.xgboost,
        partial(peers.xgboost, is_full=False),
        lambda table: peers.lightgbm(table, tree.n_leaves),
        peers.ydf,
    ]
    able = fits if has_two_classes(table) else [peers.scikit_learn, peers.ydf]
    ratios = [
        times(best_seconds(partial(fit, table), 1)[0] / compact) if fit in able else "–" for fit in fits
    ]
    c50 = times(peers.c50_seconds(table) / compact) if peers.HAS_C50 else "not installed"
    weka = times(j48.build_seconds(table) / c45) if j48.IS_INSTALLED else "not installed"
    return duration(compact), *ratios, c50, duration(c45), weka


def threads(arguments):
    print_head("Table", "Rows", "compact", "id3", "c45")
    for shape, n_rows in chosen_shapes(arguments):
        table = SHAPES[shape](n_rows)
        print_row(shape, f"{n_rows:,}", *(_speed_up(table, name) for name in ("compact", "id3", "c45")))


def _speed_up(table, algorithm):
    one, two = (best_seconds(lambda n=n: gt.fit(table, algorithm=algorithm, n_jobs=n), 1)[0] for n in (1, 2))
    return f"{one / two:.2f}×"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["shapes", "public", "threads"])
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000])
    parser.add_argument("--only", nargs="+", choices=SHAPES)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    warm_up()
    {"shapes": shapes, "public": public, "threads": threads}[arguments.what](arguments)


if __name__ == "__main__":
    main()
