"""`to_sql` in the four real engines, and `to_python`, against `predict`."""

import sqlite3
from dataclasses import replace
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import shared_table, weather

import gaintree as gt
from gaintree.model.nodes import BLEND, STOP
from gaintree.model.schema import Feature, Kind
from gaintree.views.sql.dialects import SQLite
from views.engines import in_python, in_sqlite
from views.handmade import balanced, chain, inner, leaf, model_of
from views.samples import AWKWARD, COLUMNS, learn_by_heart, with_gaps


@pytest.mark.parametrize("algorithm", ["id3", "c45", "compact"])
@pytest.mark.parametrize("kind", COLUMNS)
def test_every_type_of_column(export, kind, algorithm):
    tree, table = learn_by_heart("x", COLUMNS[kind], algorithm)
    assert tree.n_leaves > 1
    export.check(tree, table)


@pytest.mark.parametrize("kind", [kind for kind in COLUMNS if kind not in ("text", "ordered", "boolean")])
def test_every_type_as_categories(export, kind):
    export.check(*learn_by_heart("x", COLUMNS[kind], categorical="all"))


@pytest.mark.parametrize("kind", ["near 1e-6", "huge", "boolean", "text", "date"])
def test_labels_keep_their_type(export, kind):
    labels = COLUMNS[kind][:4]
    table = pa.table({"x": list("abcd"[: len(labels)]) * 6, "label": pa.concat_arrays([labels] * 6)})
    for algorithm in ("id3", "c45"):
        export.check(gt.fit(table, algorithm=algorithm), pa.table({"x": [*"abcd", None]}))


def test_awkward_column_names(export):
    names = [
        *AWKWARD,
        "select",
        "a.b",
        "true",
        "row",
        "math",
        "class",
        "column1",
        "scores",
        "ﬁ",
        "fi",
        "_category",
    ]
    rows = np.arange(len(names) * 4) % len(names)
    columns = {name: np.where(rows == place, "y", "n") for place, name in enumerate(names)}
    tree = gt.fit(pa.table(columns | {"label": rows}), algorithm="c45")
    assert tree.n_leaves == len(names)
    export.check(tree, with_gaps(columns))


def test_one_leaf(export):
    for algorithm in ("id3", "c45"):
        table = pa.table({"x": [1, 2, None], "label": ["it's"] * 3})
        export.check(gt.fit(table, algorithm=algorithm), table)


@pytest.mark.parametrize("missing", [STOP, 0, 1, BLEND])
def test_a_tree_200_deep(export, missing):
    random = np.random.default_rng(1)
    tree = gt.Tree(chain(200, missing, n_columns=3))
    export.check(tree, with_gaps({f"x{place}": random.uniform(0, 260, 150) for place in range(3)}))


def test_a_tree_200_deep_on_categories(export):
    node = leaf(0, 9)
    for level in range(200):
        node = inner(0, leaf(level % 2, 1 - level % 2), node, routes={level + 1: 0}, other=1)
    values = tuple(f"v{code:03}" for code in range(300))
    tree = gt.Tree(model_of(node, [Feature("x", Kind.CATEGORY, values, False)]))
    export.check(tree, pa.table({"x": [*values, "new", None]}))
    assert len(export.source(tree)) < 40_000


@pytest.mark.parametrize("missing", [STOP, BLEND])
def test_a_tree_too_bushy_to_nest_in_full(export, missing):
    # These two take seconds to plan a long blend.
    is_slow = missing == BLEND and export.name in ("spark", "duckdb")
    tree = gt.Tree(balanced(6 if is_slow else 10, missing))
    random = np.random.default_rng(2)
    export.check(tree, with_gaps({name: random.random(100) for name in tree.features}))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_blended_tie_goes_to_the_first_class(export, n_classes):
    # The last class leads by a rounding error: 0.1 + 0.2 > 0.3.
    padding = [0] * (n_classes - 2)
    leaves = leaf(*padding, 0, 0.1), leaf(*padding, 0, 0.2), leaf(*padding, 0.3)
    root = inner(0, *leaves, routes={1: 0, 2: 1, 3: 2}, missing=BLEND)
    features = [Feature("x", Kind.CATEGORY, ("p", "q", "r"), True)]
    tree = gt.Tree(model_of(root, features, ("a", "b", "c")[-n_classes:], "c45"))
    assert tree.predict_one({"x": None}) == "b"
    export.check(tree, pa.table({"x": [None, "p", "r", "new"]}))


@pytest.mark.parametrize("algorithm", ["id3", "c45", "compact"])
@pytest.mark.parametrize("name", ["titanic", "soybean"])
def test_real_tables(export, name, algorithm):
    frame = shared_table(name)
    target = "Survived" if name == "titanic" else None
    tree = gt.fit(frame[::2], target, algorithm)
    export.check(tree, pa.Table.from_pandas(frame))


@pytest.mark.parametrize("missing", [STOP, BLEND])
def test_output_grows_about_as_the_tree_does(missing):
    for small, large in (
        (chain(100, missing, 100), chain(1000, missing, 1000)),
        (balanced(8, missing), balanced(12, missing)),
    ):
        growth = len(large.nodes) / len(small.nodes)
        for write in (gt.Tree.to_sql, gt.Tree.to_python):
            assert len(write(gt.Tree(large))) < 2 * growth * len(write(gt.Tree(small)))


def test_sqlite_and_python_take_a_tree_2000_deep():
    tree = gt.Tree(chain(2000, BLEND, n_columns=2))
    table = pa.table({"x0": [None, 1500.0, 3000.0, 77.0], "x1": [1999.0, None, 3000.0, 78.0]})
    assert in_sqlite(tree.to_sql("sqlite"), table) == tree.predict(table).tolist()
    assert in_python(tree.to_python(), table) == tree.predict(table).tolist()


def test_sqlite_has_room_for_its_longest_test_at_the_deepest_level():
    moments = tuple(COLUMNS["zoned"].to_pylist())
    model = balanced(9, missing=0)
    features = [Feature(f.name, Kind.DATE, moments[2:3], True, "UTC") for f in model.schema.features]
    tree = gt.Tree(replace(model, schema=replace(model.schema, features=tuple(features))))
    random = np.random.default_rng(4)
    table = pa.table({name: COLUMNS["zoned"].take(random.integers(5, size=50)) for name in tree.features})
    assert in_sqlite(tree.to_sql("sqlite"), table) == tree.predict(table).tolist()


def test_sqlite_reads_every_threshold_back_exactly():
    random = np.random.default_rng(3)
    anywhere = random.integers(0, 0x7FF << 52, 10_000).view(np.float64)
    connection = sqlite3.connect(":memory:")
    for number in [*anywhere.tolist(), *random.normal(size=10_000).round(7).tolist()]:
        assert connection.execute(f"SELECT {SQLite().real(number)}").fetchone() == (number,)
    connection.close()


def test_sqlite_reads_a_table_imported_as_text():
    tree, _ = learn_by_heart("x", pa.array([2.0, 10.0, 100.0]))
    expected = tree.predict({"x": [2, 10, 100, None]}).tolist()
    assert in_sqlite(tree.to_sql("sqlite"), pa.table({"x": ["2", "10", "100", ""]})) == expected


def test_sqlite_fails_on_an_absent_column():
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        in_sqlite(gt.fit(weather(), algorithm="id3").to_sql("sqlite"), pa.table({"other": [1]}))


@pytest.mark.parametrize("export", ["sqlite", "duckdb", "python"], indirect=True)
def test_nanoseconds_where_the_engine_has_them(export):
    export.check(*learn_by_heart("x", pa.array([10**18 + n for n in range(4)], pa.timestamp("ns"))))


def test_python_takes_rows_of_pandas_and_numpy_values():
    frame = pd.DataFrame(
        {
            "small": np.float32([0.1, 0.2, 0.3, np.nan] * 3),
            "code": pd.array([1, 2, None] * 4, "Int64"),
            "seen": pd.to_datetime(["2024-01-01", None] * 6).tz_localize(ZoneInfo("Asia/Shanghai")),
        }
    )
    tree = gt.fit(frame.assign(label=np.arange(12) % 5), algorithm="id3", categorical=["code"])
    namespace = {}
    exec(tree.to_python(), namespace)
    rows = [{name: frame[name].iloc[place] for name in frame} for place in range(len(frame))]
    assert list(map(namespace["predict"], rows)) == tree.predict(frame).tolist()


def test_what_sql_cannot_say_is_refused():
    tree = gt.fit({"a": ["x", "y\0"], "A": ["x", "x"], "label": [0, 1]}, "label", "id3", keep="all")
    with pytest.raises(gt.GaintreeError, match="cannot tell the columns 'a' and 'A' apart"):
        tree.to_sql("duckdb")
    with pytest.raises(gt.GaintreeError, match="NUL"):
        tree.to_sql("postgres")
    with pytest.raises(gt.GaintreeError, match="Did you mean 'postgres'"):
        tree.to_sql("postgre")
