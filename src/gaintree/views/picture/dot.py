"""A diagram in Graphviz's language."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import accumulate, pairwise

from rich.cells import cell_len

from gaintree.learning.prediction import Predictor
from gaintree.views.picture.colours import INK, LINE, MUTED, WHITE, tint
from gaintree.views.picture.diagram import Box, Diagram, Key, diagram
from gaintree.views.picture.fonts import families
from gaintree.views.picture.options import Options

# In points.
_TITLE, _LABEL, _SMALL = 12, 10, 9
_BAR_WIDTH, _BAR_HEIGHT, _SWATCH = 64, 6, 8
_THIN, _THICK = 0.8, 2.0
# In Latin letters. A line holds the longest number, so that no threshold is ever broken.
_LINE_WIDTH, _CAPTION_WIDTH = 26, 80
_MOST_LINES = 8
_KEYS_IN_A_ROW = 6


def to_dot(predictor: Predictor, options: Options) -> str:
    """A plain graph, one node to a box, for any Graphviz to lay out."""
    drawn, pen = diagram(predictor, options), Pen(families(options.font))
    direction = "LR" if options.direction == "right" else "TB"
    lines = [f"graph [rankdir={direction} ordering=out nodesep=0.2 ranksep=0.3]"]
    if legend := pen.legend(drawn):
        lines.append(f"graph [labelloc=b label=<{pen.column(legend)}>]")
    for box in drawn.boxes:
        lines.append(f"{box.name} [{pen.box(box)}]")
        if box.parent >= 0:
            edge = f"{drawn.boxes[box.parent].name} -> {box.name}"
            lines.append(f"{edge} [{pen.line(box)} label=<{pen.branch(box)}>]")
    return pen.graph(lines)


@dataclass(frozen=True)
class Pen:
    """Writes attributes and HTML-like labels, with every length multiplied by `zoom`."""

    font: str
    zoom: int = 1

    def graph(self, statements: Iterable[str]) -> str:
        margin = f"{0.08 * self.zoom:g},{0.05 * self.zoom:g}"
        defaults = [
            f'graph [fontname="{self.font}" margin=0 pad={0.12 * self.zoom:g}]',
            f'node [fontname="{self.font}" shape=box margin="{margin}" width=0 height=0]',
            f'edge [fontname="{self.font}" arrowhead=none]',
        ]
        return "digraph tree {\n" + "".join(f"  {line};\n" for line in (*defaults, *statements)) + "}\n"

    def box(self, box: Box) -> str:
        rows = [self._text(_wrapped(box.title), _TITLE, bold=True)]
        if box.bar:
            rows.append(self._bar(box.bar, _BAR_WIDTH, _BAR_HEIGHT))
        rows += [self._text(_wrapped(line), _SMALL, MUTED) for line in box.lines]
        rows += [self._text(_wrapped(remark), _SMALL, bold=True) for remark in box.remarks]
        style = "rounded,filled,dashed" if box.is_dashed else "rounded,filled"
        fill = tint(box.colour) if box.colour else WHITE
        return f'style="{style}" {self.line(box, box.colour)} fillcolor="{fill}" label=<{self.column(rows)}>'

    def line(self, box: Box, colour: str | None = None) -> str:
        """The look of the line into a box, or around it."""
        colour, width = (INK, _THICK) if box.is_highlighted else (colour or LINE, _THIN)
        return f'color="{colour}" penwidth={width * self.zoom:g}'

    def branch(self, box: Box) -> str:
        return self.column([self._text(_wrapped(box.branch), _LABEL, bold=box.is_highlighted)], padding=2)

    def legend(self, drawn: Diagram) -> list[str]:
        """A label for each line of keys, and for each caption."""
        keys = [self._key(key) for key in drawn.legend]
        rows = [keys[first : first + _KEYS_IN_A_ROW] for first in range(0, len(keys), _KEYS_IN_A_ROW)]
        if not rows:
            return []
        rows[0].insert(0, f"<td>{self._text(_wrapped(drawn.target + ':'), _LABEL, MUTED)}</td>")
        captions = [
            self._text(_wrapped(text, _CAPTION_WIDTH, None), _SMALL, MUTED) for text in drawn.captions
        ]
        lines = [self._table(f"<tr>{''.join(cells)}</tr>", 2) for cells in rows]
        return [*lines, *(self.column([caption]) for caption in captions)]

    def _key(self, key: Key) -> str:
        swatch = self._bar(((key.colour, 1.0),), _SWATCH, _SWATCH)
        gap = f'<td width="{_SWATCH * self.zoom}"></td>'
        return f'{gap}<td>{swatch}</td><td align="left">{self._text(_wrapped(key.text), _LABEL)}</td>'

    def _bar(self, shares: tuple[tuple[str, float], ...], width: int, height: int) -> str:
        width, height = width * self.zoom, height * self.zoom
        ends = [round(end * width) for end in accumulate((share for _, share in shares), initial=0.0)]
        cells = [
            f'<td bgcolor="{colour}"{_fixed(right - left, height)}></td>'
            for (colour, _), (left, right) in zip(shares, pairwise(ends), strict=True)
            if left < right
        ]
        return self._table(f"<tr>{''.join(cells)}</tr>", 0, _fixed(width, height))

    def column(self, rows: list[str], padding: int = 1) -> str:
        return self._table("".join(f"<tr><td>{row}</td></tr>" for row in rows), padding)

    def _table(self, rows: str, padding: int, size: str = "") -> str:
        return f'<table border="0" cellspacing="0" cellpadding="{padding * self.zoom}"{size}>{rows}</table>'

    def _text(self, lines: list[str], size: int, colour: str = INK, *, bold: bool = False) -> str:
        # Graphviz reads \N and its kin as the names of things, even in an HTML label.
        text = "<br/>".join(escape(line).replace("\\", "\\\\") for line in lines)
        text = f"<b>{text}</b>" if bold else text
        return f'<font point-size="{size * self.zoom}" color="{colour}">{text}</font>'


def _fixed(width: int, height: int) -> str:
    return f' width="{width}" height="{height}" fixedsize="true"'


def _wrapped(text: str, width: int = _LINE_WIDTH, most: int | None = _MOST_LINES) -> list[str]:
    letters = width * len(text) // max(cell_len(text), len(text))
    lines = textwrap.wrap(text, letters, break_on_hyphens=False)
    # The middle is what gets dropped: the end may say "or missing", or how many categories there are.
    return lines if most is None or len(lines) <= most else [*lines[: most - 2], "…", lines[-1]]
