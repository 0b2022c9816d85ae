"""The figures and trees that the books print."""

import math
import re
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared, shared_table, weather

import gaintree as gt


def _figure(name, figure):
    table = shared_table(name)
    what, feature = re.match(r"(\w+)(?:\((.+?)\))?", figure).groups()
    if branch := re.search(r" at (\w+)=(\w+)", figure):
        table = gt.split(table, *branch.groups())
    if known := re.search(r"with (\w+) known", figure) or ("those rows" in figure and (None, feature)):
        table = table[table[known[1]].notna()]
    if what == "entropy":
        return gt.entropy(table)
    if feature == "编号":
        table.insert(0, feature, range(len(table)))
    if table[feature].isna().any() or table[feature].dtype.kind == "f":
        # C4.5's rule for missing values and the cuts of numbers belong to the learners.
        working = gt.steps(table, algorithm="c45" if table[feature].isna().any() else "id3").to_frame()
        return working[working["step"] == 1].set_index("feature").loc[feature, what]
    if what == "gain":
        assert gt.information_gain(table, feature) == pytest.approx(gt.gain_table(table).loc[feature, what])
    return gt.gain_table(table).loc[feature, what]


def test_every_figure_in_the_books():
    figures = pd.read_csv(shared("textbook-figures.csv"))
    found = {(name, figure): _figure(name, figure) for name, figure, _ in figures.to_numpy()}
    assert found == pytest.approx(
        {(name, figure): value for name, figure, value in figures.to_numpy()}, abs=1e-6
    )


def test_the_watermelon_tree():
    colour = {"色泽": {"乌黑": {"触感": {"硬滑": "是", "软粘": "否"}}, "青绿": "是"}}
    assert gt.build_tree(shared_table("watermelon-2.0")) == {
        "纹理": {
            "模糊": "否",
            "清晰": {"根蒂": {"硬挺": "否", "稍蜷": colour, "蜷缩": "是"}},
            "稍糊": {"触感": {"硬滑": "否", "软粘": "是"}},
        }
    }


def test_the_weather_tree_without_wind():
    table = weather().drop(columns="windy")
    by_humidity = {"humidity": {"high": "no", "normal": "yes"}}
    rainy = {"temperature": {"cool": "no", "mild": by_humidity}}
    assert gt.build_tree(table) == {"outlook": {"overcast": "yes", "sunny": by_humidity, "rainy": rainy}}
    assert gt.build_tree(table, max_depth=2)["outlook"]["rainy"] == {
        "temperature": {"cool": "no", "mild": "yes"}
    }
    assert gt.build_tree(table, min_gain=0.3) == "yes"


def test_rounding_does_not_break_a_tie():
    assert gt.best_feature([list(row) for row in "pwY puN rwY quY pvY rvN qwN rvN".split()]) == 0  # noqa: SIM905


def test_columns_after_a_perfect_one_are_scored_too():
    rows = [["a", "x", "p", 0], ["a", "x", "q", 0], ["b", "y", "q", 1], ["b", "y", "q", 1]]
    assert gt.gain_table(rows)["gain"].tolist() == pytest.approx([1, 1, 0.311278], abs=1e-6)


def _entropy(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def _by_hand(rows, names):
    """The recursion that a student writes with these functions."""
    if gt.entropy(rows) == 0 or all(row[:-1] == rows[0][:-1] for row in rows):
        return gt.majority([row[-1] for row in rows])
    best = gt.best_feature(rows, columns=names)
    values, rest = {row[names.index(best)] for row in rows}, [name for name in names if name != best]
    return {best: {value: _by_hand(gt.split(rows, best, value, columns=names), rest) for value in values}}


_CELL = st.sampled_from(["a", "b", "c", None])


@given(st.lists(st.tuples(_CELL, _CELL, st.sampled_from([0.5, 1.5, 7.25]), st.integers(0, 2)), min_size=1))
def test_the_functions_follow_their_definitions_and_add_up_to_the_tree(rows):
    labels, gains = [row[-1] for row in rows], gt.gain_table(rows)
    assert gt.entropy(rows) == pytest.approx(_entropy(labels))
    for place in range(3):
        values = [row[place] for row in rows]
        joint = _entropy(list(zip(values, labels, strict=True)))
        assert gains["gain"][place] == pytest.approx(_entropy(labels) + _entropy(values) - joint, abs=1e-9)
        assert gains["split_info"][place] == pytest.approx(_entropy(values), abs=1e-9)
    assert _by_hand(rows, list("xyz")) == gt.build_tree(rows, columns=list("xyz"))
