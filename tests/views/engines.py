"""Running an exported expression over an Arrow table in each real engine."""

import datetime as dt
import sqlite3
import warnings
from contextlib import closing

import duckdb
import pyarrow as pa

from gaintree import GaintreeWarning
from gaintree.tables.values import nanoseconds

DIALECTS = ["sqlite", "duckdb", "postgres", "spark"]
_ORDER = "row_order"
_POSTGRES_TYPES = [
    (pa.types.is_boolean, "boolean"),
    (pa.types.is_uint64, "numeric"),
    (pa.types.is_integer, "bigint"),
    (pa.types.is_float32, "real"),
    (pa.types.is_floating, "double precision"),
    (pa.types.is_date, "date"),
    (pa.types.is_time, "time"),
    (lambda kind: pa.types.is_timestamp(kind) and kind.tz, "timestamptz"),
    (pa.types.is_timestamp, "timestamp"),
    (pa.types.is_duration, "interval"),
    (lambda kind: True, "text"),
]


def predictions(tree, table):
    """What `predict` answers, as the tree's own class values."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", GaintreeWarning)
        labels = tree.predict(table)
    return [next(known for known in tree.classes if known == label) for label in labels.tolist()]


def in_sqlite(sql, table):
    table = _numbered(table)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"CREATE TABLE t ({', '.join(map(_quoted, table.column_names))})")
        rows = [list(map(as_sqlite, row.values())) for row in table.to_pylist()]
        connection.executemany(f"INSERT INTO t VALUES ({', '.join('?' * table.num_columns)})", rows)
        # Inside a subquery, to leave room for a user's own query.
        query = f"SELECT answer FROM (SELECT {sql} AS answer FROM t ORDER BY {_ORDER})"
        return [answer for (answer,) in connection.execute(query)]


def as_sqlite(value):
    if isinstance(value, dt.timedelta):
        return nanoseconds(value)
    return str(value) if isinstance(value, dt.date | dt.time) else value


def in_duckdb(sql, table):
    with duckdb.connect() as connection:
        connection.register("t", _numbered(table))
        return connection.sql(f"SELECT {sql} FROM t ORDER BY {_ORDER}").to_arrow_table()[0].to_pylist()


def in_postgres(connection, sql, table):
    table = _numbered(table)
    columns = [
        f"{_quoted(field.name)} {next(name for fits, name in _POSTGRES_TYPES if fits(field.type))}"
        for field in table.schema
    ]
    with connection.transaction(force_rollback=True), connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE t ({', '.join(columns)})")
        with cursor.copy("COPY t FROM STDIN") as copy:
            for row in table.to_pylist():
                copy.write_row(list(row.values()))
        return [answer for (answer,) in cursor.execute(f"SELECT {sql} FROM t ORDER BY {_ORDER}")]


def in_spark(spark, sql, table):
    spark.createDataFrame(_numbered(table)).createOrReplaceTempView("exported")
    return spark.sql(f"SELECT {sql} AS answer FROM exported ORDER BY {_ORDER}").toArrow()[0].to_pylist()


def in_python(source, table):
    namespace = {}
    exec(source, namespace)
    return [namespace["predict"](row) for row in table.to_pylist()]


def _numbered(table):
    plain = [c.cast(c.type.value_type) if pa.types.is_dictionary(c.type) else c for c in table.columns]
    return pa.table([*plain, pa.array(range(len(table)))], [*table.column_names, _ORDER])


def _quoted(name):
    return '"' + name.replace('"', '""') + '"'
