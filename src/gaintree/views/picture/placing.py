"""Graphviz source in which every box, label and line has its place."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from gaintree.views.picture.diagram import Diagram
from gaintree.views.picture.dot import Pen
from gaintree.views.picture.graphviz import render
from gaintree.views.picture.layout import centres
from gaintree.views.picture.options import Direction

POINTS_PER_INCH = 72
# Graphviz rounds each letter's width to a pixel. Text is set this much larger, then shrunk, to space evenly.
_ZOOM = 3
_BOX_GAP, _STEM, _LEGEND_GAP = 10, 9, 16
# A tree wider than this many points is turned on its side, if that makes it fit a page better.
_PAGE_WIDTH = 900
_PAGE_SHAPE = 1.3

Pair: TypeAlias = tuple[float, float]


class Placed(NamedTuple):
    source: str
    # In points.
    width: float
    height: float

    def render(self, file_format: str, dpi: int = POINTS_PER_INCH) -> bytes:
        return render(self.source.replace("graph [", f"graph [dpi={dpi / _ZOOM:f} ", 1), file_format)


def placed(drawn: Diagram, direction: Direction | None, font: str) -> Placed:
    """The tree runs in the direction given, or else in the one that suits a page."""
    pen = Pen(font, _ZOOM)
    legend = {f"legend{line}": label for line, label in enumerate(pen.legend(drawn))}
    # Branches share their stem, and are drawn in the order of their labels: the highlighted go on top.
    hung = sorted(drawn.boxes[1:], key=lambda box: box.is_highlighted)
    labels = {_label(box.name): pen.branch(box) for box in hung} | legend
    looks = {box.name: pen.box(box) for box in drawn.boxes}
    looks |= {name: f"shape=plain label=<{label}>" for name, label in labels.items()}
    sizes = _measured(looks, pen)
    plan = _Plan.of(drawn, sizes, direction != "right")
    if direction is None and plan.size[0] > _PAGE_WIDTH:
        plans = plan, _Plan.of(drawn, sizes, False)
        plan = min(plans, key=lambda plan: max(plan.size[0], plan.size[1] / _PAGE_SHAPE))
    places, (width, height) = dict(plan.places()), plan.size
    height += _LEGEND_GAP if legend else 0
    for name in legend:
        places[name] = plan.size[0] / 2, -height - sizes[name][1] / 2
        width, height = max(width, sizes[name][0]), height + sizes[name][1]
    nodes = [f'{name} [{look} pos="{_point(places[name])}"]' for name, look in looks.items()]
    return Placed(pen.graph(["graph [outputorder=edgesfirst]", *nodes, *plan.lines(pen)]), width, height)


def _label(name: str) -> str:
    return f"to_{name}"


def _point(point: Pair) -> str:
    return f"{point[0] * _ZOOM:.1f},{point[1] * _ZOOM:.1f}"


def _measured(looks: dict[str, str], pen: Pen) -> dict[str, Pair]:
    """Each node's width and height in points, as Graphviz will draw it."""
    source = pen.graph(f'{name} [{look} pos="0,0"]' for name, look in looks.items())
    scale = POINTS_PER_INCH / _ZOOM
    return {
        node["name"]: (float(node["width"]) * scale, float(node["height"]) * scale)
        for node in json.loads(render(source, "json0"))["objects"]
    }


@dataclass(frozen=True)
class _Plan:
    """Distances run across a level, and along the path from the root."""

    drawn: Diagram
    is_downward: bool
    # Each node's extent, as (across, along).
    extents: dict[str, Pair]
    depths: list[int]
    across: list[float]
    # By depth: where the branches part, and where the boxes begin.
    forks: list[float]
    starts: list[float]
    size: Pair

    @classmethod
    def of(cls, drawn: Diagram, sizes: dict[str, Pair], is_downward: bool) -> "_Plan":
        extents = sizes if is_downward else {name: (h, w) for name, (w, h) in sizes.items()}
        boxes = [extents[box.name] for box in drawn.boxes]
        labels = [extents.get(_label(box.name), (0.0, 0.0)) for box in drawn.boxes]
        depths = [0]
        for box in drawn.boxes[1:]:
            depths.append(depths[box.parent] + 1)
        # Each level is two bands: its labels with a stem at each end, then its boxes and their stems.
        bands = [0.0] * (2 * depths[-1] + 2)
        for depth, (_, box_length), (_, label_length) in zip(depths, boxes, labels, strict=True):
            bands[2 * depth] = max(bands[2 * depth], label_length + 1.6 * _STEM if depth else 0)
            bands[2 * depth + 1] = max(bands[2 * depth + 1], box_length + _STEM)
        edges = list(accumulate(bands, initial=0.0))
        breadths = [max(box[0], label[0]) for box, label in zip(boxes, labels, strict=True)]
        middles = centres([box.parent for box in drawn.boxes], breadths, _BOX_GAP)
        low = min(middle - breadth / 2 for middle, breadth in zip(middles, breadths, strict=True))
        high = max(middle + breadth / 2 for middle, breadth in zip(middles, breadths, strict=True))
        size = (high - low, edges[-1] - _STEM) if is_downward else (edges[-1] - _STEM, high - low)
        across = [middle - low for middle in middles]
        return cls(drawn, is_downward, extents, depths, across, edges[::2], edges[1::2], size)

    def places(self) -> Iterator[tuple[str, Pair]]:
        for at, box in enumerate(self.drawn.boxes):
            yield box.name, self._on_page(at, self._box_middle(at))
            if at:
                yield _label(box.name), self._on_page(at, self._label_middle(at))

    def lines(self, pen: Pen) -> Iterator[str]:
        """Each branch as two edges, one on each side of its label."""
        boxes = self.drawn.boxes
        for at in range(1, len(boxes)):
            box, fork = boxes[at], self.forks[self.depths[at]]
            label, reach = self._label_middle(at), self.extents[_label(box.name)][1] / 2
            into_label = [(box.parent, self._box_middle(box.parent)), (box.parent, fork), (at, fork)]
            into_label.append((at, label - reach))
            into_box = [(at, label + reach), (at, self._box_middle(at))]
            for tail, head, corners in (
                (boxes[box.parent].name, _label(box.name), into_label),
                (_label(box.name), box.name, into_box),
            ):
                curve = _straight([self._on_page(*corner) for corner in corners])
                yield f'{tail} -> {head} [{pen.line(box)} pos="{curve}"]'

    def _box_middle(self, at: int) -> float:
        return self.starts[self.depths[at]] + self.extents[self.drawn.boxes[at].name][1] / 2

    def _label_middle(self, at: int) -> float:
        return (self.forks[self.depths[at]] + self.starts[self.depths[at]]) / 2

    def _on_page(self, at: int, along: float) -> Pair:
        return (self.across[at], -along) if self.is_downward else (along, -self.across[at])


def _straight(corners: list[Pair]) -> str:
    """Straight lines through the corners, as the Bézier control points that Graphviz wants."""
    points = [corners[0], *(point for start, end in pairwise(corners) for point in (start, end, end))]
    return " ".join(map(_point, points))
