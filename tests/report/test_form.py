"""The form gives the answer that `predict` gives."""

import datetime as dt
import math
import random

import numpy as np
import pandas as pd
import pytest
from report.pages import page_of
from support import weather
from views.handmade import chain, of_every_kind

import gaintree as gt
from gaintree.model.nodes import BLEND
from gaintree.model.wording import value_text

pytestmark = pytest.mark.filterwarnings("ignore::gaintree.GaintreeWarning")

UNSEEN = "(another value)"
FILL_IN = """rows => rows.map(row => {
  const form = document.getElementById("row");
  for (const control of form.elements) {
    const text = row[control.name];
    const option = [...(control.options ?? [])].find(option => option.label === text);
    control.value = option ? option.value : text;
  }
  form.dispatchEvent(new Event("input"));
  const parts = [...document.querySelectorAll("#chances .part")];
  const widths = parts.map(part => parseFloat(part.style.width) / 100);
  return [document.getElementById("prediction").textContent, widths];
})"""


def assert_agrees(tab, tree, rows):
    typed = [{str(name): "" if v is None else value_text(v) for name, v in row.items()} for row in rows]
    table = pd.DataFrame(rows, dtype=object)
    answers = zip(
        tab.evaluate(FILL_IN, typed), tree.predict(table).tolist(), tree.predict_proba(table), strict=True
    )
    for row, ((shown, widths), label, probabilities) in zip(rows, answers, strict=True):
        assert shown == value_text(label), row
        assert widths == pytest.approx(probabilities[probabilities > 0], abs=1e-5), row


def probes(tree, steps, n_rows):
    """Rows of gaps, unseen categories, thresholds and their nearest neighbours."""
    choices = {}
    for place in tree.model.tested:
        feature = tree.model.schema.features[place]
        near = [UNSEEN] if feature.kind.is_categorical else [steps(value) for value in feature.values]
        choices[feature.name] = [None, *feature.values, *feature.values, *near]
    chance = random.Random(0)
    return [{name: chance.choice(values) for name, values in choices.items()} for _ in range(n_rows)]


def just_above(value):
    if isinstance(value, float):
        return math.nextafter(value, math.inf)
    if isinstance(value, int):
        return value + 1
    return (pd.Timestamp if isinstance(value, dt.date) else pd.Timedelta)(value) + pd.Timedelta(1, "ns")


def messy_table(n_rows=150):
    generator = np.random.default_rng(0)
    draws = generator.integers(0, 4, (8, n_rows))
    table = pd.DataFrame(
        {
            "text": np.array(["O'Brien", "<script>", "a\nb", "青绿"], object)[draws[0]],
            "size": pd.Categorical.from_codes(draws[1], ["S", "M", "L", "XL"], ordered=True),
            "tiny": np.array([-np.inf, 1e-6, 1.1e-6, 1e300])[draws[2]],
            "huge": pd.array(2**62 + draws[3], "Int64"),
            "day": pd.Timestamp("1969-12-30") + pd.to_timedelta(draws[4], "D"),
            "seen": pd.Timestamp("2024-03-31", tz="Europe/Paris") + pd.to_timedelta(draws[5], "h"),
            "wait": pd.to_timedelta(draws[6] * 20 - 50, "h"),
            "flag": pd.array(draws[7] > 1, "boolean"),
        }
    )
    table = table.mask(generator.random(table.shape) < 0.1)
    return table.assign(label=(draws // 2).sum(axis=0) % 3)


@pytest.mark.parametrize("algorithm", ["id3", "c45", "compact"])
def test_fitted_trees_on_every_kind_of_column(visit, tmp_path, algorithm):
    tree = gt.fit(pd.concat([messy_table()] * 4), algorithm=algorithm, prune=False, keep="all")
    assert len(tree.model.tested) == 8
    assert_agrees(visit(page_of(tree, tmp_path)), tree, probes(tree, just_above, 150))


def test_every_kind_of_node(visit, tmp_path):
    tree = gt.Tree(of_every_kind())
    assert_agrees(visit(page_of(tree, tmp_path)), tree, probes(tree, just_above, 400))


def test_blending_down_a_very_deep_tree(visit, tmp_path):
    tree = gt.Tree(chain(2000, BLEND, n_columns=2))
    rows = [{"x0": None, "x1": None}, {"x0": 1e9, "x1": 1e9}, {"x0": None, "x1": 1500}]
    assert_agrees(visit(page_of(tree, tmp_path)), tree, rows)


def test_a_zoned_column_reads_offsets_and_its_own_clock(visit, tmp_path):
    moments = pd.date_range("2024-01-01", periods=8, freq="h", tz="Asia/Shanghai")
    tree = gt.fit(pd.DataFrame({"at": moments, "late": moments.hour > 3}), algorithm="id3")
    tab = visit(page_of(tree, tmp_path))
    for moment in moments:
        assert_agrees(tab, tree, [{"at": moment.tz_convert("America/New_York")}])
        assert_agrees(tab, tree, [{"at": moment.tz_localize(None)}])


def test_a_column_of_many_categories_is_typed(visit, tmp_path):
    codes = [f"c{number}" for number in range(1200)]
    tree = gt.fit({"code": codes, "label": [len(code) for code in codes]}, algorithm="id3")
    tab = visit(page_of(tree, tmp_path))
    assert_agrees(tab, tree, [{"code": code} for code in ("c7", "c77", "c1199", "new", None)])
    tab.get_by_label("code").fill("c119")
    assert tab.locator("datalist option").count() == 11


def test_choosing_values_shows_the_path(visit, tmp_path):
    tab = visit(page_of(gt.fit(weather(), algorithm="id3"), tmp_path))
    assert "outlook is missing" in tab.inner_text("#path")
    tab.get_by_label("outlook").select_option("sunny")
    tab.get_by_label("humidity").select_option("high")
    assert tab.inner_text("#prediction") == "no"
    assert tab.locator("#path .branch").all_inner_texts() == [
        "All rows",
        "outlook = sunny",
        "humidity = high",
    ]
    assert tab.locator("#outline .reached").count() == 3


@pytest.mark.parametrize(
    ("column", "text"),
    [("x", "1,5"), ("x", "0x10"), ("day", "2023-02-29"), ("day", "1/2/2024"), ("wait", "-")],
)
def test_unreadable_input_gives_a_hint_and_no_answer(visit, tmp_path, column, text):
    tab = visit(page_of(gt.Tree(of_every_kind()), tmp_path))
    tab.get_by_label(column, exact=True).fill(text)
    assert tab.text_content("#prediction") == ""
    assert "such as" in tab.inner_text("#row")
