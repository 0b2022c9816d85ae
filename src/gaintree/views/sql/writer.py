"""One model's tests and labels in one dialect."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gaintree.model.fitted import Model
from gaintree.model.schema import Feature, Kind, Value
from gaintree.tables.values import EXACT_FLOATS
from gaintree.views.decisions import Test
from gaintree.views.sql.dialects import Dialect

_OF_ONE_VALUE = {"in": "=", "not in": "<>"}


class _Column(NamedTuple):
    # What a value is compared with.
    operand: str
    # NULL exactly where the value is missing. Engines hold NaN above every number, and not NULL.
    nullable: str
    # Whether `nullable` has the operand's value where that is known.
    is_nullable_exact: bool = True
    # Whether the values are of several types, which a SQL column can hold only as text.
    is_mixed: bool = False


class Writer:
    def __init__(self, model: Model, dialect: Dialect, columns: Mapping[int, str]) -> None:
        """`columns` has the SQL of each tested column, by its place among the features."""
        self.model, self.dialect = model, dialect
        self._columns = {p: self._column(model.schema.features[p], sql) for p, sql in columns.items()}
        classes = model.schema.classes
        self.labels: list[str] = [
            dialect.label(v) for v in (map(str, classes) if is_mixed(classes) else classes)
        ]

    def all_of(self, tests: Sequence[Test]) -> str:
        if len(tests) == 1:
            return self.test(tests[0])
        return " AND ".join(f"({self.test(test)})" if test.or_missing else self.test(test) for test in tests)

    def test(self, test: Test) -> str:
        sql = self._comparison(test)
        if test.or_missing:
            sql += f" OR {self._columns[test.place].nullable} IS NULL"
        return f"({sql}) IS NOT {self.dialect.value(True)}" if test.is_negated else sql

    def share(self, test: Test, of_missing: float | None) -> str:
        """1 if the test passes and 0 if not, but `of_missing` (if given) for a missing value."""
        column = self._columns[test.place]
        if of_missing is None:
            return f"CASE WHEN {self.test(test)} THEN 1 ELSE 0 END"
        share = self.dialect.real(of_missing)
        if column.is_nullable_exact and test.values:
            return f"COALESCE(CAST({column.nullable} {self._right_side(test)} AS INTEGER), {share})"
        return f"CASE WHEN {self.test(test)} THEN 1 WHEN {column.nullable} IS NULL THEN {share} ELSE 0 END"

    def _comparison(self, test: Test) -> str:
        column = self._columns[test.place]
        if test.relation in ("missing", "known"):
            return f"{column.nullable} IS {'NULL' if test.relation == 'missing' else 'NOT NULL'}"
        if not test.values:
            return "1 = 0"
        if test.relation in ("<=", "in"):
            return f"{column.operand} {self._right_side(test)}"
        if column.is_nullable_exact:
            return f"{column.nullable} {self._right_side(test)}"
        return f"{column.operand} {self._right_side(test)} AND {column.nullable} IS NOT NULL"

    def _right_side(self, test: Test) -> str:
        as_text = self._columns[test.place].is_mixed
        values = [self.dialect.value(str(value) if as_text else value) for value in test.values]
        if len(values) == 1:
            return f"{_OF_ONE_VALUE.get(test.relation, test.relation)} {values[0]}"
        return f"{test.relation.upper()} ({', '.join(values)})"

    def _column(self, feature: Feature, sql: str) -> _Column:
        values, dialect = feature.values, self.dialect
        if is_mixed(values):
            return _Column(sql, sql, is_mixed=True)
        if feature.kind == Kind.NUMBER or (values and _family(values[0]) is float):
            # A double holds a narrower float exactly, where a comparison in the narrow type would round.
            as_double = dialect.as_number(sql)
            is_code = feature.kind.is_categorical and all(isinstance(value, int) for value in values)
            if is_code or has_huge_integers(feature):
                return _Column(sql, dialect.without_nan(as_double), is_nullable_exact=False)
            return _Column(as_double, dialect.without_nan(as_double))
        if values and isinstance(values[0], dt.date | dt.time):
            return _Column(dialect.as_moment(sql, feature), sql, is_nullable_exact=not dialect.has_text_dates)
        return _Column(sql, sql)


def _family(value: Value) -> type:
    """The type of column that holds the value. Whole numbers and fractions share one."""
    return next(
        (kind for kind in (bool, str, dt.date, dt.time, dt.timedelta) if isinstance(value, kind)), float
    )


def is_mixed(values: Sequence[Value]) -> bool:
    return len(set(map(_family, values))) > 1


def has_huge_integers(feature: Feature) -> bool:
    """Whether the column must not be compared as floats."""
    return any(isinstance(value, int) and abs(value) >= EXACT_FLOATS for value in feature.values)
