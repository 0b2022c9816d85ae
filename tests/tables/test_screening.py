import numpy as np
import pandas as pd
import pytest
from support import shared_table

import gaintree as gt


def table_with(name, values):
    return pd.DataFrame({name: values, "other": list("ab") * 20, "y": list("pq") * 20})


@pytest.mark.parametrize(
    "name",
    ["id", "ID", "PassengerId", "customer_id", "userID", "编号", "序号", "Unnamed: 0", "index", "No.", ""],
)
def test_numbers_that_name_rows_are_set_aside_and_can_be_kept(name):
    table = table_with(name, range(40))
    assert "identifier" in gt.fit(table).ignored[name]
    assert gt.fit(table, keep=[name]).features == [name, "other"]


@pytest.mark.parametrize("name", ["height", "paid", "humid", "valid", "body_mass_index", "income", "密度", 0])
def test_a_measurement_stays_though_all_distinct(name):
    assert gt.fit(table_with(name, range(40))).ignored == {}


def test_an_id_that_repeats_or_is_not_whole_stays():
    assert gt.fit(table_with("store_id", np.arange(40) % 5)).ignored == {}
    assert gt.fit(table_with("index", np.arange(40) / 7)).ignored == {}


def test_distinct_text_is_set_aside_unless_it_is_the_only_feature():
    table = table_with("note", [f"text {n}" for n in range(40)])
    assert "nearly all distinct" in gt.fit(table).ignored["note"]
    assert gt.fit(table.drop(columns="other")).features == ["note"]


def test_raw_titanic():
    tree = gt.fit(shared_table("titanic"))
    assert next(iter(tree.to_dict())) == "Sex"
    assert {"PassengerId", "Name", "Ticket"} <= tree.ignored.keys()
    assert tree.n_leaves <= 15


def test_watermelon_with_its_numbering_gives_the_books_tree():
    table = shared_table("watermelon-2.0")
    numbered = pd.concat([pd.Series(range(1, 18), name="编号"), table], axis=1)
    assert gt.fit(numbered, algorithm="id3").to_dict() == gt.fit(table, algorithm="id3").to_dict()


@pytest.mark.parametrize("name", ["RID", "Example", "sample", "EmployeeNumber", "样本", "ID号"])
def test_the_numberings_of_textbooks_and_registers_are_set_aside(name):
    assert list(gt.fit(table_with(name, range(40))).ignored) == [name]


@pytest.mark.parametrize("name", ["Name", "first_name", "姓名", "Day"])
def test_names_are_set_aside_in_a_table_of_a_few_rows(name):
    table = {name: list("abcde"), "colour": list("vwxyz"), "y": list("ppqqq")}
    assert list(gt.fit(table).ignored) == [name]


@pytest.mark.parametrize("spell", [float, str])
def test_a_word_among_many_numbers_is_pointed_out(spell):
    table = table_with("age", [spell(n + 0.5) for n in range(39)] + ["?"])
    with pytest.warns(gt.GaintreeWarning, match=r"'age' holds numbers and also '\?'"):
        gt.fit(table)
