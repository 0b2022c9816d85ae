import datetime as dt
import os
import signal
import tempfile
import threading

import numpy as np
import pyarrow as pa
import pytest
from engine_tables import assert_same_tree, mixed_table
from hypothesis import given
from hypothesis import strategies as st
from support import shared_table

import gaintree as gt
from gaintree.engines import connections, counting, dealing, growth, spool
from gaintree.model import limits

TABLE = mixed_table()


def assert_same_as_in_memory(connection, table, *, local_rows=100, **options):
    tree = gt.fit(connection.from_arrow(table), local_rows=local_rows, **options)
    assert_same_tree(tree, gt.fit(table, **options))
    return tree


@pytest.mark.parametrize("algorithm", ["id3", "compact"])
@pytest.mark.parametrize("local_rows", [None, 500, 30, 0])
def test_the_tree_is_the_one_grown_in_memory(connection, algorithm, local_rows):
    tree = assert_same_as_in_memory(connection, TABLE, algorithm=algorithm, local_rows=local_rows)
    assert tree.n_leaves > 10
    assert list(tree.ignored) == ["id", "name"]


@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": 0},
        {"max_depth": 3, "criterion": "gini"},
        {"max_leaves": 6},
        {"prune": False, "min_leaf": 5},
        {"algorithm": "id3", "min_gain": 0.05, "criterion": "gain_ratio"},
        {"keep": "all"},
        {"categorical": ["size", "day", "share"], "ignore": "colour"},
        {"categorical": "all", "algorithm": "id3"},
        {"target": "MEMBER", "ignore": ["label"]},
        {"class_weight": "balanced"},
        {"class_weight": {"class 0": 0, "class 2": 2.5}},
        {"n_jobs": 1},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:.*without a label")
def test_options_mean_what_they_do_in_memory(connection, options):
    assert_same_as_in_memory(connection, TABLE, **options)


@pytest.mark.parametrize("scale", [1, 1 / 3, 1e-4])
def test_weights(connection, scale):
    weights = np.random.default_rng(0).integers(0, 9, len(TABLE)) * scale
    table = TABLE.append_column("w", pa.array(weights))
    assert_same_as_in_memory(connection, table, weights="w", class_weight={"class 1": 3})


@pytest.mark.parametrize("name", ["titanic", "soybean", "credit-g"])
def test_public_tables(connection, name):
    assert_same_as_in_memory(connection, pa.Table.from_pandas(shared_table(name)), local_rows=50)


@pytest.mark.filterwarnings("ignore:.*without a label")
@given(st.data())
def test_any_small_table(data):
    cells = {
        pa.string(): ["a", "b", "c", ""],
        pa.float64(): [np.nan, -np.inf, np.inf, -0.0, 0.0, 1e-9, 2.5],
        pa.int64(): [2**53, 2**53 + 1, -1],
        pa.bool_(): [True, False],
        pa.timestamp("us"): [dt.datetime(2024, 1, 1), dt.datetime(2024, 1, 1, 12), dt.datetime(1900, 1, 1)],
    }
    n_rows, table = data.draw(st.integers(1, 30)), {}
    for at, kind in enumerate(data.draw(st.lists(st.sampled_from(list(cells)), max_size=4))):
        values = st.lists(st.sampled_from([None, *cells[kind]]), min_size=n_rows, max_size=n_rows)
        table[f"x{at}"] = pa.array(data.draw(values), kind)
    table["y"] = [1.0] + [
        data.draw(st.sampled_from([1.0, 2.0, 3.0, np.nan, None])) for _ in range(n_rows - 1)
    ]
    options = {"algorithm": data.draw(st.sampled_from(["id3", "compact"])), "prune": False}
    local_rows = data.draw(st.integers(0, 12))
    assert_same_as_in_memory(connections.connect(), pa.table(table), local_rows=local_rows, **options)


def test_a_level_that_is_over_the_budget_takes_several_scans(connection, monkeypatch):
    scans, count = [], counting.count
    monkeypatch.setattr(growth, "KEYS_PER_SCAN", 10_000)
    monkeypatch.setattr(
        counting, "count", lambda dealer, rows: scans.append(dealer.wanted) or count(dealer, rows)
    )
    tree = assert_same_as_in_memory(connection, TABLE, local_rows=0, max_depth=5, n_jobs=1)
    assert len(scans) > tree.depth
    assert 1 < max(map(len, scans)) < 4


def test_columns_with_too_many_keys_for_a_histogram(connection):
    random = np.random.default_rng(0)
    code = random.integers(0, 3000, 12_000)
    table = pa.table({"text": code.astype(str), "number": code, "side": code % 3, "y": code // 30})
    assert_same_as_in_memory(connection, table, local_rows=2000, max_depth=4)


def test_row_order_does_not_matter(connection):
    relation = connection.from_arrow(TABLE)
    assert_same_tree(gt.fit(relation.order("name desc"), local_rows=50), gt.fit(relation, local_rows=900))


def test_duckdb_types(connection):
    relation = connection.sql(
        """select (['low', 'high'])[i % 2 + 1]::enum('low', 'unused', 'high') as level,
        (i % 7)::hugeint as huge, timestamptz '2024-01-01 00:00:00+00' + to_hours(i % 5) as moment,
        time '10:00' + to_hours(i % 3) as clock,
        ('00000000-0000-0000-0000-00000000000' || i % 4)::uuid as token, (i % 11 / 10)::float as single,
        (i % 3)::varchar::blob as bytes, null as blank, (i % 2 + i % 5 + i % 7 + i % 3 + i % 11) % 3 as y
        from range(2000) t(i)"""
    )
    expected = gt.fit(relation.to_arrow_table(), algorithm="id3")
    assert_same_tree(gt.fit(relation, algorithm="id3", local_rows=100), expected)
    connection.execute("set arrow_lossless_conversion = true; set produce_arrow_string_view = true")
    plain = gt.fit(relation.select("token, single > 0.5 as flag, y"), algorithm="id3")
    assert plain.model.schema.features[1].values == (False, True)


def test_awkward_column_names(connection):
    names = [
        'a "b"',
        "select",
        "x.y",
        "`",
        "名 字",
        "#1",
        "c0",
        "'; drop table t; --",
        "*",
        "a\nb",
        "50%",
        "y",
    ]
    assert_same_as_in_memory(connection, TABLE.rename_columns(names))


def test_a_column_of_names_is_set_aside_without_being_collected(connection, monkeypatch):
    monkeypatch.setattr(limits, "CATEGORIES", limits.CATEGORIES._replace(most=500))
    tree = gt.fit(connection.from_arrow(TABLE), max_bins=500)
    assert_same_tree(tree, gt.fit(TABLE))
    with pytest.raises(gt.GaintreeError, match="'name' has 3,000 categories"):
        gt.fit(connection.from_arrow(TABLE), keep="name")


def test_one_repeat_keeps_a_number_from_being_an_identifier(connection):
    relation = connection.sql("select greatest(i, 1) as id, i % 2 as x, i > 700 as y from range(3000) t(i)")
    assert gt.fit(relation, max_bins=100).ignored == {}


def test_the_relation_is_run_once(connection):
    stream = pa.RecordBatchReader.from_batches(TABLE.schema, TABLE.to_batches(500))
    assert_same_tree(gt.fit(connection.from_arrow(stream), local_rows=200), gt.fit(TABLE))


def test_rows_without_a_label_are_counted_in_a_warning(connection):
    relation = connection.sql("select i as x, if(i < 1500, null, i > 1700) as y from range(2000) t(i)")
    with pytest.warns(gt.GaintreeWarning, match="1,500 rows without a label"):
        assert gt.fit(relation).n_leaves == 2


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("select 1 x, 2 y", {"algorithm": "c45"}, "c45 needs the whole table in memory"),
        ("select 1 x, 2 y", {"weights": [1]}, "name of one of the columns"),
        ("select 1 x, 2 y", {"target": "z"}, "no target column 'z'"),
        ("select 1 x, 2 y", {"local_rows": -1}, "local_rows must be"),
        ("select 1 x, 2 y", {"max_bins": 1}, "max_bins must be"),
        ("select 1 x, 2 y", {"class_weight": {2: 0}}, "Every class has a weight of zero"),
        ("select 1 x, 2 y where false", {}, "no rows"),
        ("select 1 x, null y", {}, "missing in every row"),
        ("select 1 x, 2 x, 3 y", {}, "More than one column is named 'x'"),
        ("select [1] x, 2 y", {}, "'x' holds a list"),
        ("select -1 w, 1 x, 2 y", {"weights": "w"}, "a row in 'w' is negative"),
        ("select 0 w, 1 x, 2 y", {"weights": "w"}, "All the weights are zero"),
        ("select 1 x, i / 7 y from range(20000) t(i)", {}, "looks continuous: 20,000 different"),
        ("select if(i < 500000, 1, error('broken')) x, 1 y from range(600000) t(i)", {}, "DuckDB.*broken"),
    ],
)
def test_bad_input(connection, query, options, message):
    with pytest.raises(gt.GaintreeError, match=message):
        gt.fit(connection.sql(query), **options)


def test_the_connection_is_left_as_it_was(connection):
    def state():
        tables = ["duckdb_settings()", "duckdb_tables()", "duckdb_views()", "duckdb_extensions()"]
        return [connection.sql(f"from {table}").fetchall() for table in tables]

    relation = connection.from_arrow(TABLE)
    before = state()
    gt.fit(relation, max_bins=50, local_rows=100, progress=True)
    assert state() == before


def test_its_own_connections_download_nothing():
    setting = connections.connect().sql("select current_setting('autoinstall_known_extensions')")
    assert setting.fetchall() == [(False,)]


@pytest.mark.parametrize("local_rows", [0, None])
def test_rows_that_change_between_scans_are_refused(connection, monkeypatch, local_rows):
    """As on Spark, when a lost partition of a random sample is computed again."""
    deal = dealing.Dealer.__call__

    def deal_others(dealer, block):
        block.labels[0] = block.labels[0] % 3 + 1
        return deal(dealer, block)

    monkeypatch.setattr(dealing.Dealer, "__call__", deal_others)
    with pytest.raises(gt.GaintreeError, match="gave different rows"):
        gt.fit(connection.from_arrow(TABLE[:500]), local_rows=local_rows)


def test_ctrl_c_within_duckdb_is_still_an_interrupt(connection):
    long_query = connection.sql("select sum(i % 7) as x, 1 as y from range(500000000) t(i)")
    timer = threading.Timer(0.1, _interrupt)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        gt.fit(long_query)


def _fail(*_):
    raise RuntimeError("on purpose")


def _interrupt(*_):
    os.kill(os.getpid(), signal.SIGINT)


@pytest.mark.parametrize(("trouble", "raised"), [(_fail, RuntimeError), (_interrupt, KeyboardInterrupt)])
def test_nothing_is_left_after_trouble(connection, monkeypatch, tmp_path, trouble, raised):
    files, opener, threads = [], tempfile.SpooledTemporaryFile, set(threading.enumerate())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 1)
    monkeypatch.setattr(
        tempfile, "SpooledTemporaryFile", lambda *a, **k: files.append(opener(*a, **k)) or files[-1]
    )
    monkeypatch.setattr(counting, "count", trouble)
    with pytest.raises(raised):
        gt.fit(connection.from_arrow(TABLE), local_rows=100, max_bins=100, n_jobs=1)
    assert files and all(file.closed for file in files)
    assert not list(tmp_path.iterdir())
    for thread in set(threading.enumerate()) - threads:
        thread.join(30)
        assert not thread.is_alive()
