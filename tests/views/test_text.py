"""The text tree and the nested dict."""

import datetime as dt
import json

import pytest
from rich.cells import cell_len
from support import shared_table, weather

import gaintree as gt
from gaintree.model.schema import Feature, Kind
from gaintree.model.wording import value_text
from views.handmade import chain, inner, leaf, model_of, of_every_kind


def test_the_weather_tree():
    tree = gt.fit(weather(), algorithm="id3")
    assert str(tree).splitlines()[:5] == [
        "play                             14 rows  (no: 5, yes: 9)",
        "├── outlook = overcast → yes      4 rows  (yes: 4)",
        "├── outlook = rainy               5 rows  (no: 2, yes: 3)",
        "│   ├── windy = false → yes       3 rows  (yes: 3)",
        "│   └── windy = true → no         2 rows  (no: 2)",
    ]
    assert tree.to_dict()["outlook"]["sunny"] == {"humidity": {"high": "no", "normal": "yes"}}


def test_max_depth_marks_what_it_cuts():
    tree = gt.fit(weather(), algorithm="id3")
    lines = tree.to_text(max_depth=1).splitlines()
    assert len(lines) == 4
    assert lines[-1].startswith("└── outlook = sunny → no …")
    with pytest.raises(gt.GaintreeError, match="max_depth"):
        tree.to_text(max_depth=-1)


def test_counts_line_up_beside_chinese():
    lines = str(gt.Tree(of_every_kind())).splitlines()
    assert len({cell_len(line[: line.index(" row")]) for line in lines}) == 1


def test_the_empty_branch_of_the_watermelon_tree():
    tree = gt.fit(shared_table("watermelon-2.0"), algorithm="id3")
    added = set(tree.to_text(empty_branches=True).splitlines()) - set(str(tree).splitlines())
    assert [line.split("── ")[1].split() for line in added if " 0 rows" in line] == [
        ["色泽", "=", "浅白", "→", "是", "0", "rows"]
    ]


def test_a_node_is_one_line_whatever_its_values():
    tree = gt.fit({"a\nb": ["x\ny", "\x1b[2J", " ", ""], "label": ["p\n", "q", "r", "s"]}, algorithm="id3")
    assert len(str(tree).splitlines()) == 5
    assert "\x1b" not in str(tree)


def test_many_classes_are_summed_up():
    tree = gt.Tree(model_of(leaf(*range(1, 9)), [], "abcdefgh"))
    assert str(tree) == "label → h  36 rows  (h: 8, g: 7, f: 6, e: 5, 4 other classes: 10)"


def test_a_single_leaf_says_why():
    tree = gt.Tree(model_of(leaf(1, 2), [], notes=("Pruning left one leaf.",)))
    assert str(tree).endswith("\nPruning left one leaf.")
    assert tree.to_dict() == "yes"


def test_a_tree_2000_deep():
    tree = gt.Tree(chain(2000))
    assert str(tree).count("\n") == 4000
    nested = tree.to_dict()
    for level in range(2000):
        nested = nested["x0"][f"> {level + 0.5}"]
    assert nested == "c"


def test_the_dict_holds_plain_values_and_none_for_missing():
    tree = gt.fit({"code": [1, 2, None], "label": [0, 1, 2]}, algorithm="id3", categorical="all")
    assert json.dumps(tree.to_dict()) == '{"code": {"1": 0, "2": 1, "null": 2}}'


def test_a_category_spelt_like_a_group_keeps_its_branch():
    root = inner(0, leaf(1), leaf(0, 1), routes={1: 0, 2: 0, 3: 1})
    model = model_of(root, [Feature("x", Kind.CATEGORY, ("a", "b", "{a, b}"), False)])
    assert list(gt.Tree(model).to_dict()["x"].values()) == ["no", "yes"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.30000000000000004"),
        (40.0, "40"),
        (dt.timedelta(2), "2 days"),
        (-dt.timedelta(hours=1), "-1:00:00"),
    ],
)
def test_values_are_never_rounded(value, text):
    assert value_text(value) == text
