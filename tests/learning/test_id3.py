import itertools
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from learning import naive
from learning.tables import ALGORITHMS, messy
from support import shared, shared_table, weather

import gaintree as gt

CATEGORICAL_TABLES = [
    "mushroom",
    "car",
    "nursery",
    "vote",
    "soybean",
    "splice",
    "kr-vs-kp",
    "tic-tac-toe",
    "breast-cancer",
    "primary-tumor",
    "audiology",
    "weather-nominal",
    "contact-lenses",
    "watermelon-2.0",
    "watermelon-2.0-alpha",
    "lihang-loan",
]
WEKA_TABLES = (
    "car contact-lenses kr-vs-kp lihang-loan nursery splice tic-tac-toe watermelon-2.0 weather-nominal"
)


def id3(data, **options):
    return gt.fit(data, algorithm="id3", **options)


def naive_rows(table):
    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return [(row[:-1], row[-1], 1) for row in cells]


@st.composite
def weighted_rows(draw):
    category, number = st.sampled_from([*"abc", None]), st.sampled_from([-1.5, 0.0, 1e-9, 2.0, 7.0, None])
    row = st.tuples(st.tuples(category, number, category, number), st.sampled_from("xyz"), st.integers(1, 3))
    return draw(st.lists(row, min_size=1, max_size=30))


@given(
    weighted_rows(),
    st.sampled_from(["gain", "gain_ratio", "gini"]),
    st.sampled_from([None, 0, 2]),
    st.sampled_from([0, 3]),
)
def test_equals_the_naive_learner(rows, criterion, max_depth, min_leaf):
    options = {"criterion": criterion, "max_depth": max_depth, "min_leaf": min_leaf}
    tree = id3([[*values, label] for values, label, _ in rows], weights=[row[2] for row in rows], **options)
    assert naive.outline(tree) == naive.grow(rows, {1, 3}, **options)


def test_equals_the_naive_learner_on_columns_of_many_values():
    table = messy(400)
    assert naive.outline(id3(table, keep="all")) == naive.grow(naive_rows(table), {2, 3, 4})
    table = table.drop(columns="many")
    assert naive.outline(id3(table)) == naive.grow(naive_rows(table), {1, 2, 3})


@pytest.mark.parametrize("name", CATEGORICAL_TABLES)
def test_equals_the_naive_learner_on_public_tables(name):
    table = shared_table(name)
    assert naive.outline(id3(table, keep="all", categorical="all")) == naive.grow(naive_rows(table))


def weka_id3(name):
    root, parents = {}, {}
    for line in shared(f"weka/{name}.id3.txt").read_text(encoding="utf-8").splitlines():
        if found := re.fullmatch(r"((?:\|  )*)(.+?) = (.+?)(?:: (.+))?", line):
            depth, (feature, value, label) = len(found[1]) // 3, found.groups()[1:]
            if label != "null":
                parents[depth + 1] = child = {}
                parents.get(depth, root).setdefault(feature, {})[value] = label or child
    return root


def differences(ours, theirs, rows):
    """The rows of each topmost node where the two trees part, with the column that each chose."""
    if ours == theirs:
        return []
    own, other = (next(iter(tree)) if isinstance(tree, dict) else None for tree in (ours, theirs))
    if own != other or own is None:
        return [(rows, own, other)]
    groups = rows.groupby(own, observed=True)
    return [d for value, part in groups for d in differences(ours[own][value], theirs[own][value], part)]


@pytest.mark.parametrize("name", WEKA_TABLES.split())
def test_differs_from_wekas_id3_only_at_ties_and_zero_gain(name):
    table = shared_table(name).astype(str)
    for rows, own, other in differences(id3(table, keep="all").to_dict(), weka_id3(name), table):

        def gain(column, rows=rows):
            return naive.score(naive_rows(rows), [naive_rows(p) for _, p in rows.groupby(column)], "gain")[0]

        # Weka stops at zero gain, and lets rounding break a tie where we take the first column.
        assert gain(own) == pytest.approx(0 if other is None else gain(other), abs=1e-10)
        assert other is None or list(table).index(own) < list(table).index(other)


def test_weather():
    assert id3(weather()).to_dict() == {
        "outlook": {
            "overcast": "yes",
            "rainy": {"windy": {"false": "yes", "true": "no"}},
            "sunny": {"humidity": {"high": "no", "normal": "yes"}},
        }
    }


def test_rounding_does_not_break_a_tie():
    rows = [list(row) for row in ["pwY", "puN", "rwY", "quY", "pvY", "rvN", "qwN", "rvN"]]
    assert next(iter(id3(rows, columns=["first", "second"]).to_dict())) == "first"


def test_zero_gain_splits_unless_min_gain_forbids():
    xor = [[a, b, a ^ b] for a in (0, 1) for b in (0, 1)]
    assert id3(xor).predict(xor).tolist() == [0, 1, 1, 0]
    assert id3(xor, min_gain=0).n_leaves == 1


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("columns", "label", "reason"),
    [
        ({"a": ["x"], "y": ["p"]}, "p", "same class"),
        ({"a": list("xyzw"), "y": list("pppp")}, "p", "same class"),
        ({"a": list("xxxx"), "b": [1.0] * 4, "y": list("qpqp")}, "p", "no column differs"),
        ({"a": [None] * 3, "b": [np.nan] * 3, "y": list("qpq")}, "q", "no column differs"),
        ({"y": list("qpq")}, "q", "no column differs"),
    ],
)
def test_tables_with_nothing_to_split(algorithm, columns, label, reason):
    tree = gt.fit(pd.DataFrame(columns), algorithm=algorithm)
    assert (tree.n_leaves, tree.depth, tree.to_dict()) == (1, 0, label)
    assert set(tree.predict(pd.DataFrame(columns))) == {label}
    assert reason in tree.notes[0]


def test_conflicting_duplicates_end_in_a_majority_leaf():
    tree = id3({"a": list("xxxzz"), "y": list("qpqqp")})
    assert tree.to_dict() == {"a": {"x": "q", "z": "p"}}


def test_missing_has_its_own_branch():
    assert id3({"a": ["x", None, "z"], "y": list("pqr")}).to_dict() == {"a": {"x": "p", "z": "r", None: "q"}}
    numbers = {"a": [1.0, None, 3.0], "y": list("pqr")}
    assert id3(numbers).predict(numbers).tolist() == list("pqr")


def test_a_tree_2000_deep_predicts_and_pickles():
    table = pd.DataFrame({"x": np.arange(2001), "y": np.arange(2001) % 2})
    tree = pickle.loads(pickle.dumps(id3(table)))
    assert tree.depth == 2000
    assert (tree.predict(table) == table["y"]).all()
    assert [tree.predict_one({"x": x}) for x in (999, 1000, 2000)] == [1, 0, 0]


def test_importances_are_shares_of_the_entropy_removed():
    importances = id3(weather()).importances
    assert importances.to_dict() == pytest.approx(
        {"outlook": 0.24675 / 0.940286, "temperature": 0, "humidity": 0.36879, "windy": 0.36879}, abs=1e-5
    )


def test_max_leaves_keeps_the_subtree_with_the_fewest_errors():
    table = messy(60, missing=0)[["few", "whole", "label"]]

    def cuts(node):
        """Every (leaves, errors) that cutting this subtree back can give."""
        weights, _, children = node
        as_leaf = {(1, sum(weights.values()) - max(weights.values()))}
        ways = itertools.product(*map(cuts, children)) if children else []
        return as_leaf | {tuple(map(sum, zip(*way, strict=True))) for way in ways}

    possible = cuts(naive.outline(id3(table)))
    for most in range(1, 12):
        tree = id3(table, max_leaves=most)
        errors = (tree.predict(table) != table["label"]).sum()
        assert (errors, tree.n_leaves) == min((e, leaves) for leaves, e in possible if leaves <= most)
