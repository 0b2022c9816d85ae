"""The ways that people hold a table."""

import datetime as dt
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import WEATHER, weather

import gaintree as gt

NAMES = ["outlook", "temperature", "humidity", "windy"]
FORMS = {
    "pandas": lambda table: table.set_axis([7] * len(table)),
    "categorical": lambda table: table.astype("category"),
    "polars": pl.from_pandas,
    "lazy": lambda table: pl.from_pandas(table).lazy(),
    "arrow": pa.Table.from_pandas,
    "columns": lambda table: table.to_dict("list"),
    "series": lambda table: dict(table.items()),
    "dicts": lambda table: table.to_dict("records"),
    "records": lambda table: table.to_records(index=False),
}
UNNAMED = {
    "lists": lambda table: table.to_numpy().tolist(),
    "tuples": lambda table: list(table.itertuples(index=False, name=None)),
    "array": lambda table: table.to_numpy(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_named_table_keeps_its_kind(form):
    table = FORMS[form](weather()[["play", *NAMES]])
    assert gt.build_tree(table, "play") == gt.build_tree(weather())
    assert gt.entropy(table, "play") == pytest.approx(0.940286, abs=1e-6)
    sunny = gt.split(table, "outlook", "sunny")
    assert type(sunny) is type(table)
    assert gt.gain_table(sunny, "play").index.tolist() == NAMES[1:]
    assert (gt.best_feature(sunny, "play"), gt.majority(sunny, "play")) == ("humidity", "no")


@pytest.mark.parametrize("form", UNNAMED)
@pytest.mark.parametrize("names", [NAMES, [*NAMES, "play"]])
def test_rows_take_their_names_from_columns(form, names):
    rows, given = UNNAMED[form](weather()), list(names)
    assert gt.build_tree(rows, columns=given) == gt.build_tree(rows, given) == gt.build_tree(weather())
    assert gt.information_gain(rows, "windy", columns=given) == gt.information_gain(rows, 3)
    sunny = gt.split(rows, "outlook", "sunny", columns=given)
    assert (type(sunny), type(sunny[0]), len(sunny)) == (type(rows), type(rows[0]), 5)
    assert list(sunny[0]) == ["hot", "high", "false", "no"]
    assert len(gt.split(rows, -1, "yes")) == 9
    assert given == names


def test_a_file():
    assert gt.build_tree(WEATHER) == gt.build_tree(weather())
    assert gt.split(WEATHER, "outlook", "sunny").index.tolist() == [0, 1, 7, 8, 10]


@pytest.mark.parametrize(
    "form", [list, tuple, iter, np.array, pd.Series, pd.Categorical, pl.Series, pa.array]
)
def test_plain_labels(form):
    assert gt.entropy(form([1, 0, 0, 1])) == 1
    label = gt.majority(form([2, 1, 1, 2, 0]))
    assert (label, type(label)) == (1, int)


def test_a_tie_goes_to_the_smallest_label_whatever_the_order_of_the_levels():
    assert gt.majority(pd.Categorical(["b", "a"], ["b", "a"], ordered=True)) == "a"


def test_every_column_is_used_as_categories():
    table = pd.DataFrame({"id": range(40), "size": np.arange(40) / 7, "label": [0, 1] * 20})
    assert gt.gain_table(table)["gain"].tolist() == pytest.approx([1, 1])
    assert json.loads(json.dumps(gt.build_tree(table))) == {"id": {str(row): row % 2 for row in range(40)}}
    assert gt.entropy(table, "size") == pytest.approx(np.log2(40))


@pytest.mark.parametrize(
    "values", [[1, 2], [0.1, 0.2], ["a", "b"], [True, False], [dt.date(2020, 1, 1), dt.date(2020, 1, 2)]]
)
def test_split_finds_values_of_every_type_and_gaps(values):
    table = pd.DataFrame({"x": [*values, None, values[0]], "y": list("abcd")})
    assert gt.split(table, "x", values[0])["y"].tolist() == ["a", "d"]
    assert gt.split(table, "x", None)["y"].tolist() == gt.split(table, "x", np.nan)["y"].tolist() == ["c"]


def test_an_empty_subset_has_no_entropy_and_no_majority():
    nothing = gt.split(weather(), "outlook", "snowy")
    assert nothing.shape == (0, 4)
    assert gt.entropy(nothing) == gt.entropy([]) == 0
    with pytest.raises(gt.GaintreeError, match="no labels"):
        gt.majority(nothing["play"])


def test_rows_without_a_label_are_left_out():
    with pytest.warns(gt.GaintreeWarning, match="1 row without a label"):
        assert gt.entropy(["a", None, "b"]) == 1


def test_mistakes_are_named():
    with pytest.raises(gt.GaintreeError, match="Did you mean 'outlook'"):
        gt.information_gain(weather(), "outlok")
    with pytest.raises(gt.GaintreeError, match="'play' is the target"):
        gt.information_gain(weather(), "play")
    with pytest.raises(gt.GaintreeError, match="no feature left"):
        gt.best_feature(weather()[["play"]])
    assert gt.gain_table(weather()[["play"]]).empty
