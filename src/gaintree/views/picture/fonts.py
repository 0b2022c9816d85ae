"""Which fonts a picture asks for, and whether this machine can draw its text."""

import sys
from collections.abc import Iterable
from html import escape
from itertools import islice

from gaintree.views.picture.graphviz import render

# The Latin fonts share their widths, so an SVG fits its boxes on any machine. Without the Chinese ones,
# Chinese text may be given Japanese letter forms.
_FAMILIES = "Helvetica,Arial,Liberation Sans,Noto Sans CJK SC,PingFang SC,Microsoft YaHei,sans-serif"
_FIRST_CJK = "\u2e80"
_LAST_CJK = "\uffef"


def families(preferred: str | None) -> str:
    return _FAMILIES if preferred is None else f"{preferred},{_FAMILIES}"


def font_advice(texts: Iterable[str], font: str) -> str | None:
    """What to install, if some of the text would be drawn as boxes."""
    # On macOS, Graphviz draws with the system's own text engine, whose fonts cover every common script.
    if sys.platform == "darwin":
        return None
    letters = sorted(letter for letter in set("".join(texts)) if not letter.isspace())
    if not _draws_boxes(letters, font):
        return None
    # Chinese first: its font has Latin letters too, so one package cures both.
    letters.sort(key=lambda letter: not _FIRST_CJK <= letter <= _LAST_CJK)
    lacking = list(islice((c for c in letters if _draws_boxes([c], font)), 5))
    if _FIRST_CJK <= lacking[0] <= _LAST_CJK:
        name, package = "Noto Sans CJK SC", "fonts-noto-cjk"
    elif lacking[0].isascii():
        name, package = "Liberation Sans", "fonts-liberation"
    else:
        name, package = "the Noto font for that script", "fonts-noto"
    return (
        f"No installed font can draw {', '.join(map(repr, lacking))}. Install {name} "
        f"(on Debian or Ubuntu: apt install {package}) and start Python again."
    )


def _draws_boxes(letters: list[str], font: str) -> bool:
    """Ask the renderer itself. It fills the letters that it has, and strokes a box for one that it lacks."""
    # Graphviz cannot measure a line of no width, such as an accent alone, so a space goes before each letter.
    label = "<br/>".join(f" {escape(letter)}" for letter in letters)
    source = f'digraph {{ bgcolor=transparent; a [shape=plain pos="0,0" fontname="{font}" label=<{label}>] }}'
    return b"stroke-width" in render(source, "svg:cairo")
