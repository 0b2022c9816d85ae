import numpy as np
import pandas as pd
import pytest
from learning.tables import ALGORITHMS, messy
from support import weather

import gaintree as gt


@pytest.mark.filterwarnings("ignore::gaintree.GaintreeWarning")
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_one_row_and_many_get_the_same_answer(algorithm):
    tree = gt.fit(messy(800), algorithm=algorithm, prune=False)
    new = messy(40_000, seed=1, missing=0.2)
    labels, probabilities = tree.predict(new), tree.predict_proba(new)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    chosen = probabilities[np.arange(len(new)), np.searchsorted(tree.classes, labels.astype(str))]
    assert (chosen >= probabilities.max(axis=1) - 1e-9).all()
    assert [tree.predict_one(row) for row in new.tail(300).to_dict("records")] == labels[-300:].tolist()
    assert tree.predict_one(new.iloc[7]) == labels[7]
    assert tree.predict(new, n_jobs=1).tolist() == labels.tolist()


def test_columns_are_found_by_name():
    table = weather()
    tree = gt.fit(table, algorithm="id3")
    asked = table[["windy", "humidity", "outlook"]].assign(extra=[[]] * 14)
    assert tree.predict(asked).tolist() == table["play"].tolist()
    assert len(tree.predict(asked.head(0))) == 0
    for ask in (tree.predict, lambda data: tree.predict_one(data.iloc[0])):
        with pytest.raises(gt.GaintreeError, match=r"'humidity'.*'humid'"):
            ask(asked.rename(columns={"humidity": "humid"}))


def test_letter_case_is_forgiven_unless_it_tells_two_columns_apart():
    table = {"a": ["x", "y"], "A": ["p", "q"], "y": [0, 1]}
    assert gt.fit({"a": table["a"], "y": [0, 1]}, algorithm="id3").predict({"A": ["y"]}).tolist() == [1]
    tree = gt.fit(table, algorithm="id3")
    for ask in (lambda: tree.predict({"A": ["x"]}), lambda: tree.predict_one({"A": "x"})):
        with pytest.raises(gt.GaintreeError, match="needs the column 'a'"):
            ask()


def test_unseen_values_stop_at_their_node_with_one_warning():
    tree = gt.fit({"sex": ["male", "male", "female"], "y": [0, 0, 1]}, algorithm="id3")
    asked = {"sex": ["Male", "female", "Male", None]}
    with pytest.warns(gt.GaintreeWarning, match="2 values.*'Male' .2 rows, nearest known: 'male'") as caught:
        assert tree.apply(asked).tolist() == [0, 1, 0, 0]
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("asked", [[1.0, 2.0, np.nan], ["1", "2", None], pd.array([1, 2, None], "Int8")])
def test_codes_match_across_types(asked):
    tree = gt.fit({"code": [1, 2, 2], "y": list("pqq")}, algorithm="id3", categorical="code")
    assert tree.apply(pd.DataFrame({"code": asked})).tolist() == [1, 2, 0]


def test_a_word_among_numbers_is_named():
    tree = gt.fit({"x": [1, 2], "y": list("pq")}, algorithm="id3")
    with pytest.raises(gt.GaintreeError, match=r"'x' held numbers.*'many'"):
        tree.predict({"x": ["1", "many"]})


def test_compact_probabilities_lean_on_the_parents():
    tree = gt.fit({"x": ["a"] * 30 + ["b"] * 10, "y": ["p"] * 30 + ["q"] * 10})
    expected = (np.array([0, 10]) + np.array([30.5, 10.5]) / 41 + 0.5) / 12
    assert tree.predict_proba({"x": ["b"]})[0] == pytest.approx(expected)
