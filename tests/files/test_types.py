"""The type that a column's cells are given, and the columns that are refused."""

import datetime as dt
import math

import pandas as pd
import pytest
from support import SHARED, shared

from gaintree import GaintreeError, GaintreeWarning, read_table
from gaintree.tables.files import read_file

MAY, JUNE = dt.date(2024, 5, 31), dt.date(2024, 6, 1)
EVENING, NIGHT = dt.datetime(2024, 5, 31, 18, 5), dt.datetime(2024, 6, 1)


@pytest.fixture
def column(saved):
    def read(cells, mark=",", **options):
        text = f"x{mark}y\n" + "".join(f'"{cell}"{mark}k\n' for cell in cells)
        return read_file(saved(text), **options)["x"].to_pylist()

    return read


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "", "?", " 3 "], [1, None, None, 3]),
        (["1.5", "NA", "n/a", "NULL", "None", "-", "#N/A", "nan"], [1.5, *[None] * 7]),
        (["None", "NA", "low", "?", " "], ["None", "NA", "low", None, None]),
        (["Nan", "Inf"], ["Nan", "Inf"]),
        (["007", "12"], ["007", "12"]),
        (["0x1F", "0x20"], ["0x1F", "0x20"]),
        (["0", "0.5", "-0.5", "1e3"], [0.0, 0.5, -0.5, 1000.0]),
        (["+1", "-1"], [1, -1]),
        (["inf", "-inf", "2"], [math.inf, -math.inf, 2.0]),
        (["9007199254740993", "NaN"], [2**53 + 1, None]),
        (["18446744073709551615", "1"], [2**64 - 1, 1]),
        (["123456789012345678901234", "1"], ["123456789012345678901234", "1"]),
        (["TRUE", "FALSE"], ["TRUE", "FALSE"]),
        (["yes", "no"], ["yes", "no"]),
        (["1,234", "12", "1,234,567"], [1234, 12, 1234567]),
        (["1 234,5", "1.000,25", "2"], [1234.5, 1000.25, 2.0]),
        (["$1,200.50", "-$3", "(4.5)", "−2", "１２"], [1200.5, -3.0, -4.5, -2.0, 12.0]),
        (["$5", "5%"], ["$5", "5%"]),
        (["(1)", "(2)"], ["(1)", "(2)"]),
        (["12,34,567"], [1234567]),
        (["12.5%", "3 %"], [12.5, 3.0]),
        (["10-19", "20-29", "<=50K"], ["10-19", "20-29", "<=50K"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (["1", "2", "3", "more"] * 9, ["1", "2", "3", "more"] * 9),
        (["caf\u00e9", "cafe\u0301", "a\xa0b\xa0"], ["café", "café", "a b"]),
        (["2024-05-31", "NA", "2024-06-01"], [MAY, None, JUNE]),
        (["31/05/2024", "01/06/2024"], [MAY, JUNE]),
        (["5/31/24", "6/1/24"], [MAY, JUNE]),
        (["01.06.2024"], [JUNE]),
        (["2024/5/31", "2024年6月1日"], [MAY, JUNE]),
        (["31 May 2024", "June 1st, 2024", "01-Jun-24"], [MAY, JUNE, JUNE]),
        (["2024-05-31T18:05", "2024-06-01"], [EVENING, NIGHT]),
        (["5/31/2024 6:05 PM", "6/1/2024 12:00 AM"], [EVENING, NIGHT]),
        (
            ["2024-05-31T20:05:00+02:00", "2024/06/01 00:00 UTC"],
            [t.replace(tzinfo=dt.UTC) for t in (EVENING, NIGHT)],
        ),
        (["1 days 02:00:00.000000001"], [pd.Timedelta(hours=26, nanoseconds=1)]),
        (["", "?"], [None, None]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_cells(column, cells, values):
    found = column(cells)
    assert found == values
    assert list(map(type, found)) == list(map(type, values))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([*range(900), "unknown"], r"'x'.*numbers with a few words.*row 901 \(line 902\) has 'unknown'"),
        ([*range(50), *["refused"] * 50], "like 49 other rows"),
        ([85, 80, 83, "hot", 70, 68], "row 4"),
        ([0, 1] * 20 + ["yes"], "row 41"),
        ([f"2024-01-{day:02}" for day in range(1, 20)] + ["soon"], "dates with a few words.*'soon'"),
        (["01/02/2024", "03/04/2024"], "day and month cannot be told apart.*--day-first"),
        (["31/01/2024", "01/31/2024"], "row 2 .*'01/31/2024'"),
        (["2023-02-28", "2023-02-30"], "does not exist: row 2"),
        (["2024-01-01 25:00", "2024-01-01 10:00"], "does not exist: row 1"),
        (["2024-01-01 10:00Z", "2024-01-01 10:00"], "with and without a zone"),
        (["1.5", "2.5", "3,5"], "mixes decimal points and decimal commas: row 3"),
        (["male", "female", " Male"], r"only by letter case: row 3 .*'Male'.*'male'"),
        ([f"{n} kg" for n in range(40)], "unit 'kg'"),
    ],
    ids=lambda value: str(value)[:24],
)
@pytest.mark.filterwarnings("ignore::gaintree.GaintreeWarning")
def test_a_refused_column_may_be_ignored_or_declared_categorical(column, cells, message):
    with pytest.raises(GaintreeError, match=message):
        column(cells)
    assert column(cells, ignore="X") == list(map(str, cells))
    assert column(cells, categorical=["x"]) == [str(cell).strip() for cell in cells]


def test_a_late_cell_is_not_missed_by_the_quick_way(column):
    assert column([1, 2] * 2000 + ["007"])[-1] == "007"
    assert column([1, 2] * 2000 + ["NA", "2.5"])[-2:] == [None, 2.5]
    assert column(["ab", "cd"] * 2000 + ["ab ", "?"])[-2:] == ["ab", None]


@pytest.mark.parametrize("usual", [["ab", "c d"], ["AB", "C"], ["Ab", "Cd"], ["Ab", "cd"], ["色ab", "泽"]])
def test_one_odd_cell_in_a_long_text_column_is_found(column, usual):
    before, after = usual * 5_300, usual * 5_000
    assert column([*before, "", *after]) == [*before, None, *after]
    for odd, read in {" x": "x", "x ": "x", "x\t": "x", "?": None, "x\u3000": "x"}.items():
        assert column([*before, odd, *after]) == [*before, read, *after]
    for odd in {usual[0].lower(), usual[0].upper(), usual[0].title()} - {usual[0]}:
        with pytest.raises(GaintreeError, match="letter case: row 10601 "):
            column([*before, odd, *after])


def test_declared_categories_stay_numbers_unless_that_merges_them(column):
    assert column(["10", "2", "NA"], categorical="all") == [10, 2, None]
    assert column(["1.1", "1.10"], categorical="all") == ["1.1", "1.10"]
    with pytest.warns(GaintreeWarning, match="kept apart"):
        assert column(["a", "A"], categorical="all") == ["a", "A"]


def test_names_may_differ_by_case(column):
    names = [f"Person {n}" for n in range(100)] + ["McDonald", "Mcdonald"]
    assert column(names) == names


def test_options_settle_what_is_ambiguous(column):
    assert column(["01/06/2024"], dayfirst=True) == column(["06/01/2024"], dayfirst=False) == [JUNE]
    for cells in (["1,250", "2,500"], ["1.250", "980"]):
        with pytest.raises(GaintreeError, match="--decimal"):
            column(cells, ";")
    with pytest.warns(GaintreeWarning, match="--decimal"):
        assert column(["1,250", "980"], "\t") == [1250, 980]
    assert column(["1.250", "980"], ";", decimal=",") == [1250, 980]
    assert column(["1.250", "980"], ";", decimal=".") == [1.25, 980]


def test_other_columns_show_the_decimal_mark(saved):
    assert read_file(saved("a;b\n1.250;0,5\n2.000;1,5\n"))["a"].to_pylist() == [1250, 2000]


def test_rows_are_named_by_their_line_in_the_file(saved):
    with pytest.raises(GaintreeError, match=r"\(line 7\)"):
        read_file(saved('Title\na,b\nx,"1\n2"\n,\n\nX,3\n'))


def test_read_table_gives_an_ordinary_frame(saved):
    frame = read_table(
        saved("id,day,word,junk\n9007199254740993,2024-05-31,a,1\n,2024-06-01,b,2\n"), ignore="junk"
    )
    assert list(frame) == ["id", "day", "word"]
    assert frame["id"][0] == 2**53 + 1
    assert frame["day"].dt.month.tolist() == [5, 6]
    frame.loc[0, "word"] = "new"
    assert frame["word"].tolist() == ["new", "b"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name", sorted(path.name for path in SHARED.glob("tables/*.parquet")) or ["iris.parquet"]
)
def test_public_tables_read_back_from_csv(tmp_path, name):
    original = pd.read_parquet(shared(f"tables/{name}"))[:5000]
    original.to_csv(tmp_path / "table.csv", index=False)
    frame = read_table(tmp_path / "table.csv")
    assert list(frame) == list(original)
    assert frame.isna().equals(original.isna())
    assert frame.nunique().equals(original.nunique())
    for numeric in original.select_dtypes("number"):
        assert frame[numeric].dropna().tolist() == original[numeric].dropna().tolist()
