import re

import j48
import numpy as np
import pandas as pd
import pytest
from learning.tables import messy
from support import SHARED, require, shared, shared_table

import gaintree as gt
from gaintree.kernels.estimates import estimated_errors
from gaintree.learning.workspace import make_rules
from gaintree.model.conditions import walk
from gaintree.model.settings import Settings

NAMES = sorted(path.name.removesuffix(".j48.txt") for path in SHARED.glob("weka/*.j48.txt")) or ["absent"]
BRANCH = re.compile(r"((?:\|   )*)(.+?) (=|<=|>) (.+?)(?:: (.+) \(([\d.]+)(?:/([\d.]+))?\))?")


def wekas_branches(printed):
    """Each branch's depth, test and label, and each leaf's weight and errors."""
    tests, counts = [], []
    for line in printed.partition("Number of Leaves")[0].splitlines():
        if found := BRANCH.fullmatch(line):
            bars, feature, relation, value, label, weight, errors = found.groups()
            tests.append(
                (len(bars) // 4, feature, relation, value if relation == "=" else float(value), label)
            )
            counts += [float(weight), float(errors or 0)] if label else []
    return tests, counts


def our_branches(model, tolerance):
    tests, counts = [], []
    for node, depth, condition, _ in list(walk(model))[1:]:
        feature, parent = condition.feature, model.nodes.parent[node]
        branch = node - model.nodes.first_child[parent]
        if feature.kind.is_categorical:
            relation, value = "=", str(feature.values[branch])
        else:
            threshold = feature.value(model.nodes.records["cut"][parent])
            relation, value = ("<=", ">")[branch], pytest.approx(threshold, abs=tolerance)
        is_leaf = not model.nodes.children(node)
        tests.append((depth - 1, feature.name, relation, value, str(model.label(node)) if is_leaf else None))
        if is_leaf:
            weight = model.nodes.weight[node]
            counts += [weight, weight - max(model.nodes.counts_of(node).values(), default=0)]
    return tests, counts


def assert_same_tree(table, printed, prune, tolerance=6e-7):
    """Weka prints thresholds to six decimals, and counts to two."""
    tree = gt.fit(table, algorithm="c45", keep="all", prune=prune)
    (tests, counts), (wekas_tests, wekas_counts) = (
        our_branches(tree.model, tolerance),
        wekas_branches(printed),
    )
    assert tests == wekas_tests
    assert counts == pytest.approx(wekas_counts, abs=0.00501)


def assert_same_as_running_weka(table, prune):
    require(j48.IS_INSTALLED, "Java and Debian's weka package")
    assert_same_tree(table, j48.run(table, *([] if prune else ["-U"])), prune)


@pytest.mark.parametrize("suffix", ["j48", "j48u"])
@pytest.mark.parametrize("name", [name for name in NAMES if name != "glass"])
def test_gives_wekas_tree(name, suffix):
    printed = shared(f"weka/{name}.{suffix}.txt").read_text(encoding="utf-8")
    # Of values within 1e-6 of each other, which segment has, J48 takes any as the threshold.
    assert_same_tree(shared_table(name), printed, suffix == "j48", 2e-6 if name == "segment" else 6e-7)


@pytest.mark.parametrize("prune", [True, False])
def test_gives_wekas_tree_on_glass_once_its_gaps_are_wide_enough_for_j48(prune):
    """J48 never cuts between values that are 1e-5 apart."""
    table = shared_table("glass")
    assert_same_as_running_weka(table.assign(RI=(table["RI"] * 1e5).round()), prune)


@pytest.mark.parametrize("seed", range(4))
def test_gives_wekas_tree_on_generated_tables(seed):
    table = messy(3000, seed, n_classes=2 + seed).round(3)
    assert_same_as_running_weka(table.assign(many=table["many"].str[: 2 + seed % 2]), prune=True)


@pytest.mark.parametrize(
    ("weight", "errors", "expected"),
    [(6, 0, 1.2378), (16, 1, 2.4757), (100, 10, 12.7496), (4, 0.5, 1.6718), (0, 0, 0), (2.4, 2, 2.4)],
)
def test_estimated_errors(weight, errors, expected):
    rules = make_rules(Settings.of("c45"), 2, 100.0)
    assert estimated_errors(rules, weight, errors) == pytest.approx(expected, abs=1e-4)


def test_a_missing_value_is_shared_in_training_and_blended_in_prediction():
    table = pd.DataFrame({"a": ["x"] * 6 + ["z"] * 3 + [None] * 3, "y": ["p"] * 6 + ["q"] * 6})
    tree = gt.fit(table, algorithm="c45", prune=False)
    assert tree.model.nodes.weight.tolist() == pytest.approx([12, 8, 4])
    asked = pd.DataFrame({"a": ["x", "z", None]})
    assert tree.predict_proba(asked) == pytest.approx(np.array([[0.75, 0.25], [0, 1], [0.5, 0.5]]))
    assert tree.apply(asked).tolist() == [1, 2, 0]


def test_the_threshold_is_a_value_of_the_table():
    table = pd.DataFrame({"x": [1, 2, 3, 4, 20, 21, 22, 23], "y": list("ppppqqqq")})
    assert gt.fit(table, algorithm="c45").model.schema.features[0].values == (4,)
