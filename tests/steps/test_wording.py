import re

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from support import shared_table, weather

import gaintree as gt


def test_the_watermelon_reads_like_the_book():
    steps = gt.steps(shared_table("watermelon-2.0"), lang="zh")
    text, frame = str(steps), steps.to_frame()
    assert "Ent(D) = −(9/17·log₂(9/17) + 8/17·log₂(8/17)) = 0.998" in text
    assert "Gain(D, 纹理) = 0.998 − (3/17 × 0.000 + 9/17 × 0.764 + 5/17 × 0.722) = 0.381" in text
    assert "编号为 {1, 2, 3, 4, 5, 6, 8, 10, 15} 的 9 个样例" in text
    assert "“根蒂”、“脐部”、“触感”这 3 个属性均取得了最大的信息增益（0.458）" in text
    assert re.search("色泽 = 浅白\n-+\n该分支的样例集合为空.*“是”", text)
    assert set(re.findall("[A-Za-z]{2,}", text)) == {"ID", "Ent", "Gain", "log"}
    clear = frame[frame["node"] == "纹理 = 清晰"]
    assert clear[clear["tied"]]["feature"].tolist() == ["根蒂", "脐部", "触感"]
    assert clear[clear["chosen"]]["feature"].tolist() == ["根蒂"]


def test_missing_values_are_worked_as_in_the_book():
    text = str(gt.steps(shared_table("watermelon-2.0-alpha"), algorithm="c45", lang="zh"))
    assert "Gain(D, 色泽) = 14/17 × [0.985 − (6/14 × 0.918 + 4/14 × 0.000 + 4/14 × 1.000)] = 0.252" in text
    assert re.search(r"纹理 = 清晰 +2\.88 +3\.59 +3 +剪枝 → 是", text)


def test_a_notebook_gets_formulas():
    steps = gt.steps(weather())
    formula = r"-\left(\frac{5}{14} \log_2 \frac{5}{14} + \frac{9}{14} \log_2 \frac{9}{14}\right) = 0.940"
    assert formula in steps._repr_markdown_()
    assert repr(steps) == str(steps)
    assert steps.tree.to_dict() == gt.build_tree(weather())


XOR = [["a", "a", 0], ["a", "b", 1], ["b", "a", 1], ["b", "b", 0]]


@pytest.mark.parametrize(
    ("data", "options", "reason"),
    [
        (weather(), {}, "only one class, so this is a leaf: yes"),
        (weather(), {"max_depth": 1}, "at max_depth = 1"),
        (weather(), {"min_gain": 0.5}, "not above min_gain = 0.5"),
        (weather(), {"min_leaf": 4}, "too few for two branches of min_leaf = 4"),
        (weather(), {"max_leaves": 3}, "from 5 leaves to"),
        (weather(), {"algorithm": "compact"}, 'For the full tree, use algorithm="id3"'),
        (weather().assign(id=range(14)), {"target": "play"}, "only name the rows: id"),
        (weather(), {"algorithm": "c45", "weights": [0.5] * 14}, "multiplied by 2"),
        ([["a", 0], ["a", 1]], {}, "agree on every feature.*tied.*wins: 0"),
        ([["a", 0], ["a", 1], ["a", 1], ["b", 0]], {}, "No feature is left.*majority class: 1"),
        (XOR, {}, "0, 1 tie for the highest information gain, 0.000.*gains nothing yet"),
        (XOR * 20, {"algorithm": "compact"}, "nearest miss"),
        (XOR * 20, {"algorithm": "c45"}, "No candidate has both a positive gain"),
    ],
)
def test_it_says_why(data, options, reason):
    assert re.search(reason, str(gt.steps(data, **options)))


def test_collapsing_and_raising_are_told():
    text = str(gt.steps(shared_table("hepatitis"), algorithm="c45", show_depth=9))
    assert "Collapsing" in text and "prune →" in text and "replace by a subtree that tests" in text


def test_it_says_when_compact_gives_up():
    noise = np.random.default_rng(0).integers(3, size=(300, 12))
    assert "weak splits" in set(gt.steps(noise, algorithm="compact", show_depth=20).to_frame()["outcome"])


def test_rows_keep_their_numbers_when_one_is_left_out():
    with pytest.warns(gt.GaintreeWarning):
        assert "{2, 4}" in str(gt.steps([["a", None], ["a", 0], ["b", 1], ["a", 0]]))


def test_a_narrow_win_is_printed_with_enough_digits():
    table = {"a": list("xxyyxy"), "b": list("xxyyyx"), "label": [0, 0, 1, 1, 0, 0]}
    text = str(gt.steps(table, weights=[1000, 1000, 1000, 1000, 50, 50.1]))
    assert len(set(re.findall(r"Gain\(D, [ab]\) = \d.* = (\S+)", text)[:2])) == 2


def test_a_large_table_is_cut_and_says_so():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(40, size=(3000, 50))).assign(label=random.integers(12, size=3000))
    text = str(gt.steps(table, categorical="all"))
    assert len(text.splitlines()) < 500
    for notice in (
        "cut at depth 1",
        "best 8 of 50 candidates",
        "20 smallest branches are not shown",
        "others",
    ):
        assert notice in text
    assert gt.steps(table, show_depth=2).to_frame()["depth"].max() == 2


def test_a_tree_too_deep_for_recursion():
    table = {"x": np.arange(1100), "label": np.arange(1100) % 2}
    assert gt.steps(table, show_depth=2000).to_frame()["depth"].max() == 1099


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "text",
    [
        *["<script>x</script>", "a | b", "$x$", "*a* _b_ `c`", "a\\b", "[a](b)", "&amp; 50%", "{0} %s"],
        *["# 1", "1. a", "- a", "> a", "~~a~~", "http://a.example", "O'Brien", "a\nb", "\x1b[31m"],
    ],
)
def test_names_and_values_stay_text(text, lang):
    table = {text: [text, "other"] * 2, "b": list("pqpq"), f"{text}!": [text, "z"] * 2}
    steps, shown = gt.steps(table, lang=lang), text if text.isprintable() else repr(text)
    assert f"{shown} = {shown} → {shown}" in str(steps)
    prose, formulas = (re.split(r"(?m)^\$\$$", steps.to_markdown())[start::2] for start in (0, 1))
    assert not any(text in formula for formula in formulas) or text == "- a"
    assert not re.search(r"(?<!\\)\$", "".join(prose))
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse("".join(prose))
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} == {"text"}
    assert f"{shown} = {shown}" in [token.content for token in inline]
    assert any(token.content.startswith(f"{shown} = {shown} → {shown}") for token in inline)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lang": "fr"}, "no lang 'fr'"),
        ({"show_depth": 0}, "show_depth"),
        ({"depth": 2}, "no option 'depth'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(gt.GaintreeError, match=message):
        gt.steps(weather(), **options)
