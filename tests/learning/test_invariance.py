"""The tree depends on the data alone."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from learning.tables import ALGORITHMS, fingerprint, messy
from support import require

import gaintree as gt

pytestmark = pytest.mark.parametrize("algorithm", ALGORITHMS)


@pytest.mark.parametrize("n_classes", [2, 40])
def test_threads_and_row_order(algorithm, n_classes):
    table = messy(60_000, n_classes=n_classes, missing=0.004)
    table["weight"] = np.random.default_rng(0).random(len(table)) * 3
    expected = fingerprint(gt.fit(table, "label", algorithm, weights="weight", n_jobs=1))
    for n_jobs in (2, 5):
        shuffled = table.sample(frac=1, random_state=n_jobs)
        assert fingerprint(gt.fit(shuffled, "label", algorithm, weights="weight", n_jobs=n_jobs)) == expected


def test_a_weight_counts_as_repetition(algorithm):
    table = messy(1500, missing=0 if algorithm == "c45" else 0.1)
    times = np.random.default_rng(1).integers(0, 4, len(table))
    repeated = gt.fit(table.loc[table.index.repeat(times)], algorithm=algorithm)
    assert fingerprint(gt.fit(table, algorithm=algorithm, weights=times)) == fingerprint(repeated)


def test_childrens_class_weights_add_up_to_their_parents(algorithm):
    nodes = gt.fit(messy(5000), algorithm=algorithm, prune=False).model.nodes
    weights = nodes.class_weights(np.arange(len(nodes)), 3)
    added = np.zeros_like(weights)
    np.add.at(added, nodes.parent[1:], weights[1:])
    inner = nodes.n_children > 0
    assert inner.sum() > 3
    assert added[inner] == pytest.approx(weights[inner])
    assert weights.sum(axis=1) == pytest.approx(nodes.weight)


def test_the_scale_of_a_column_does_not_matter(algorithm):
    table = messy(1000)
    answers = []
    for scale in (1e-9, 1, 1e9, 1e-200):
        scaled = table.assign(real=table["real"] * scale)
        answers.append(gt.fit(scaled, algorithm=algorithm).apply(scaled).tolist())
    assert all(answer == answers[0] for answer in answers)


def fit_messy(algorithm):
    return fingerprint(gt.fit(messy(30_000), algorithm=algorithm, n_jobs=2))


def test_fitting_from_several_threads(algorithm):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(fit_messy, [algorithm] * 3)) == [fit_messy(algorithm)] * 3


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_fitting_after_a_fork(algorithm):
    require(hasattr(os, "fork"), "a system that forks")
    expected = fit_messy(algorithm)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit_messy, [algorithm]).get(timeout=120) == expected


def test_plain_python_gives_the_compiled_tree(algorithm, tmp_path):
    table = messy(150)
    table.to_pickle(tmp_path / "table")
    script = (
        "import sys, pandas, gaintree; table = pandas.read_pickle('table');"
        f"tree = gaintree.fit(table, algorithm={algorithm!r}); tree.save('model.json');"
        "print(tree.apply(table).tolist()); assert 'numba' not in sys.modules"
    )
    environment = os.environ | {"GAINTREE_CACHE_DIR": str(tmp_path / "empty")}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    gt.fit(messy(30_000), algorithm=algorithm)
    compiled = gt.fit(table, algorithm=algorithm)
    assert str(gt.load(tmp_path / "model.json")) == str(compiled)
    assert printed.strip() == str(compiled.apply(table).tolist())
