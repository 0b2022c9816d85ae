import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from learning.tables import ALGORITHMS

import gaintree as gt


def fit_between(low, high, algorithm, dtype=None):
    table = pd.DataFrame({"x": pd.Series([low, high] * 10, dtype=dtype), "y": ["low", "high"] * 10})
    tree = gt.fit(table, algorithm=algorithm)
    assert tree.predict(table).tolist() == table["y"].tolist()
    assert [tree.predict_one({"x": x}) for x in (low, high)] == ["low", "high"]
    return tree.model.schema.features[0].values[0]


@pytest.mark.parametrize(
    ("low", "high", "id3", "compact"),
    [
        (0.36, 0.403, 0.3815, 0.38),
        (2, 3, 2.5, 2.5),
        (17, 62, 39.5, 40),
        (-0.1, 0.3, 0.1, 0),
        (1.1e-30, 1.3e-30, 1.2e-30, 1.2e-30),
        (1.0, np.inf, 1.0, 1.0),
        (-np.inf, 1.0, -np.inf, -np.inf),
        (2**53, 2**53 + 1, 2**53, 2**53),
        (2**64 - 3, 2**64 - 1, 2**64 - 2, 2**64 - 2),
        (10**30, 10**30 + 1, 10**30, 10**30),
        (dt.date(2020, 1, 1), dt.date(2020, 1, 6), dt.date(2020, 1, 3), dt.date(2020, 1, 3)),
        (dt.timedelta(minutes=10), dt.timedelta(hours=3), dt.timedelta(hours=1), dt.timedelta(hours=1)),
    ],
)
def test_thresholds(low, high, id3, compact):
    assert [fit_between(low, high, algorithm) for algorithm in ALGORITHMS] == [id3, low, compact]


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True), st.sampled_from(ALGORITHMS))
def test_any_two_floats_are_told_apart(pair, algorithm):
    assert min(pair) <= fit_between(*sorted(pair), algorithm) < max(pair)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("low", "high"),
    [
        (1.0, np.nextafter(1.0, 2)),
        (pd.Timestamp("2020-01-01 00:00:00.000000001"), pd.Timestamp("2020-01-01 00:00:00.000000002")),
        (
            pd.Timestamp("2020-03-29 01:30", tz="Europe/Paris"),
            pd.Timestamp("2020-03-29 03:00", tz="Europe/Paris"),
        ),
        (pd.Timedelta(1), pd.Timedelta(2)),
        (dt.date(1, 1, 1), dt.date(9999, 1, 1)),
    ],
)
def test_close_and_far_values_are_told_apart(low, high, algorithm):
    assert low <= fit_between(low, high, algorithm) < high


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_infinities_beside_huge_integers(algorithm):
    table = {"x": [-np.inf, 0, 2**70, 2**70 + 1, np.inf] * 10, "y": list("pqrst") * 10}
    assert gt.fit(table, algorithm=algorithm).predict(table).tolist() == table["y"]


def test_dates_are_compared_whatever_their_unit_or_spelling():
    days = pd.to_datetime(["2020-01-01", "2020-01-06"] * 10)
    tree = gt.fit({"x": days.as_unit("s"), "y": ["early", "late"] * 10})
    assert "x <= 2020-01-03" in str(tree)
    for spelt in (days.as_unit("ns"), days.date, days.strftime("%Y-%m-%d"), days.tz_localize("Asia/Tokyo")):
        assert tree.predict({"x": spelt[:2]}).tolist() == ["early", "late"]


@pytest.mark.parametrize("algorithm", ["c45", "compact"])
def test_an_ordered_categorical_is_cut_in_its_order(algorithm):
    sizes = pd.Categorical(["S", "M", "L", "XL"] * 10, ["XS", "S", "M", "L", "XL"], ordered=True)
    tree = gt.fit({"size": sizes, "y": list("ppqq") * 10}, algorithm=algorithm)
    assert tree.n_leaves == 2
    assert tree.predict({"size": ["XL", "S", "L", "M"]}).tolist() == list("qpqp")


def test_float32_decimals_give_the_midpoint_of_the_decimals():
    table = {"x": np.array([0, 0.1, 0.381, 0.382], np.float32), "y": [0, 1, 1, 0]}
    rules = gt.fit(table, algorithm="id3").rules()["rule"]
    assert list(rules) == ["x <= 0.05", "0.05 < x <= 0.3815", "x > 0.3815"]
