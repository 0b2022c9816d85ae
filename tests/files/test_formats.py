"""Excel, Parquet, JSON Lines and ARFF give the table that their CSV gives."""

import datetime as dt
import gzip
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest
from support import WEATHER

from gaintree import GaintreeError, GaintreeWarning, read_table
from gaintree.tables.files import read_file

CSV = "code,n,x,day,windy\n007,1,0.1,2024-05-31,TRUE\nNA,,2,2024-06-01,FALSE\n"
ROWS = [
    ["code", "n", "x", "day", "windy"],
    ["007", 1, 0.1, dt.date(2024, 5, 31), True],
    ["NA", None, 2, dt.date(2024, 6, 1), False],
]
ARFF = """% A comment
@RELATION test
@attribute\tcode\tstring
@attribute 'n' integer
@attribute x REAL [0, 2]
@attribute day date "yyyy-MM-dd"
@attribute windy{TRUE, FALSE}

@data
'007',1,0.1,2024-05-31,TRUE
% Another
NA, ?, 2, "2024-06-01", FALSE
"""


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_sheet_whose_table_starts_below_a_title(saved, tmp_path):
    rows = [["Title"], [], *([None, None, *row] for row in ROWS)]
    assert read_file(workbook(tmp_path / "book.xlsx", data=rows)) == read_file(saved(CSV))


def test_choosing_a_sheet(tmp_path):
    path = workbook(tmp_path / "book.xlsx", first=ROWS, second=[[], ["a", "b"], ["x", 1], ["X", 2]])
    with pytest.warns(GaintreeWarning, match="'first'.*'second'"):
        assert read_file(path) == read_file(path, sheet="FIRST") == read_file(path, sheet=2)
    with pytest.raises(GaintreeError, match="sheet row 4"):
        read_file(path, sheet="second")
    with pytest.raises(GaintreeError, match="Did you mean 'second'"):
        read_file(path, sheet="secnd")


@pytest.mark.filterwarnings("error")
def test_a_cover_sheet_is_passed_over(saved, tmp_path):
    path = workbook(tmp_path / "book.xlsx", cover=[["Read me"], ["Exported in May"]], data=ROWS)
    assert read_file(path) == read_file(saved(CSV))


def test_json_lines(saved):
    text = (
        '{"code": "007", "n": 1, "x": 0.1, "day": "2024-05-31", "windy": "TRUE"}\n\n'
        '{"x": 2, "code": "NA", "day": "2024-06-01", "windy": "FALSE"}\n'
    )
    assert read_file(saved(text, "rows.jsonl")) == read_file(saved(CSV))
    assert read_file(saved('// Export\n[\n{\n"a": true},\n{"a": null, "b": 1}]')).to_pydict() == {
        "a": ["true", None],
        "b": [None, 1],
    }


def test_arff(saved):
    assert read_file(saved(gzip.compress(ARFF.encode()), "t.arff.gz")) == read_file(saved(CSV))


def test_sparse_arff_keeps_numeric_nominals_as_categories(saved):
    text = "@relation r\n@attribute a numeric\n@attribute b {0,1}\n@data\n{0 2.5}\n{1 1}\n"
    assert read_file(saved(text)).to_pydict() == {"a": [2.5, 0], "b": ["0", "1"]}


def test_parquet_keeps_its_types_and_drops_an_unnamed_index(tmp_path):
    grade = pd.Categorical(["low", "high"], ["low", "high"], ordered=True)
    frame = pd.DataFrame({"code": ["1", "2"], "grade": grade, "flag": [True, False]}, index=["p", "q"])
    frame.to_parquet(tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.parquet"), frame.reset_index(drop=True))


def test_lists_are_refused_unless_ignored(saved, tmp_path):
    pd.DataFrame({"tags": [[1], [2]], "y": [1, 2]}).to_parquet(tmp_path / "t.parquet")
    for path in (tmp_path / "t.parquet", saved('{"tags": 1, "y": 1}\n{"tags": [1, 2], "y": 2}')):
        with pytest.raises(GaintreeError, match=r"'tags'.*holds lists"):
            read_file(path)
        assert list(read_table(path, ignore="tags")) == ["y"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04 and no more", "Excel workbook"),
        (b"PAR1\x15 and no more", "damaged Parquet"),
        ('{"a": 1}\n{"a": \n', "Line 2 .* not valid JSON"),
        ('{"a": 1, "a": 2}\n', "duplicate key 'a'"),
        (ARFF + "x,1,2,2024-01-01,50%\n", "50% not found .* line 13"),
        (ARFF + "x,1\n", "line 13"),
        (ARFF + "x,1,much,2024-01-01,TRUE\n", "line 13"),
    ],
    ids=lambda value: repr(value)[-20:],
)
def test_damaged_files(saved, content, message):
    with pytest.raises(GaintreeError, match=message):
        read_file(saved(content))


def test_standard_input_is_read_without_pandas():
    program = (
        "import sys; from gaintree.tables.files import read_file;"
        "print(read_file('-').shape, 'pandas' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], input=WEATHER.read_bytes(), capture_output=True)
    assert done.stdout.split() == [b"(14,", b"5)", b"False"]
