"""The manual's links lead somewhere, and its reference keeps up with the code."""

import inspect
import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from docs.pages import PAGES, each_page, tokens
from support import PROJECT

import gaintree as gt


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    addresses = (urlsplit(each.attrs.get("href") or each.attrs.get("src") or "") for each in inline)
    return [link for link in addresses if not link.scheme and (link.path or link.fragment)]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = (text.content for tag, text in pairwise(tokens(page)) if tag.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def words_in_code(page):
    return set(re.findall(r"\w+", " ".join(re.findall("`(.+?)`", page.read_text("utf-8")))))


@each_page
def test_relative_links_resolve(page):
    for link in links(page):
        target = page.parent / unquote(link.path) if link.path else page
        assert target.exists(), link.geturl()
        if link.fragment and target.suffix == ".md":
            assert unquote(link.fragment) in anchors(target), link.geturl()


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert set(others) <= {PROJECT / link.path for link in links(readme)}


def test_ci_runs_the_readmes_two_commands():
    readme, script = ((PROJECT / name).read_text("utf-8") for name in ("README.md", ".ci/run"))
    commands = re.findall(r"^(python3 -m venv \.venv && .*?) \|\| ", script, re.MULTILINE)
    assert len(commands) == 2
    assert [command for command in commands if command not in readme] == []


def test_the_reference_names_everything_public():
    classes = (gt.Tree, gt.Evaluation, gt.Explanation, gt.Picture, gt.Steps)
    members = [name for each in classes for name in (*vars(each), *inspect.get_annotations(each))]
    names = {*gt.__all__, *members, *inspect.signature(gt.fit).parameters}
    assert {name for name in names if name[0] != "_"} - words_in_code(PROJECT / "docs" / "api.md") == set()
