"""Small tables as spreadsheets, blogs and other programs write them."""

import pytest

from gaintree import GaintreeError, GaintreeWarning
from gaintree.tables.files import read_file


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "是 否"),
        ("gbk", "男 女"),
        ("big5", "色澤 根蒂 敲聲 好瓜 青綠 蜷縮 濁響 烏黑 沉悶"),
        ("cp932", "天気 気温 湿度 晴れ 曇り いいえ はい"),
        ("cp1251", "погода ветер солнечно слабый дождь"),
        ("cp1252", "O’Neil Men’s"),
        ("cp1252", "Maße Masse"),
    ],
)
def test_a_few_repeated_words_show_the_encoding(saved, encoding, words):
    cells = words.split() * 7
    text = "sky,play\r\n" + "".join(f"sun,{cell}\r\n" for cell in cells)
    assert read_file(saved(text, encoding=encoding))["play"].to_pylist() == cells


@pytest.mark.parametrize(
    "text",
    [
        "sky   play\n----  ----\nsun   no\nrain  yes\n",
        "+------+------+\n| sky  | play |\n+------+------+\n| sun  | no   |\n| rain | yes  |\n",
        "    sky play\n0   sun   no\n1  rain  yes\n",
    ],
)
def test_printed_tables(saved, text):
    table = read_file(saved(text)).select(["sky", "play"])
    assert table.to_pydict() == {"sky": ["sun", "rain"], "play": ["no", "yes"]}


@pytest.mark.parametrize("title", ["Sales, 2024\n", "Sales, by region\n\n"])
def test_a_title_as_wide_as_the_table(saved, title):
    with pytest.warns(GaintreeWarning, match="Skipped 1 row"):
        assert read_file(saved(title + "a,y\n1,x\n3,z\n")).column_names == ["a", "y"]


def test_accounting_format(saved):
    table = read_file(saved('a,y\n" $1,234.50 ",x\n $(12.00),x\n $-   ,z\n'))
    assert table["a"].to_pylist() == [1234.5, -12, 0]


def test_question_marks_in_a_long_text_column(saved):
    table = read_file(saved("a,y\n" + "u,x\n?,x\n,x\nwhy?,x\n" * 6000))
    assert table["a"].to_pylist() == ["u", None, None, "why?"] * 6000


def test_long_json_keeps_digits_and_finds_late_changes(saved):
    lines = '{"码": 1.50, "b": ""}\n{"码": 1.5, "b": "x"}\n' * 200
    table = read_file(saved(lines), categorical=["码"])
    assert table[:2].to_pydict() == {"码": ["1.50", "1.5"], "b": [None, "x"]}
    assert read_file(saved(lines + '{"c": 1}\n')).column_names == ["码", "b", "c"]
    with pytest.raises(GaintreeError, match="line 401"):
        read_file(saved(lines + '{"b": [1]}\n'))


@pytest.mark.parametrize("space", " \xa0\u1680\u2003\u202f\u205f\u3000")
def test_a_row_of_any_spaces_is_blank(saved, space):
    text = "ciel,jeu\n" + "été,élan\n" * 500 + f"{space},{space}\nhiver,non\n"
    assert len(read_file(saved(text))) == 501
