import shutil

import pandas as pd
import pytest
from report.pages import page_of
from support import WEATHER, weather
from views.handmade import balanced

import gaintree as gt

AWKWARD = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<!--",
    "{{ 1 }}",
    "a & b",
    "中文",
]


def column(tab, number):
    return tab.locator(f"#rules-table tbody td:nth-child({number})").all_inner_texts()


@pytest.fixture(scope="module")
def customers():
    table = pd.concat([weather()] * 5, ignore_index=True)
    table.insert(0, "id", range(len(table)))
    return table


@pytest.mark.parametrize("algorithm", ["id3", "c45", "compact"])
def test_the_file_holds_the_scores_and_names_no_address(customers, tmp_path, algorithm):
    path = gt.report(customers, "play", tmp_path / "r.html", algorithm=algorithm, folds=3, max_depth=1)
    scores = gt.evaluate(customers, "play", algorithm=algorithm, folds=3, max_depth=1)
    html = path.read_text(encoding="utf-8")
    assert f"<strong>{scores.accuracy:.1%}</strong>" in html
    assert f"<strong>{scores.baseline:.1%}</strong>" in html
    assert "://" not in html


def test_the_report_does_not_replace_its_own_table(tmp_path):
    table = shutil.copy(WEATHER, tmp_path)
    with pytest.raises(gt.GaintreeError, match="overwrite"):
        gt.report(table, path=table)


def test_a_failed_report_leaves_the_old_one(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(gt.GaintreeError, match="plya"):
        gt.report(weather(), "plya", path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_columns_are_ranked_or_set_aside(visit, customers, tmp_path):
    tab = visit(gt.report(customers, path=tmp_path / "r.html", algorithm="id3"))
    tree = gt.fit(customers, algorithm="id3")
    assert tab.locator("#ignored tr > *").all_inner_texts() == ["id", tree.ignored["id"]]
    assert tab.locator("#importances .number").first.inner_text() == f"{tree.importances.max():.1%}"
    assert "temperature" in tab.inner_text("#importances").partition("Never tested")[2]


def test_the_tree_collapses_and_expands(visit, tmp_path):
    tab = visit(page_of(gt.fit(weather(), algorithm="id3"), tmp_path))
    lines = tab.locator("#outline li")
    assert lines.count() == 8
    tab.get_by_role("button", name="outlook = sunny").click()
    assert lines.count() == 6
    tab.keyboard.press("Enter")
    assert lines.count() == 8
    tab.click("#collapse")
    assert lines.count() == 4
    tab.click("#expand")
    assert lines.count() == 8


def test_rules_sort_and_filter(visit, tmp_path):
    tree = gt.fit(weather(), algorithm="id3")
    tab = visit(page_of(tree, tmp_path))
    assert column(tab, 3) == ["4", "3", "3", "2", "2"]
    tab.click("th[data-key=rows]")
    assert column(tab, 3) == ["2", "2", "3", "3", "4"]
    tab.click("th[data-key=rule]")
    expected = tree.rules().sort_values("rule")
    assert [column(tab, 1), column(tab, 2)] == [list(expected["rule"]), list(expected["prediction"])]
    tab.fill("#filter", "SUNNY")
    assert len(column(tab, 1)) == 2


def test_awkward_text_stays_text_and_fits_a_phone(visit, tmp_path):
    values = [*AWKWARD, "long" * 40] * 4
    table = pd.DataFrame({AWKWARD[0]: values, AWKWARD[2]: 1, AWKWARD[1]: values})
    path = gt.report(table, path=tmp_path / "r.html", algorithm="id3", folds=2, ignore=[AWKWARD[2]])
    tab = visit(path, width=360)
    assert tab.title() == f"Decision tree for {AWKWARD[1]}"
    assert set(column(tab, 2)) == set(values)
    assert tab.locator("img").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_a_single_leaf_still_answers(visit, tmp_path):
    tab = visit(gt.report(weather(), path=tmp_path / "r.html", max_depth=0, folds=2))
    assert tab.inner_text("#prediction") == "yes"
    assert column(tab, 1) == ["always"]


def test_a_huge_tree_puts_little_on_the_page(visit, tmp_path):
    tab = visit(page_of(gt.Tree(balanced(13)), tmp_path))
    assert tab.evaluate("document.querySelectorAll('*').length") < 3000
    assert "5,000 rules with the most rows" in tab.inner_text("#rules")
    tab.click("#more-rules")
    assert tab.inner_text("#rule-count") == "100 of 5,000 rules"
