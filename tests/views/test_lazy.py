"""`predict` on a DuckDB relation or a Spark DataFrame."""

import datetime as dt
import math

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from support import WEATHER, weather

import gaintree as gt
from gaintree.model.nodes import BLEND, STOP
from gaintree.views.lazy import in_duckdb
from views.engines import predictions
from views.handmade import balanced
from views.samples import AWKWARD, COLUMNS, learn_by_heart, with_gaps


@pytest.fixture(params=["sql", "kernels"])
def connection(request, monkeypatch):
    if request.param == "kernels":
        monkeypatch.setattr(in_duckdb, "_MOST_NODES", 0)
    with duckdb.connect() as connection:
        yield connection


def predicted(tree, relation):
    return tree.predict(relation).to_arrow_table()["prediction"].to_pylist()


@pytest.mark.parametrize("categorical", [None, "all"])
@pytest.mark.parametrize("kind", COLUMNS)
def test_every_type_of_column(connection, kind, categorical):
    tree, table = learn_by_heart("x", COLUMNS[kind], categorical=categorical)
    assert predicted(tree, connection.from_arrow(table)) == predictions(tree, table)


@pytest.mark.parametrize(
    ("trained", "categorical", "given"),
    [
        ([1, 2, 3], "all", [1.0, 2.5, 3.0, math.nan]),
        ([1, 2, 3], "all", ["1", "2.0", "x", None]),
        (["1", "2", "x"], None, [1.0, 2.0, 3.0, math.nan]),
        (["FALSE", "TRUE"], None, [True, False, None]),
        ([False, True], None, ["TRUE", "false", "maybe"]),
        ([1.0, 5.0, 10.0], None, ["1", "10", ""]),
        (COLUMNS["date"], None, ["2024-02-29", "2024-02-29 00:00:01", None]),
        (COLUMNS["zoned"], None, [dt.datetime(2024, 3, 10, hour) for hour in (1, 4, 7, 8, 9)]),
    ],
)
def test_a_column_of_another_type_is_read_as_in_memory(connection, trained, categorical, given):
    tree, _ = learn_by_heart("x", pa.array(trained), categorical=categorical)
    table = pa.table({"X": given})
    assert predicted(tree, connection.from_arrow(table)) == predictions(tree, table)


def test_words_that_duckdb_reads_as_booleans_still_match(connection, tmp_path):
    (tmp_path / "rows.csv").write_text("x,day,label\nyes,31/12/2024,p\nno,01/02/2024,q\n")
    tree = gt.fit(tmp_path / "rows.csv", algorithm="id3", ignore="day")
    assert tree.predict(connection.read_csv(str(tmp_path / "rows.csv"))).fetchall() == [
        (True, dt.date(2024, 12, 31), "p", "p"),
        (False, dt.date(2024, 2, 1), "q", "q"),
    ]


def test_the_input_columns_pass_unchanged(connection):
    tree, _ = learn_by_heart("x", pa.array([1, 2]))
    relation = connection.sql(
        r"""SELECT range AS x, 9007199254740993 + nullif(range, 2) AS "a ""b"".c", 0.1::FLOAT AS label,
        1.25::DECIMAL(30, 12) AS c0, 'y'::ENUM('x', 'y') AS k0, DATE '2020-01-01' AS day,
        '\x00'::BLOB AS bytes,
        ['a, b', 'NULL', NULL, '''\', ''] AS list, {'a b': '}'} AS struct, NULL::TEXT AS nothing
        FROM range(5000)"""
    )
    result = tree.predict(relation)
    assert result.types == [*relation.types, "BIGINT"]
    assert result.to_arrow_table().drop_columns("prediction") == relation.to_arrow_table()


def test_a_union_column_passes_unchanged(connection):
    tree, _ = learn_by_heart("x", pa.array([1, 2]))
    relation = connection.sql("SELECT 1 AS x, 5::UNION(n INTEGER, s VARCHAR) AS either")
    assert tree.predict(relation).fetchall() == [(1, 5, 0)]


def test_the_result_is_lazy(connection):
    tree, _ = learn_by_heart("x", pa.array([1, 2]))
    connection.sql("CREATE TABLE later (x INTEGER)")
    result = tree.predict(connection.table("later"))
    connection.sql("INSERT INTO later VALUES (2)")
    assert result.fetchall() == [(2, 1)]


def test_an_input_column_named_prediction_is_kept(connection):
    tree, _ = learn_by_heart("x", pa.array([1, 2]))
    with pytest.warns(gt.GaintreeWarning, match="prediction_2"):
        result = tree.predict(connection.sql("SELECT 2 AS x, 'mine' AS Prediction"))
    assert (result.columns, result.fetchall()) == (["x", "Prediction", "prediction_2"], [(2, "mine", 1)])


def test_a_wrong_column_is_named(connection):
    with pytest.raises(gt.GaintreeError, match="'outlook'"):
        gt.fit(weather(), algorithm="id3").predict(
            connection.read_csv(str(WEATHER)).project("* EXCLUDE outlook")
        )
    with pytest.raises(gt.GaintreeError, match="'x' held numbers"):
        learn_by_heart("x", pa.array([1, 2]))[0].predict(connection.sql("SELECT DATE '2020-01-01' AS x"))


def test_one_leaf(connection):
    tree = gt.fit({"x": [1, 2], "label": [True, True]})
    assert tree.predict(connection.sql("SELECT 'a' AS other")).fetchall() == [("a", True)]


@pytest.mark.parametrize("missing", [STOP, BLEND])
def test_a_large_tree_in_duckdb(missing):
    tree, random = gt.Tree(balanced(13, missing)), np.random.default_rng(0)
    table = with_gaps({name: random.random(3000) for name in tree.features})
    assert predicted(tree, duckdb.from_arrow(table)) == tree.predict(table).tolist()


def test_spark_adds_labels_of_their_own_type(spark):
    name = "a.`b`"
    tree, table = learn_by_heart(name, pa.array(AWKWARD), "c45")
    frame = spark.createDataFrame(table.append_column("prediction", table[name]))
    with pytest.warns(gt.GaintreeWarning, match="prediction_2"):
        result = tree.predict(frame)
    assert result.dtypes == [*frame.dtypes, ("prediction_2", "bigint")]
    values = table[name].to_pylist()
    assert list(map(tuple, result.collect())) == list(
        zip(values, values, predictions(tree, table), strict=True)
    )
    with pytest.raises(gt.GaintreeError, match="needs the column"):
        tree.predict(frame.select("prediction"))


def test_a_large_tree_in_spark(spark):
    tree, random = gt.Tree(balanced(13)), np.random.default_rng(0)
    table = with_gaps({name: random.random(200) for name in tree.features})
    result = tree.predict(spark.createDataFrame(table)).toArrow()
    assert result["prediction"].to_pylist() == tree.predict(table).tolist()
