import os
from functools import partial
from importlib.util import find_spec

import pytest
from support import require

from views.engines import (
    DIALECTS,
    as_sqlite,
    in_duckdb,
    in_postgres,
    in_python,
    in_spark,
    in_sqlite,
    predictions,
)


@pytest.fixture(scope="session")
def postgres():
    address = os.environ.get("GAINTREE_TEST_POSTGRES")
    require(address and find_spec("psycopg"), "psycopg and GAINTREE_TEST_POSTGRES, which .ci/postgres prints")
    import psycopg

    with psycopg.connect(address, autocommit=True) as connection:
        yield connection


class Export:
    """One of the exports, with the engine that runs it."""

    def __init__(self, name, run):
        self.name, self.run = name, run

    def source(self, tree):
        return tree.to_python() if self.name == "python" else tree.to_sql(self.name)

    def check(self, tree, table):
        expected = predictions(tree, table)
        if self.name == "sqlite":
            expected = list(map(as_sqlite, expected))
        answers = self.run(self.source(tree), table)
        assert answers == expected
        if self.name != "sqlite":
            assert list(map(type, answers)) == list(map(type, expected))


@pytest.fixture(scope="session", params=[*DIALECTS, "python"])
def export(request):
    name = request.param
    if name in ("postgres", "spark"):
        run = {"postgres": in_postgres, "spark": in_spark}[name]
        return Export(name, partial(run, request.getfixturevalue(name)))
    return Export(name, {"sqlite": in_sqlite, "duckdb": in_duckdb, "python": in_python}[name])
