"""However a text file is laid out, it gives the clean file's table or a message that names the cause."""

import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaintree import GaintreeError, GaintreeWarning
from gaintree.tables.files import read_file

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "sky,heat,play\nsun,20.5,no\nrain,1250,yes\nsun,3,yes\n"
TABLE = {"sky": ["sun", "rain", "sun"], "heat": [20.5, 1250, 3], "play": ["no", "yes", "yes"]}
CHINESE = "色泽,根蒂,好瓜\n青绿,蜷缩,是\n乌黑,稍蜷,否\n浅白,硬挺,否\n"
LAYOUTS = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
    "thousands": CLEAN.replace("1250", '"1,250"'),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "spaces and decimal commas": CLEAN.replace(",", "   ").replace(".", ","),
    "wide spaces": CLEAN.replace(",", "\u3000"),
    "tabs and spaces": "sky\theat\tplay\nsun\t20.5 no\nrain\t1250\tyes\nsun 3 yes\n",
    "spaces under a title": "Weather\n\n" + CLEAN.replace(",", " "),
    "chinese commas": CLEAN.replace(",", "，"),
    "padding": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace(",no", ', "no"'),
    "title": "Weather\n" + CLEAN,
    "titles and blanks": "\nWeather of May\nBy the station\n\n" + CLEAN,
    "padded title": "Weather,,\n,,\n" + CLEAN,
    "many titles": "a\nb\nc\nd\ne\nf\n" + CLEAN,
    "blank rows": CLEAN.replace("\nrain", "\n\n  \n,,\nrain") + ",,\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing on the header": CLEAN.replace("play", "play,"),
    "trailing on the rows": CLEAN.replace("\n", ",\n").replace("play,", "play"),
    "trailing on one row": CLEAN.replace("no", "no,"),
    "indented": "".join(f",,{line}\n" for line in CLEAN.split()),
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "markdown": "| sky | heat | play |\n|---|--:|---|\n|sun|20.5|no|\n| rain | 1250 | yes |\n|sun|3|yes|\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_clean_table(saved, layout):
    assert read_file(saved(LAYOUTS[layout])).to_pydict() == TABLE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings(saved, encoding, pack):
    assert read_file(saved(pack(CHINESE.encode(encoding)))) == read_file(saved(CHINESE))


@pytest.mark.parametrize(("word", "encoding"), [("café", "cp1252"), ("青绿乌黑", "gbk"), ("青绿", "utf-8")])
def test_the_encoding_may_show_only_far_down(saved, word, encoding):
    text = "a,b\n" + "plain,1\n" * 50_000 + f"{word},2\n"
    assert read_file(saved(text, encoding=encoding))["a"][-1].as_py() == word


def test_encoding_option(saved):
    assert read_file(saved("a,b\nдождь,1\n", encoding="cp1251"), encoding="cp1251")["a"][0].as_py() == "дождь"
    with pytest.raises(GaintreeError, match="not utf-8 text"):
        read_file(saved(CHINESE, encoding="gbk"), encoding="utf-8")
    with pytest.raises(GaintreeError, match="no encoding 'klingon'"):
        read_file(saved(CLEAN), encoding="klingon")


def test_aligned_columns_keep_single_spaces(saved):
    table = read_file(saved("home town   size\nNew York    big\nOslo        very small\n"))
    assert table.to_pydict() == {"home town": ["New York", "Oslo"], "size": ["big", "very small"]}


def test_one_column_is_not_split_at_spaces(saved):
    assert read_file(saved("city\nNew York\nLos Angeles\nSan Jose\n")).column_names == ["city"]


def test_no_header(saved):
    table = read_file(saved("Title\n" + CLEAN.partition("\n")[2]), header=False)
    assert table.to_pydict() == dict(zip(["column1", "column2", "column3"], TABLE.values(), strict=True))
    with pytest.warns(GaintreeWarning, match="--no-header"):
        read_file(saved("1.5,2.5,a\n3.5,4.5,a\n"))


@pytest.mark.parametrize("text", [",y\n0,a\n1,b\n", ",x,y\n0,p,a\n1,q,b\n"])
def test_an_index_column_is_named_as_pandas_names_it(saved, text):
    assert read_file(saved(text))["Unnamed: 0"].to_pylist() == [0, 1]


def test_a_header_with_unnamed_columns_is_not_taken_for_a_title(saved):
    assert read_file(saved("a,,,d\nx,1,2,y\nx,3,4,z\n")).column_names == [
        "a",
        "Unnamed: 1",
        "Unnamed: 2",
        "d",
    ]


def test_details_above_and_totals_below_are_left_out_aloud(saved):
    with pytest.warns(GaintreeWarning, match="Skipped 1 row"):
        assert read_file(saved("Exported,2024-05-01\n" + CLEAN)).to_pydict() == TABLE
    with pytest.warns(GaintreeWarning, match=r"row 4 \(line 5\).*totals"):
        assert read_file(saved(CLEAN + "Total,1273.5,\n")).to_pydict() == TABLE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("a,b\n", "no rows"),
        ("a,b\n,\n", "no rows"),
        ("a,b, a\n1,2,3\n", "duplicate column names: columns 1 and 3 are both 'a'"),
        (CLEAN + "sun,4\n", r"ragged rows: row 4 \(line 5\) has 2 fields"),
        (CLEAN.replace("1250", "1,250"), r"ragged rows: row 2 \(line 3\) has 4 fields"),
        ("a,b,c\n1,2\n3,4,5,6\n", "ragged"),
        ("a,b\n1,2,3\n4,5,6\n", "ragged"),
        ("a,b,c\nx,y\nx,q\n", "ragged"),
        ("a b c\nx y z\nx y\nx y z\n", "ragged"),
        (CLEAN.replace("no", '"no'), "on line 2 that is never closed"),
        ("a,b\n" + "x,y\n" * 999 + 'x,"y\nx,y\n', "on line 1001 that is never closed"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged gzip"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        ("<!DOCTYPE html>\n<p>Not found</p>", "web page"),
        (",".join(map(str, range(50_001))), "the limit is 50,000"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_refusals(saved, content, message):
    with pytest.raises(GaintreeError, match=message):
        read_file(saved(content))


def test_a_missing_file_suggests_its_neighbour(saved):
    path = saved(CLEAN)
    with pytest.raises(GaintreeError, match=r"Did you mean .*table\.csv"):
        read_file(path.with_name("tabel.csv"))
    with pytest.raises(GaintreeError, match="directory"):
        read_file(path.parent)


def test_large_files_with_quoted_line_ends_or_a_late_irregular_row(saved):
    rows = 150_000
    text = "n,note\n" + "".join(f'{n},"one,\ntwo"\n' for n in range(rows))
    for ending in ("", "   \n"):
        table = read_file(saved(text + ending))
        assert table["n"].to_pylist() == list(range(rows))
        assert table["note"].unique().to_pylist() == ["one,\ntwo"]


@given(
    st.lists(
        st.lists(st.text("ab,;\t\"\n '色|", max_size=5), min_size=3, max_size=3), min_size=1, max_size=8
    ),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_reads_back(tmp_path_factory, cells, separator, quoting):
    rows = [[f"<{cell}>" for cell in row] for row in cells]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([["x", "y", "z"], *rows])
    path = tmp_path_factory.getbasetemp() / "generated.csv"
    path.write_bytes(text.getvalue().encode())
    assert [list(row.values()) for row in read_file(path).to_pylist()] == rows
