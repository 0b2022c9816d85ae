import itertools

import accuracy
import numpy as np
import pandas as pd
import pytest
from learning import naive
from learning.tables import messy
from support import shared, weather

import gaintree as gt


@pytest.mark.filterwarnings("ignore::gaintree.GaintreeWarning")
def test_accuracy_size_and_log_loss_on_the_public_tables():
    tables = pd.read_csv(shared("tables.csv")).query("task == 'classification' and group == 'benchmark'")
    results = accuracy.overall(accuracy.measure(tables["name"].tolist()))
    assert len(tables) == 33
    assert results["accuracy"] >= 0.855
    assert results["leaves"] <= 15
    assert results["log_loss"] <= 0.47


def test_a_stump_says_why_and_how_to_get_the_full_tree():
    tree = gt.fit(weather())
    assert tree.n_leaves == 1
    assert "pruning" in str(tree)
    assert 'algorithm="id3"' in str(tree)


def test_noise_gives_a_single_leaf():
    table = messy(5000)
    assert gt.fit(table.assign(label=np.random.default_rng(1).permutation(table["label"]))).n_leaves == 1


def test_columns_that_tell_only_together_are_found():
    xor = [[a, b, a != b] for a in "pq" for b in "pq"] * 25
    assert gt.fit(xor).predict(xor).tolist() == [row[-1] for row in xor]


@pytest.mark.parametrize("seed", range(5))
def test_two_classes_get_the_best_of_all_groupings(seed):
    random = np.random.default_rng(seed)
    values = np.repeat(np.arange(6), 200)
    labels = random.random(1200) < random.random(6)[values]
    rows = [((value,), label, 1) for value, label in zip(values.tolist(), labels.tolist(), strict=True)]

    def gain(group):
        parts = [[row for row in rows if (row[0][0] in group) == side] for side in (True, False)]
        return naive.score(rows, parts, "gain")[0]

    tree = gt.fit({"x": values, "y": labels}, categorical="x", max_depth=1, prune=False)
    chosen = np.flatnonzero(tree.apply({"x": np.arange(6)}) == 1).tolist()
    groups = [group for size in range(1, 6) for group in itertools.combinations(range(6), size)]
    assert gain(chosen) == pytest.approx(max(map(gain, groups)))


@pytest.mark.parametrize(("label_when_missing", "n_leaves"), [("low", 2), ("high", 2), ("other", 3)])
def test_missing_numbers_join_the_side_they_resemble_or_stand_alone(label_when_missing, n_leaves):
    table = pd.DataFrame(
        {"x": [*range(60), *[None] * 20], "y": ["low"] * 30 + ["high"] * 30 + [label_when_missing] * 20}
    )
    tree = gt.fit(table)
    assert tree.n_leaves == n_leaves
    assert (tree.predict(table) == table["y"]).all()


def test_a_category_absent_at_a_node_follows_the_heavier_group():
    rows = [["a", "u", "p"]] * 40 + [["a", "v", "q"]] * 20 + [["b", value, "r"] for value in "uvw"] * 30
    assert gt.fit(rows).predict([["a", "w"]]).tolist() == ["p"]


@pytest.mark.parametrize("algorithm", ["compact", "c45"])
def test_max_leaves_and_min_leaf_hold(algorithm):
    table = messy(4000).drop(columns="many")
    whole = gt.fit(table, algorithm=algorithm).n_leaves
    sizes = [
        gt.fit(table, algorithm=algorithm, max_leaves=most).n_leaves for most in (1, 4, whole - 1, whole)
    ]
    assert sizes[0] == 1 < sizes[1] <= 4 <= sizes[2] < sizes[3] == whole
    assert gt.fit(table, algorithm=algorithm, min_leaf=300).model.nodes.weight.min() >= 300
