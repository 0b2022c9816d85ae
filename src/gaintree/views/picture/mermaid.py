"""A diagram as a Mermaid flowchart."""

import re

from gaintree.learning.prediction import Predictor
from gaintree.views.picture.colours import INK, LINE, WHITE, tint
from gaintree.views.picture.diagram import Box, diagram
from gaintree.views.picture.options import Options

# What Mermaid would read as its own syntax, HTML or Markdown.
_SPECIAL = re.compile(r"""["#$&*<>\[\\\]`|~]|\b_|_\b|%(?=%)|:(?! )|^[-+](?!\d)|(?<=\d)[.)](?!\d)""")
# Mermaid 11 finds line breaks, formulas and icons even after escaping, unless an invisible joiner parts them.
_SEAM = re.compile(r"(?<=\\)(?=n)|(?<=\$)(?=\$)|(?<=:)(?=fa-)")


def to_mermaid(predictor: Predictor, options: Options) -> str:
    drawn = diagram(predictor, options)
    lines, styled = [], dict[str, list[str]]()
    for box in drawn.boxes:
        text = "<br>".join([f"<b>{_text(box.title)}</b>", *map(_text, (*box.lines, *box.remarks))])
        line = f'{box.name}("{text}")'
        if box.parent >= 0:
            arrow = "==>" if box.is_highlighted else "-->"
            line = f'{drawn.boxes[box.parent].name} {arrow}|"{_text(box.branch)}"| {line}'
        lines.append(line)
        styled.setdefault(_style(box), []).append(box.name)
    if drawn.captions:
        lines.append(f'caption["{"<br>".join(map(_text, drawn.captions))}"]')
        styled["fill:none,stroke:none"] = ["caption"]
    for number, (style, names) in enumerate(styled.items()):
        lines += [f"classDef look{number} {style}", f"class {','.join(names)} look{number}"]
    return f"flowchart {'LR' if options.direction == 'right' else 'TD'}\n" + "".join(
        f"  {x}\n" for x in lines
    )


def _style(box: Box) -> str:
    outline = f"{INK},stroke-width:3px" if box.is_highlighted else box.colour or LINE
    fill = tint(box.colour) if box.colour else WHITE
    return f"fill:{fill},color:{INK},stroke:{outline}" + ",stroke-dasharray:4 3" * box.is_dashed


def _text(text: str) -> str:
    return _SPECIAL.sub(lambda special: f"#{ord(special[0])};", _SEAM.sub("\u2060", text))
