"""At prediction the model's schema decides the types, and the cells are also kept as typed."""

import csv
import datetime as dt
import io

import pyarrow as pa
import pytest

from gaintree import GaintreeError, GaintreeWarning
from gaintree.model.schema import Feature, Kind, Schema
from gaintree.tables.files import read_for_model, stream_for_model
from gaintree.tables.files.output import write_csv


def schema_of(**columns):
    """Each column is a kind, or a tuple of categories."""
    features = tuple(
        Feature(name, *((Kind.CATEGORY, what) if isinstance(what, tuple) else (what, ())), False)
        for name, what in columns.items()
    )
    return Schema(features, "label", ("no", "yes"), tuple(columns))


@pytest.mark.parametrize(
    ("what", "cells", "values"),
    [
        (("1", "2", "more"), ["1", "2"], ["1", "2"]),
        (("007", "NA"), ["007", "NA", "?"], ["007", "NA", None]),
        (("male", "female"), ["MALE", " Female ", "other"], ["male", "female", "other"]),
        (("ab", "AB"), ["ab", "AB", "Ab"], ["ab", "AB", "Ab"]),
        ((" padded", "?"), [" padded", "padded", "?"], [" padded", " padded", "?"]),
        ((1, 2), ["1.0", "NA", "2"], [1, None, 2]),
        ((1, 2), ["1", "NA", "many"], ["1", None, "many"]),
        ((False, True), ["TRUE", "false"], ["True", "False"]),
        (Kind.NUMBER, ["007", "1,234.5", "n/a"], [7, 1234.5, None]),
        (Kind.NUMBER, ["", ""], [None, None]),
        (Kind.DATE, ["31/5/2024", "NA"], [dt.date(2024, 5, 31), None]),
        (Kind.DATE, ["", "?"], [None, None]),
        (Kind.DURATION, ["2 days", "01:30:00"], [dt.timedelta(2), dt.timedelta(minutes=90)]),
    ],
)
def test_the_schema_decides(saved, what, cells, values):
    path = saved("X,Label\n" + "".join(f'"{cell}",YES\n' for cell in cells))
    assert read_for_model(path, schema_of(x=what)).to_pydict() == {"x": values, "label": ["yes"] * len(cells)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age\n1\nold\n", r"must hold numbers.*row 2 \(line 3\) has 'old'"),
        ("ages,b\n1,2\n", "no column 'age'.*'ages'"),
        ("Age,AGE\n1,2\n", "each could be"),
        ("age,age\n1,2\n", "duplicate"),
    ],
)
def test_refusals(saved, text, message):
    with pytest.raises(GaintreeError, match=message):
        list(stream_for_model(saved(text), schema_of(age=Kind.NUMBER), needed=["age"]))


def test_columns_that_are_not_needed_never_block(saved):
    schema = schema_of(age=Kind.NUMBER, size=Kind.NUMBER)
    (batch,) = stream_for_model(saved("age,size,z,z,\n 01 ,big,a,A,\n,,,,\n"), schema, needed=["age"])
    assert batch.inputs.to_pydict() == {"age": [1, None]}
    assert [column[0].as_py() for column in batch.cells.columns] == [" 01 ", "big", "a", "A"]


def test_without_a_header_columns_are_in_training_order(saved):
    schema = schema_of(a=Kind.NUMBER, b=("x",))
    assert read_for_model(saved("1,X\n"), schema, header=False).to_pydict() == {"a": [1], "b": ["x"]}
    with pytest.warns(GaintreeWarning, match="last column"):
        assert read_for_model(saved("1,x,no\n"), schema, header=False).column_names == ["a", "b", "label"]


def test_a_later_batch_settles_day_and_month_and_names_its_own_rows(saved):
    text = "day,n\n" + "01/06/2024,1\n" * 200_000
    batches = list(stream_for_model(saved(text + "31/05/2024,1\n"), schema_of(day=Kind.DATE)))
    assert len(batches) > 1
    assert batches[0].inputs["day"][0].as_py() == dt.date(2024, 6, 1)
    with pytest.raises(GaintreeError, match="row 200001 "):
        list(stream_for_model(saved(text + "31/05/2024,x\n"), schema_of(n=Kind.NUMBER)))


def written(name, cells):
    stream = io.BytesIO()
    write_csv([pa.table({name: cells, "y": cells})], stream, separator=",", marks_utf8=True)
    assert stream.getvalue().startswith(b"\xef\xbb\xbf")
    return [row[0] for row in csv.reader(io.StringIO(stream.getvalue().decode("utf-8-sig"), newline=""))]


def test_formulas_stay_text():
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =cmd|' /C calc'!A0", "\t=1", "-inf+A1"]
    assert written("=name", formulas) == [f"'{text}" for text in ["=name", *formulas]]


def test_other_cells_are_written_unchanged():
    cells = [
        "-",
        "+",
        "-5",
        "+1.5e-3",
        "-1,234.5",
        "<=50K",
        "--",
        "a=b",
        'say "hi", ok',
        "a\r\nb",
        "好瓜",
        " x ",
        "",
    ]
    assert written("x", cells) == ["x", *cells]
