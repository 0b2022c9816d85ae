"""The parts of a document, and their two renderings. A part's text is plain; each rendering escapes it."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len

from gaintree.views.grid import grid
from gaintree.views.outline import Line, outline

# Markup, entities, and what turns an address into a link.
_MARKUP = re.compile(r"[\\`*\[\]|$~#@]|<(?![= ])|&(?=#?\w+;)|:(?=//)|(?<=www)\.|(?<![^\W_])_|_(?![^\W_])")
# What would start a list or a quotation.
_LINE_START = re.compile(r"^(\d*)([-+>]|(?<=\d)[.)])")


class Heading(NamedTuple):
    text: str
    level: int


class Paragraph(NamedTuple):
    text: str


class Math(NamedTuple):
    text: str
    tex: str


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    # `<` or `>` for each column.
    alignment: str


class Outline(NamedTuple):
    lines: list[Line]


Part: TypeAlias = Heading | Paragraph | Math | Table | Outline


def as_text(parts: Iterable[Part]) -> str:
    lines: list[str] = []
    previous: Part | None = None
    for part in parts:
        # A formula or a table stays with what introduces it.
        if isinstance(part, Heading) or (isinstance(part, Paragraph) and not isinstance(previous, Heading)):
            lines.append("")
        match part:
            case Heading(text, level):
                lines += [text, ("=" if level == 1 else "-") * min(cell_len(text), 80)]
            case Paragraph(text):
                lines.append(text)
            case Math(text, _):
                lines.append(f"    {text}")
            case Table(header, rows, alignment):
                lines += [f"    {line}" for line in grid([header, *rows], alignment)]
            case Outline(tree):
                lines += outline(tree)
        previous = part
    return "\n".join(lines[1:])


def as_markdown(parts: Iterable[Part]) -> str:
    return "\n\n".join(map(_markdown, parts)) + "\n"


def _markdown(part: Part) -> str:
    match part:
        case Heading(text, level):
            return f"{'#' * level} {_escaped(text)}"
        case Paragraph(text):
            return _line(text)
        case Math(_, tex):
            return f"$$\n{tex}\n$$"
        case Table(header, rows, alignment):
            rule = [":--" if side == "<" else "--:" for side in alignment]
            cells = [list(map(_escaped, header)), rule, *(list(map(_escaped, row)) for row in rows)]
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)
        case Outline(lines):
            return "\n".join(f"{'  ' * line.depth}- {_line(_on_one_line(line))}" for line in lines)


def _on_one_line(line: Line) -> str:
    return f"{line.words} — {line.rows} {line.counts}".rstrip() if line.rows else line.words


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: "&lt;" if found[0] == "<" else f"\\{found[0]}", text)


def _line(text: str) -> str:
    return _LINE_START.sub(r"\1\\\2", _escaped(text))
