import json
import os
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pictures.reading import every_line
from support import require, weather
from views.handmade import balanced

import gaintree as gt
from gaintree.views.picture.fonts import families, font_advice

DRAW_CHINESE = """
import json, warnings, gaintree as gt
warnings.simplefilter("error")
tree, said = gt.fit({"纹理": ["清晰", "模糊"], "好瓜": ["是", "否"]}, algorithm="id3"), {}
for name in ("tree.png", "tree.pdf", "tree.svg"):
    try:
        tree.plot(name)
    except (gt.GaintreeError, gt.GaintreeWarning) as error:
        said[name] = str(error)
print(json.dumps([said, tree._repr_svg_()]))
"""


def require_font(text, what):
    require(font_advice([text], families(None)) is None, what)


@pytest.fixture
def tree():
    require_font("a", "a Latin font")
    return gt.fit(weather(), algorithm="id3")


@pytest.mark.parametrize(("name", "start"), [("t.svg", b"<svg"), ("t.PNG", b"\x89PNG"), ("树.pdf", b"%PDF")])
def test_each_format_is_written_with_no_graphviz_on_the_path(tree, tmp_path, monkeypatch, name, start):
    monkeypatch.setenv("PATH", "")
    tree.plot(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_dpi_sets_the_size_of_a_png(tree):
    picture = tree.plot()
    for dpi in (100, 300):
        (width,) = struct.unpack(">I", picture.to_png(dpi)[16:20])
        assert width == pytest.approx(picture.size[0] * dpi / 72, rel=0.06)


def test_a_refused_picture_leaves_the_old_file(tree, tmp_path):
    path = tmp_path / "tree.png"
    path.write_text("old")
    with pytest.raises(gt.GaintreeError, match="too large"):
        tree.plot(path, dpi=20_000)
    with pytest.raises(gt.GaintreeError, match=r"\.svg, \.png or \.pdf"):
        tree.plot(tmp_path / "tree.jpg")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_notebook_displays_the_tree_and_its_picture(tree):
    assert "outlook" in every_line(tree._repr_svg_())
    assert tree.plot()._repr_svg_() == tree._repr_svg_()


def test_a_wide_tree_turns_on_its_side_unless_told_not_to():
    tree = gt.Tree(balanced(4))
    assert tree.plot().size == tree.plot(direction="right").size != tree.plot(direction="down").size


def test_threads_draw_the_same_picture(tree):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: tree.plot().to_svg(), range(12)))) == 1


def test_chinese_is_drawn_where_a_font_has_it():
    require_font("纹", "a Chinese font")
    pngs = {gt.fit({"x": [1], "y": [label]}).plot().to_png(50) for label in "是否"}
    assert len(pngs) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="hides fonts through fontconfig")
def test_without_a_chinese_font_the_call_names_one(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    environment = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    command = [sys.executable, "-c", DRAW_CHINESE]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
    said, displayed = json.loads(run.stdout)
    assert run.stderr == b""
    assert list(said) == ["tree.png", "tree.pdf", "tree.svg"]
    assert all("fonts-noto-cjk" in message for message in said.values())
    assert not list(tmp_path.glob("*.p??"))
    assert "清晰" in every_line(displayed)


def test_an_accent_of_no_width_draws_quietly(capfd):
    require_font("e\u0301", "a font with combining accents")
    assert gt.fit({"x": [1], "y": ["e\u0301"]}).plot().to_png(50).startswith(b"\x89PNG")
    assert capfd.readouterr().err == ""


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS draws with its own text engine")
def test_the_letters_that_no_font_has_are_named(tree):
    assert "can draw '\\U000f0001'. Install" in font_advice(["plain \U000f0001"], families(None))
