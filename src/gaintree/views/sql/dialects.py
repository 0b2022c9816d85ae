"""How each engine spells names, values and the few functions that the export needs."""

import datetime as dt
import math
import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from gaintree.model.errors import GaintreeError
from gaintree.model.fitted import CLASS_TIE
from gaintree.model.schema import Feature, Kind, Name, Value
from gaintree.tables.values import EXACT_FLOATS, nanoseconds
from gaintree.views.moments import sortable

# These are written by number: a text editor, a driver or a text-mode file might change them.
_CONTROL = re.compile(r"([\x00-\x1f\x7f])")


class Dialect:
    """Standard SQL, as far as the four engines share it."""

    title: str
    quote = '"'
    double = "DOUBLE"
    character = "chr"
    naive_timestamp = "TIMESTAMP"
    aware_timestamp = "TIMESTAMPTZ"
    has_text_dates = False

    def name(self, name: Name) -> str:
        return self.quote + str(name).replace(self.quote, self.quote * 2) + self.quote

    def check_names(self, tested: Sequence[Name], columns: Sequence[Name]) -> None:
        """Refuse a column that the engine cannot name, or would mistake for another."""
        spellings = Counter(map(self._identity, columns))
        for name in tested:
            if name == "" or "\0" in str(name):
                raise GaintreeError(f"SQL cannot name the column {name!r}. Rename it and fit again.")
            if spellings[self._identity(name)] > 1:
                twins = [column for column in columns if self._identity(column) == self._identity(name)]
                raise GaintreeError(
                    f"{self.title} cannot tell the columns {twins[0]!r} and {twins[1]!r} apart. "
                    "Rename one and fit again."
                )

    def _identity(self, name: Name) -> bytes:
        return str(name).encode(errors="backslashreplace").lower()

    def value(self, value: Value) -> str:
        """A literal to compare a column with."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, bool):
            return "TRUE" if value else "FALSE"
        if isinstance(value, int):
            return str(value)
        if isinstance(value, float):
            is_whole = value.is_integer() and abs(value) < EXACT_FLOATS
            return str(int(value)) if is_whole else self.real(value)
        return self.duration(value) if isinstance(value, dt.timedelta) else self.moment(value)

    def label(self, value: Value) -> str:
        """A literal of the value's own type."""
        return (
            f"CAST({self.value(value)} AS {self.double})" if isinstance(value, float) else self.value(value)
        )

    def text(self, text: str) -> str:
        pieces = [
            f"{self.character}({ord(piece)})" if place % 2 else "'" + piece.replace("'", "''") + "'"
            for place, piece in enumerate(_CONTROL.split(text))
            if piece
        ]
        return f"({joined(pieces, ' || ')})" if len(pieces) > 1 else "".join(pieces) or "''"

    def real(self, number: float) -> str:
        if math.isinf(number):
            return f"CAST('{'-' if number < 0 else ''}Infinity' AS {self.double})"
        # Without an exponent it would be a decimal, whose conversion may round differently.
        return repr(number) if "e" in repr(number) else f"{number!r}e0"

    def moment(self, moment: dt.date | dt.time) -> str:
        """Rounded down to microseconds, which leaves `<=` the same on a column that has no finer values."""
        text = sortable(moment)[:-3].removesuffix(".000000")
        if isinstance(moment, dt.time):
            return f"TIME '{text}'"
        if not isinstance(moment, dt.datetime):
            return f"DATE '{moment}'"
        if moment.tzinfo:
            return f"{self.aware_timestamp} '{text}+00:00'"
        return f"{self.naive_timestamp} '{text}'"

    def duration(self, duration: dt.timedelta) -> str:
        length = dt.timedelta(microseconds=nanoseconds(duration) // 1000)
        sign, length = "-" if length.days < 0 else "", abs(length)
        parts = {"days": length.days, "seconds": length.seconds, "microseconds": length.microseconds}
        words = " ".join(f"{sign}{number} {unit}" for unit, number in parts.items() if number)
        return f"INTERVAL '{words or '0 seconds'}'"

    def as_number(self, column: str) -> str:
        return f"CAST({column} AS {self.double})"

    def without_nan(self, number: str) -> str:
        return f"NULLIF({number}, 'NaN')"

    def as_moment(self, column: str, feature: Feature) -> str:
        return column

    def likeliest(self, scores: Sequence[str], labels: Sequence[str]) -> str:
        """The first label whose score ties with the highest, with each score written only once."""
        rows = ",\n".join(f"({n}, {label}, {scores[n]})" for n, label in enumerate(labels))
        return (
            "(SELECT column2 FROM (SELECT column1, column2, max(column3) OVER () - column3 AS shortfall "
            f"FROM (VALUES\n{rows}\n) AS scores) AS ranked "
            f"WHERE shortfall <= {self.real(CLASS_TIE)} ORDER BY column1 LIMIT 1)"
        )


class SQLite(Dialect):
    title = "SQLite"
    # A name in double quotes turns into a string when there is no such column.
    quote = "`"
    double = "REAL"
    character = "char"
    has_text_dates = True

    def value(self, value: Value) -> str:
        # TRUE would mean a column of that name, if there is one.
        return super().value(int(value) if isinstance(value, bool) else value)

    def label(self, value: Value) -> str:
        return self.text(str(value)) if isinstance(value, dt.date | dt.time) else super().label(value)

    def real(self, number: float) -> str:
        """SQLite may misread a literal that is tiny, or nearly halfway between two doubles."""
        if math.isinf(number):
            return "-9e999" if number < 0 else "9e999"
        if 0 < abs(number) < 1e-280:
            return f"({self.real(number * 2.0**500)} / {self.real(2.0**500)})"
        gap = abs(number) - math.nextafter(abs(number), 0)
        is_clear = abs(Fraction(repr(number)) - Fraction(number)) <= Fraction(gap) * Fraction(99, 200)
        return repr(number) if is_clear else f"{number:.17e}"

    def moment(self, moment: dt.date | dt.time) -> str:
        return f"'{sortable(moment)}'"

    def duration(self, duration: dt.timedelta) -> str:
        return f"{nanoseconds(duration)} /* nanoseconds */"

    def as_number(self, column: str) -> str:
        # A table imported from CSV holds numbers as text and gaps as ''.
        return f"CAST(NULLIF({column}, '') AS NUMERIC)"

    def without_nan(self, number: str) -> str:
        return number

    def as_moment(self, column: str, feature: Feature) -> str:
        """ISO text, compared as text: the date functions keep only milliseconds."""
        first = feature.values[0]
        text = f"replace({column}, 'T', ' ')"
        if isinstance(first, dt.datetime) and first.tzinfo:
            zone = f"ltrim(substr({column}, 20), '.0123456789')"
            fraction = f"replace(substr({column}, 20), {zone}, '')"
            text = f"(datetime(substr({column}, 1, 19) || {zone}) || {fraction})"
        if feature.kind == Kind.DATE:
            return text
        # Equal moments must be spelt alike.
        zeros = re.sub(r"\d", "0", sortable(dt.time() if isinstance(first, dt.time) else dt.date.min))
        return f"({text} || substr('{zeros}', length({text}) + 1))"


class DuckDB(Dialect):
    title = "DuckDB"

    def moment(self, moment: dt.date | dt.time) -> str:
        if isinstance(moment, dt.datetime) and not moment.tzinfo and getattr(moment, "nanosecond", None):
            return f"TIMESTAMP_NS '{sortable(moment)}'"
        return super().moment(moment)

    def likeliest(self, scores: Sequence[str], labels: Sequence[str]) -> str:
        is_tied = f"lambda score: score >= list_max(scores) - {self.real(CLASS_TIE)}"
        first = f"lambda scores: list_position(list_transform(scores, {is_tied}), TRUE)"
        return f"[{', '.join(labels)}][list_transform([[{_lines(scores)}]], {first})[1]]"


class Postgres(Dialect):
    title = "PostgreSQL"
    double = "DOUBLE PRECISION"

    def _identity(self, name: Name) -> bytes:
        return str(name).encode(errors="backslashreplace")[:63]

    def text(self, text: str) -> str:
        if "\0" in text:
            raise GaintreeError(
                f"PostgreSQL cannot hold the NUL character in {text!r}. Remove it and fit again."
            )
        if "\\" not in text and not _CONTROL.search(text):
            return super().text(text)
        # Only in this form does a backslash mean the same under every server setting.
        escaped = _CONTROL.sub(_by_number, text.replace("\\", "\\\\").replace("'", "''"))
        return f"E'{escaped}'"

    def real(self, number: float) -> str:
        return super().real(number).removesuffix("e0")


class Spark(Dialect):
    title = "Spark"
    quote = "`"
    naive_timestamp = "TIMESTAMP_NTZ"
    aware_timestamp = "TIMESTAMP"

    def name(self, name: Name) -> str:
        quoted = super().name(name)
        return f"IDENTIFIER({self.text(quoted)})" if "${" in quoted else quoted

    def text(self, text: str) -> str:
        # Spark substitutes its variables for ${…} before it parses, even inside quotes.
        escaped = text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "\\u0024{")
        return f"'{_CONTROL.sub(_by_number, escaped)}'"

    def moment(self, moment: dt.date | dt.time) -> str:
        # Spark tables hold a time of day as text.
        return self.text(str(moment)) if isinstance(moment, dt.time) else super().moment(moment)

    def without_nan(self, number: str) -> str:
        return f"nanvl({number}, NULL)"

    def likeliest(self, scores: Sequence[str], labels: Sequence[str]) -> str:
        is_tied = f"score -> score >= array_max(scores) - {self.real(CLASS_TIE)}"
        first = f"scores -> CAST(array_position(transform(scores, {is_tied}), TRUE) AS INT)"
        return f"array({', '.join(labels)})[transform(array(array({_lines(scores)})), {first})[0] - 1]"


DIALECTS: dict[str, type[Dialect]] = {
    "sqlite": SQLite,
    "duckdb": DuckDB,
    "postgres": Postgres,
    "spark": Spark,
}


def joined(parts: Sequence[str], operator: str) -> str:
    """An associative operator's operands, bracketed in groups: parsers count a long run as deep nesting."""
    while len(parts) > 16:
        parts = [f"({operator.join(parts[first : first + 16])})" for first in range(0, len(parts), 16)]
    return operator.join(parts)


def _lines(expressions: Sequence[str]) -> str:
    return "\n" + ",\n".join(expressions) + "\n"


def _by_number(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"
