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
