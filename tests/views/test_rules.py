"""Rules by leaf and by row, and one row's explanation."""

import pytest

import gaintree as gt
from gaintree.learning.prediction import Predictor
from gaintree.model.nodes import BLEND
from gaintree.model.schema import Feature, Kind
from gaintree.views.rules import row_rules
from views.handmade import chain, inner, leaf, model_of

pytestmark = pytest.mark.filterwarnings("ignore::gaintree.GaintreeWarning")

FEATURES = [
    Feature("Sex", Kind.CATEGORY, ("female", "male"), False),
    Feature("Age", Kind.NUMBER, (18.0, 40.0), True),
]


def passengers(missing):
    ages = inner(1, leaf(0, 2), inner(1, leaf(3, 1), leaf(2), cut=2, missing=missing), cut=1, missing=missing)
    return gt.Tree(model_of(inner(0, leaf(1, 7), ages, routes={2: 1}, other=0), FEATURES))


def test_a_rule_for_each_leaf_with_bounds_merged():
    assert passengers(missing=1).rules().to_dict("list") == {
        "node": [1, 3, 5, 6],
        "rule": [
            "Sex = female",
            "Sex = male and Age <= 18",
            "Sex = male and 18 < Age <= 40",
            "Sex = male and (Age > 40 or missing)",
        ],
        "prediction": ["yes", "yes", "no", "no"],
        "rows": [8, 2, 4, 2],
        "confidence": [0.875, 1, 0.75, 1],
    }


def test_a_rule_shows_its_share_of_a_blended_value():
    assert passengers(BLEND).rules()["rule"][2] == "Sex = male and (18 < Age <= 40 or 50% of missing)"


def test_an_ordered_column_that_is_cut_and_then_routed():
    size = Feature("size", Kind.ORDERED, ("S", "M", "L", "XL"), False)
    root = inner(0, inner(0, leaf(1), leaf(0, 1), routes={2: 0}, other=1), leaf(1), cut=3)
    rules = gt.Tree(model_of(root, [size])).rules()
    assert rules["rule"].tolist() == ["size = M", "size in {S, L}", "size > L"]


def test_the_rule_of_a_single_leaf():
    assert gt.Tree(model_of(leaf(1, 2), [])).rules()["rule"].tolist() == ["always"]


def test_each_rows_rule_says_why_it_reached_no_leaf():
    rows = {"Sex": ["male", "male", "Male", None], "Age": [30, None, 1, 1]}
    assert row_rules(Predictor(passengers(BLEND).model), rows) == [
        "Sex = male and 18 < Age <= 40",
        "Sex = male; Age is missing (blends the branches)",
        "Sex has a value not seen here in training (stops here)",
        "Sex is missing (stops here)",
    ]
    assert row_rules(Predictor(passengers(1).model), {"Sex": [], "Age": []}) == []


def test_an_explanation_has_the_rows_values_and_the_counts():
    explanation = passengers(missing=1).explain({"Sex": "male", "Age": 10})
    assert str(explanation).splitlines() == [
        "label                                 16 rows  (no: 6, yes: 10)",
        "└── Sex = male                         8 rows  (no: 5, yes: 3)",
        "    └── Age = 10, so Age <= 18 → yes   2 rows  (yes: 2)",
        "Prediction: label = yes (probability 100%)",
    ]
    assert [(step.column, step.value) for step in explanation.steps[1:]] == [("Sex", "male"), ("Age", 10)]
    assert explanation.steps[1].counts == {"no": 5, "yes": 3}


def test_an_explanation_names_a_fallback():
    explanation = passengers(missing=1).explain({"Sex": "Male", "Age": 10})
    assert explanation.steps[-1].fallback == "Sex = Male was not seen in training"
    assert "so the rows above answer → yes" in str(explanation)


def test_an_explanation_follows_every_share_of_a_blend():
    explanation = passengers(BLEND).explain({"Sex": "male", "Age": None})
    assert [step.share for step in explanation.steps] == pytest.approx([1, 1, 0.25, 0.75, 0.5, 0.25])
    assert explanation.probabilities == pytest.approx({"no": 0.625, "yes": 0.375})
    assert "Age is missing: 25% of the row follows Age <= 18" in str(explanation)


def test_a_tree_2000_deep():
    tree = gt.Tree(chain(2000))
    assert tree.rules()["rule"].iloc[-2] == "1998.5 < x0 <= 1999.5"
    assert len(tree.explain({"x0": 5000}).steps) == 2001
    assert row_rules(Predictor(tree.model), {"x0": [5000]}) == ["x0 > 1999.5"]
