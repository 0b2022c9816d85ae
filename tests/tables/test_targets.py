"""Labels, weights and rows reach the right place however they are handed over."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import weather

import gaintree as gt

FISH = [[1, 1, "yes"], [1, 1, "yes"], [1, 0, "no"], [0, 1, "no"], [0, 1, "no"]]
FISH_NAMES = ["no surfacing", "flippers"]
FISH_TREE = {"no surfacing": {0: "no", 1: {"flippers": {0: "no", 1: "yes"}}}}


def id3(*arguments, **options):
    return gt.fit(*arguments, algorithm="id3", **options)


def apart():
    table = weather()
    return table, table.iloc[:, :-1], table.iloc[:, -1]


@pytest.mark.parametrize(
    "spell",
    [
        lambda y: y,
        list,
        np.asarray,
        pd.Categorical,
        lambda y: pl.Series(list(y)),
        lambda y: y.to_frame(),
        lambda y: np.asarray(y)[:, None],
        lambda y: y.iloc[::-1],
        lambda y: y.set_axis(range(100, 114)),
    ],
)
def test_labels_may_come_apart_from_the_table(spell):
    table, features, labels = apart()
    tree = id3(table)
    assert id3(features, spell(labels)).to_dict() == tree.to_dict()
    assert gt.build_tree(features, spell(labels)) == gt.build_tree(table)
    assert gt.steps(features, spell(labels)).tree.to_dict() == tree.to_dict()
    assert gt.evaluate(features, spell(labels), tree=tree).accuracy == 1


def test_the_labels_own_column_is_no_feature():
    table, features, labels = apart()
    assert id3(table, labels.str.upper()).features == list(features)


def test_an_array_with_its_labels_predicts_by_position():
    _, features, labels = apart()
    rows = features.to_numpy()
    assert list(id3(rows, labels.to_numpy()).predict(rows)) == list(labels)
    assert id3(rows, list(labels), columns=features.columns).features == list(features)


@pytest.mark.parametrize("labels", [["yes", "no"], 1.5, {"yes"}, np.zeros((14, 2))])
def test_labels_that_do_not_fit_are_refused(labels):
    with pytest.raises(gt.GaintreeError, match="one label for each row"):
        gt.fit(weather(), labels)


def test_weights_follow_their_index():
    table, weights = weather(), pd.Series(range(1, 15))
    expected = str(id3(table, weights=weights.to_numpy()))
    assert str(id3(table, weights=weights.iloc[::-1])) == expected
    assert str(id3(table.iloc[::-1], weights=weights)) == expected
    stump = id3(table, max_depth=1)
    scores = [gt.evaluate(table, tree=stump, weights=w).accuracy for w in (weights, weights.iloc[::-1])]
    assert scores[0] == scores[1]


def test_names_without_the_targets_skip_its_position():
    label_first = [[row[-1], *row[:-1]] for row in FISH]
    assert gt.build_tree(label_first, 0, columns=FISH_NAMES) == FISH_TREE
    assert id3(label_first, 0, columns=FISH_NAMES).features == FISH_NAMES


def test_the_target_may_name_the_column_that_the_names_leave_out():
    assert gt.build_tree(FISH, "is_fish", columns=FISH_NAMES) == FISH_TREE
    tree = id3(FISH, "is_fish", columns=FISH_NAMES)
    assert gt.evaluate(FISH, tree=tree, columns=FISH_NAMES).accuracy == 1
    with pytest.raises(gt.GaintreeError, match="Did you mean 'flippers'"):
        gt.build_tree(FISH, "flipers", columns=FISH_NAMES)


def test_columns_of_a_multiindex_are_named_by_tuples():
    table = weather()
    names = [("day", name) for name in table]
    tree = id3(table.set_axis(pd.MultiIndex.from_tuples(names), axis=1), names[0], ignore=names[1])
    assert (tree.target, list(tree.ignored)) == (str(names[0]), [str(names[1])])


def test_a_dict_of_dicts_is_read_as_pandas_wrote_it():
    assert gt.build_tree(weather().to_dict()) == gt.build_tree(weather())


@pytest.mark.parametrize("convert", [lambda table: table, pl.from_pandas, pa.Table.from_pandas])
def test_a_table_of_one_row_is_a_row(convert):
    table, _, labels = apart()
    tree = id3(table)
    assert [tree.predict_one(convert(table.iloc[[row]])) for row in range(14)] == list(labels)
    with pytest.raises(gt.GaintreeError, match="14 rows"):
        tree.explain(convert(table))


@pytest.mark.parametrize("values", [pd.period_range("2020-01", periods=3, freq="M"), [b"a", b"b", b"c"]])
def test_periods_and_bytes_are_read_alike_in_a_table_and_in_a_row(values):
    table = pd.DataFrame({"x": values, "y": list("pqr")})
    tree, rows, exported = id3(table), table.to_dict("records"), {}
    exec(tree.to_python(), exported)
    assert list(tree.predict(rows)) == list(map(tree.predict_one, rows)) == list("pqr")
    assert list(map(exported["predict"], rows)) == list("pqr")
    assert len(gt.split(table, "x", values[1])) == 1


def test_postgres_answers_to_its_full_name():
    tree = id3(weather())
    assert tree.to_sql("postgresql") == tree.to_sql("postgres")


def test_intervals_match_though_a_gap_turns_their_bounds_into_floats():
    table = pd.DataFrame({"x": pd.cut([1, 5, 15, np.nan], [0, 2, 10, 20]), "y": list("pqrs")})
    rows, exported = table.to_dict("records"), {}
    for tree in (id3(table), id3(rows)):
        exec(tree.to_python(), exported)
        assert list(tree.predict(table)) == list(map(tree.predict_one, rows)) == list("pqrs")
        assert list(map(exported["predict"], rows)) == list("pqrs")
