"""Every spelling of a table gives one tree, and bad input names its cause."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from learning.tables import ALGORITHMS, fingerprint, messy
from support import weather

import gaintree as gt


def with_text_as(table, dtype):
    return table.astype(dict.fromkeys(["few", "many", "label"], dtype))


def with_none(table):
    return table.astype(object).where(table.notna(), None)


def shuffled_levels(table):
    levels = [*table["few"].dropna().unique()[::-1], "unused"]
    return table.assign(few=pd.Categorical(table["few"], levels))


def in_chunks(table):
    arrow = pa.Table.from_pandas(pd.concat([table.head(3), table]), preserve_index=False)
    return pa.concat_tables([arrow.slice(3, 50), arrow.slice(53)])


SPELLINGS = {
    "object": lambda table: table.astype(object),
    "fresh strings": lambda table: with_none(table).map(lambda v: "".join(v) if isinstance(v, str) else v),
    "python strings": lambda table: with_text_as(table, "string[python]"),
    "categorical": lambda table: with_text_as(table, "category"),
    "shuffled levels": shuffled_levels,
    "nullable": lambda table: table.convert_dtypes(),
    "arrow-backed": lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
    "odd index": lambda table: table.set_axis(["same"] * len(table)),
    "polars": pl.from_pandas,
    "lazy polars": lambda table: pl.from_pandas(table).lazy(),
    "polars categorical": lambda table: pl.from_pandas(with_text_as(table, "category")),
    "arrow": pa.Table.from_pandas,
    "arrow chunks": in_chunks,
    "arrow dictionary chunks": lambda table: in_chunks(with_text_as(table, "category")),
    "arrow views": lambda table: pa.table(pl.from_pandas(table)),
    "dict of lists": lambda table: table.to_dict("list"),
    "dict of series": dict,
    "list of dicts": lambda table: with_none(table).to_dict("records"),
}


@pytest.mark.parametrize("n_rows", [120, 6000])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_one_tree(spelling, n_rows):
    table = messy(n_rows)
    spelt = SPELLINGS[spelling](table)
    expected, tree = (gt.fit(data, algorithm="id3", keep="all") for data in (table, spelt))
    assert fingerprint(tree) == fingerprint(expected)
    assert tree.apply(spelt).tolist() == expected.apply(table).tolist()


def test_rows_without_names_are_read_by_position():
    table = weather()
    rows, names = table.to_numpy().tolist(), list(table)
    for data, columns in [(rows, names), (rows, names[:-1]), (table.to_numpy(), names)]:
        tree = gt.fit(data, algorithm="id3", columns=columns)
        assert tree.to_dict() == gt.fit(table, algorithm="id3").to_dict()
        assert tree.predict([row[:-1] for row in rows]).tolist() == table["play"].tolist()
    assert gt.fit([row[::-1] for row in rows], 0, "id3").predict(
        [row[::-1] for row in rows]
    ).tolist() == list(table["play"])


def test_options_may_be_spelt_as_in_books():
    settings = gt.fit(weather(), algorithm="C4.5", criterion="Entropy").model.settings
    assert (settings.algorithm, settings.criterion) == ("c45", "gain")


def test_the_input_is_not_changed():
    table = with_text_as(messy(3000), "category").assign(weight=0.5)
    before = table.copy(deep=True)
    gt.fit(table, "label", weights="weight", class_weight="balanced", categorical="whole").predict(table)
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize(
    ("labels", "expected", "kind"),
    [
        ([0, 1], [0, 1], "i"),
        (pd.array([0, 1], "Int64"), [0, 1], "i"),
        (pd.Categorical([5, 7]), [5, 7], "i"),
        (pd.Categorical(["lo", "hi"], ["lo", "hi"], ordered=True), ["lo", "hi"], "O"),
        ([True, False], [True, False], "b"),
        ([0.0, 1.0], [0.0, 1.0], "f"),
        ([0.5, 1.5], [0.5, 1.5], "f"),
        (["1", "0"], ["1", "0"], "O"),
        ([dt.date(2020, 1, 2), dt.date(2020, 1, 1)], [dt.date(2020, 1, 2), dt.date(2020, 1, 1)], "O"),
    ],
)
def test_labels_keep_their_type(labels, expected, kind):
    table = pd.DataFrame({"x": ["a", "b"], "y": labels})
    tree = gt.fit(table, algorithm="id3")
    assert (tree.predict(table).tolist(), tree.predict(table).dtype.kind) == (expected, kind)
    assert repr(tree.predict_one({"x": "a"})) == repr(expected[0])
    assert tree.classes == sorted(expected)


def test_unlabelled_rows_are_left_out_and_counted():
    with pytest.warns(gt.GaintreeWarning, match="2 rows without a label"):
        tree = gt.fit(pd.DataFrame({"x": list("abcd"), "y": [0, 1, None, None]}), algorithm="id3")
    assert repr(tree.to_dict()) == "{'x': {'a': 0, 'b': 1}}"


def test_a_column_of_mixed_types_is_categories():
    table = {"x": [2, "b", 1.5, Decimal(3), dt.time(9)], "y": list("pqrst")}
    assert gt.fit(table, algorithm="id3").predict(table).tolist() == table["y"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_weights_that_sum_to_one_do_not_leave_a_stump(algorithm):
    table = messy(1000)
    tree = gt.fit(table, algorithm=algorithm, weights=np.full(1000, 0.001))
    assert tree.n_leaves == gt.fit(table, algorithm=algorithm).n_leaves > 1


@pytest.mark.parametrize("class_weight", ["balanced", {"rare": 30}])
def test_class_weights_bring_out_a_rare_class(class_weight):
    x = np.arange(3000) % 10
    table = {"x": x, "y": np.where((x == 9) & (np.arange(3000) % 30 == 9), "rare", "usual")}
    assert gt.fit(table).n_leaves == 1
    assert gt.fit(table, class_weight=class_weight).predict({"x": [9, 1]}).tolist() == ["rare", "usual"]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (pd.DataFrame({"a": []}), {}, "empty"),
        (42, {}, "must be a table"),
        ([[1, 2], [1]], {}, "Row 2 has 1 values"),
        ({"a": [1], "b": [1, 2]}, {}, "differ in length"),
        (pd.DataFrame([[1, 2, 3]], columns=list("aab")), {}, "More than one column is named 'a'"),
        ({"a": [[1], [2]], "y": [0, 1]}, {}, "'a' holds a list"),
        (pa.table({"a": [[1], [2]], "y": [0, 1]}), {}, "'a' holds a list"),
        ({"a": [1, 2], "y": [None, None]}, {}, "missing in every row"),
        ({"a": range(50), "y": np.linspace(0, 1, 50)}, {}, "'y' looks continuous"),
        ({"a": range(50), "y": range(1000, 1050)}, {}, "'y' looks continuous"),
        ({"a": range(10_001), "y": [f"c{n}" for n in range(10_001)]}, {}, "limit is 10,000"),
        (np.zeros((1, 50_001)), {}, "limit is 50,000"),
        (None, {"target": "plya"}, "Did you mean 'play'"),
        (None, {"target": ["yes"]}, "must be a column's name"),
        (None, {"ignore": ["wind"]}, "Did you mean 'windy'"),
        (None, {"algorithm": "c4"}, "Did you mean 'c45'"),
        (None, {"max_depth": -1}, "max_depth"),
        (None, {"n_jobs": 0}, "n_jobs"),
        (None, {"weights": [1] * 13 + [-2]}, "row 14 .* negative"),
        (None, {"weights": [1] * 13 + [None]}, "row 14 .* missing"),
        (None, {"weights": [0] * 14}, "weights are zero"),
        (None, {"weights": [1, 2]}, "2 weights for 14 rows"),
        (None, {"weights": "outlook"}, "must be numbers"),
        (None, {"class_weight": {"yse": 2}}, "Did you mean 'yes'"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(gt.GaintreeError, match=message):
        gt.fit(weather() if data is None else data, **options)
