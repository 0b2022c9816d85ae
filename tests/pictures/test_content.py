import re

import pandas as pd
import pytest
from pictures.reading import ends, every_line, graph_of, highlighted, words
from support import shared_table, weather
from views.handmade import balanced, chain, of_every_kind

import gaintree as gt
from gaintree.model.wording import value_text

AWKWARD = [
    "O'Brien",
    "a & b",
    "<script>",
    '"x"',
    "a\\b",
    "\\N",
    "50%",
    "a\nb",
    "中文",
    "",
    "&lt;",
    "-->",
    "\0",
]
AWKWARD += ['charset="x"', "**b**", "$$x$$", "`a`", "#35;", "a|b", "fa:fa-car", "_a_", "%%"]
SUNNY = {"outlook": "sunny", "humidity": "high", "windy": "true", "temperature": "hot"}


@pytest.fixture(scope="module")
def tree():
    return gt.fit(weather(), algorithm="id3")


@pytest.fixture(scope="module")
def awkward():
    return gt.fit(pd.DataFrame({"<b>&\\G": AWKWARD * 2, "</svg>": AWKWARD * 2}), algorithm="id3")


@pytest.mark.parametrize("algorithm", ["id3", "c45", "compact"])
def test_boxes_hold_names_classes_and_counts(algorithm):
    table = pd.DataFrame({"size": [1, 2] * 20, "fits": ["no", "yes"] * 19 + ["no"] * 2})
    drawn = words(gt.fit(table, algorithm=algorithm).plot().to_svg())
    for box in (
        ["size", "40 rows"],
        ["no", "20 of 20 rows"],
        ["yes", "19 of 20 rows"],
        ["fits:", "no", "yes"],
    ):
        assert box in drawn
    threshold = "1" if algorithm == "c45" else "1.5"
    assert [f"≤ {threshold}"] in drawn and [f"> {threshold}"] in drawn


def test_dot_has_a_labelled_edge_for_each_branch(tree):
    graph = graph_of(tree)
    labels = [re.sub("<[^<>]*>", "", edge.attr["label"]) for edge in graph.out_edges("n0")]
    assert labels == ["overcast", "rainy", "sunny"]
    assert len(ends(graph)) == tree.n_leaves


def test_mermaid_is_a_flowchart_of_the_tree(tree):
    lines = tree.to_mermaid(direction="right", highlight=SUNNY).splitlines()
    assert lines[0] == "flowchart LR"
    assert '  n0 -->|"overcast"| n1("<b>yes</b><br>4 of 4 rows")' in lines
    assert re.findall(r'==>\|"(\w+)"', "".join(lines)) == ["sunny", "high"]


def test_awkward_text_stays_text_in_a_picture(awkward):
    drawn = every_line(awkward.plot().to_svg())
    assert {"<b>&\\G", "</svg>:"} <= set(drawn)
    assert all(drawn.count(value_text(value)) >= 2 for value in AWKWARD)
    redrawn = graph_of(awkward).draw(format="svg", prog="dot").decode()
    assert set(map(value_text, AWKWARD)) <= set(every_line(redrawn))


def test_awkward_text_stays_text_in_mermaid(awkward):
    labels = re.findall(r'\|"([^"]*)"\|', awkward.to_mermaid())
    assert not any(re.search(r"[<>&`*|\\$]|%%|^_", label) for label in labels)
    read = [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels]
    assert not any("$$" in text or "\\n" in text or ":fa-" in text for text in read)
    assert {text.replace("\u2060", "") for text in read} == set(map(value_text, AWKWARD))


def test_thresholds_of_every_type_are_shown_whole():
    drawn = " ".join(every_line(gt.Tree(of_every_kind()).plot().to_svg()))
    for text in ("≤ 1e-06", "> -inf", "≤ 2024-02-29", "2024-06-01 00:00:00.000000001+08:00", "label = 7"):
        assert text in drawn


def test_a_long_list_of_categories_says_how_many_it_leaves_out():
    cities = [f"city number {number}" for number in range(60)]
    table = pd.DataFrame({"city": cities * 30, "label": ["a", "b"] * 900})
    labels = [" ".join(lines) for lines in words(gt.fit(table).plot().to_svg()) if "{" in lines[0]]
    assert len(labels) == 2
    for label in labels:
        assert label.count("city") + int(re.search(r"\+(\d+)}", label)[1]) == 30


def test_the_highlighted_path_ends_where_prediction_does(tree):
    for _, row in weather().iterrows():
        end = tree.apply(row.to_frame().T)[0]
        assert highlighted(graph_of(tree, highlight=row)) == set(tree.model.nodes.path(end))
    drawn = every_line(tree.plot(highlight=SUNNY).to_svg())
    assert {"this row: sunny", "this row: high", "Highlighted row: play = no (100%)"} <= set(drawn)


def test_an_unseen_value_stops_the_highlight(tree):
    with pytest.warns(gt.GaintreeWarning):
        drawn = words(tree.plot(highlight=SUNNY | {"outlook": "fog"}).to_svg())
    assert " ".join(drawn[0]) == "outlook 14 rows this row: fog no branch fits; it stops here"


def test_a_blended_row_shows_its_shares():
    picture = gt.fit(weather(), algorithm="c45").plot(highlight=SUNNY | {"outlook": None})
    assert {"overcast (28.6%)", "sunny (35.7%)", "high", "this row: missing"} <= set(
        every_line(picture.to_svg())
    )


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_empty_branches_appear_on_request(algorithm):
    rows = [("p", "u", "no"), ("p", "v", "yes"), ("p", "v", "yes"), ("q", "u", "no"), ("q", "w", "no")]
    rows += [("q", "v", "no")] * 2 + [("q", "w", "no"), ("r", "u", "yes"), ("r", "w", "yes")]
    tree = gt.fit(pd.DataFrame(rows * 5, columns=["a", "b", "label"]), algorithm=algorithm)
    assert "no rows" not in every_line(tree.plot().to_svg())
    assert ["yes", "no rows"] in words(tree.plot(empty_branches=True).to_svg())


def test_the_watermelon_tree_in_chinese():
    tree = gt.fit(shared_table("watermelon-2.0"), algorithm="id3")
    drawn = words(tree.plot(lang="zh", empty_branches=True).to_svg())
    assert all(box in drawn for box in (["纹理", "17 个样本"], ["浅白"], ["是", "无样本"]))


@pytest.mark.parametrize("most", [1, 2, 7, 24])
def test_folding_keeps_to_the_limit_and_accounts_for_every_leaf(most):
    tree = gt.Tree(balanced(9))
    assert len(ends(graph_of(tree, max_leaves=most))) == most
    drawn = " ".join(every_line(tree.plot(max_leaves=most).to_svg()))
    assert sum(map(int, re.findall(r"(\d+) leaves folded", drawn))) == 512
    assert "the whole tree has 512 leaves" in drawn


def test_a_tree_that_fits_is_not_folded(tree):
    assert "olded" not in tree.to_dot(max_leaves=tree.n_leaves)
    assert len(ends(graph_of(gt.Tree(balanced(6)), max_leaves=None))) == 64
    assert len(ends(graph_of(tree, max_depth=1))) == 3


def test_a_wide_test_shows_its_heaviest_branches_and_the_highlighted_one():
    codes = [f"c{number}" for number in range(300)] + ["c77"] * 5
    tree = gt.fit({"code": codes, "label": [len(code) for code in codes]}, algorithm="id3")
    drawn = every_line(tree.plot(max_leaves=5, highlight={"code": "c250"}).to_svg())
    assert {"c77", "c250", "296 more branches", "296 rows"} <= set(drawn)


def test_a_highlighted_path_is_never_folded_however_deep():
    tree = gt.Tree(chain(2000))
    assert tree.plot(highlight={"x0": 1e9}).to_svg().count("this row") == 2000
    assert len(ends(graph_of(tree))) == 24


def test_many_classes_share_no_colour():
    letters = [chr(code) for code in range(65, 91)]
    dot = gt.fit({"x": list(range(26)) * 2, "letter": letters * 2}, algorithm="id3").to_dot()
    legend = next(line for line in dot.splitlines() if "labelloc" in line)
    colours = re.findall(r'bgcolor="(#\w+)"', legend)
    assert len(colours) == len(set(colours)) == 11
    assert "other classes" in legend


def test_a_single_leaf_says_why():
    tree = gt.fit({"x": [1, 2], "label": ["a", "a"]})
    drawn = " ".join(every_line(tree.plot().to_svg()))
    assert "2 of 2 rows" in drawn
    assert tree.notes[0] in drawn
    assert words(tree.plot(legend=False).to_svg()) == [["a", "2 of 2 rows"]]


@pytest.mark.parametrize(
    "option", [{"max_leaves": 0}, {"max_depth": -1}, {"direction": "up"}, {"lang": "fr"}, {"font": 'a"b'}]
)
def test_a_bad_option_is_named(tree, option):
    with pytest.raises(gt.GaintreeError, match=next(iter(option))):
        tree.plot(**option)
