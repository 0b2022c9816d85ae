import pyarrow as pa
import pytest
from engine_tables import assert_same_tree, mixed_table

import gaintree as gt
from gaintree.engines import fetching

TABLE = mixed_table(1500)


def cached_parts(spark):
    return spark.sparkContext._jsc.getPersistentRDDs().size()


def test_tallies_are_merged_on_the_workers(spark, monkeypatch):
    monkeypatch.setattr("gaintree.engines.on_spark._TALLIES_TO_DRIVER", 1)
    frame = spark.createDataFrame(TABLE).repartition(5)
    assert_same_tree(gt.fit(frame, max_depth=2, local_rows=0), gt.fit(TABLE, max_depth=2))


def test_spark_types(spark):
    frame = spark.range(600, numPartitions=2).selectExpr(
        "tinyint(id % 7) as tiny",
        "float(id % 11 / 10) as single",
        "timestamp_seconds(id % 5 * 3600) as moment",
        "binary(string(id % 3)) as bytes",
        "null as blank",
        "array(id) as listed",
        "(id % 7 + id % 11 + id % 5 + id % 3) % 2 = 0 as y",
    )
    options = {"algorithm": "id3", "ignore": "listed"}
    assert_same_tree(gt.fit(frame, **options), gt.fit(frame.toArrow(), **options))


def test_no_more_than_local_rows_are_fetched(spark, monkeypatch):
    fetched, grow_tree = [], fetching.grow_tree
    monkeypatch.setattr(
        fetching, "grow_tree", lambda job, *rest: fetched.append(job) or grow_tree(job, *rest)
    )
    frame = spark.range(1000, numPartitions=2).selectExpr("id as x", "id between 100 and 199 as y")
    assert gt.fit(frame, local_rows=400).n_leaves == 3
    assert [len(job.entries) for job in fetched] == [200]


@pytest.mark.parametrize(
    ("n_partitions", "local_rows", "options"),
    [
        (1, None, {"algorithm": "id3"}),
        (3, 700, {"max_depth": 4}),
        (2, 1000, {"weights": "weight", "class_weight": "balanced", "max_depth": 3}),
    ],
)
def test_the_tree_is_the_one_grown_in_memory(spark, n_partitions, local_rows, options):
    table = TABLE.add_column(0, "weight", pa.array([row % 4 for row in range(len(TABLE))]))
    table = table.rename_columns({"colour": "a.b `c`", "size": 'Town "x"', "share": "TOWN"})
    frame = spark.createDataFrame(table.rename_columns([f"c{at}" for at in range(table.num_columns)]))
    frame = frame.repartition(n_partitions).toDF(*table.column_names)
    tree = gt.fit(frame, local_rows=local_rows, **options)
    assert_same_tree(tree, gt.fit(table, **options))
    assert list(tree.ignored) == ["id", "name"]
    assert cached_parts(spark) == 0


def test_bins_identifiers_and_rounds_of_fetching_match_duckdb(spark, connection, monkeypatch):
    monkeypatch.setattr("gaintree.engines.growth.KEYS_PER_SCAN", 1)
    options = {"max_bins": 50, "local_rows": 1000}
    tree = gt.fit(spark.createDataFrame(TABLE).coalesce(2), **options)
    assert_same_tree(tree, gt.fit(connection.from_arrow(TABLE), **options))
    assert tree.model.binned
    assert cached_parts(spark) == 0


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("select 1 x, 2 y", {"algorithm": "c45"}, "c45 needs the whole table in memory"),
        ("select 1 x, 2 y where false", {}, "no rows"),
        ("select 1 x, id / 7 y from range(100)", {}, "looks continuous"),
        ("select -1 w, 1 x, 2 y", {"weights": "w"}, r"^The weight of a row in 'w' is negative"),
    ],
)
def test_bad_input_leaves_nothing_cached(spark, query, options, message):
    with pytest.raises(gt.GaintreeError, match=message):
        gt.fit(spark.sql(query), **options)
    assert cached_parts(spark) == 0


def test_the_callers_cache_stays(spark):
    frame = spark.range(20).selectExpr("id % 4 as x", "id % 4 > 1 as y").cache()
    try:
        assert gt.fit(frame).n_leaves == 2
        assert frame.storageLevel.useMemory
    finally:
        frame.unpersist(blocking=True)
