"""What a picture says, in plain text and colours. Graphviz and Mermaid both render from it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from rich.cells import cell_len

from gaintree.learning.prediction import Predictor
from gaintree.model.conditions import Condition
from gaintree.model.nodes import LEAF, STOP
from gaintree.model.wording import branch_text, share_text, value_text, weight_text
from gaintree.views.picture.colours import FAINT, MUTED, class_colours
from gaintree.views.picture.folding import Branch, leaves_below, opened_nodes
from gaintree.views.picture.options import Options
from gaintree.views.picture.words import say

# A list of categories is shortened until it fits in about five lines.
_MOST_CATEGORIES, _MOST_LETTERS = 24, 110
_MOST_MINORITIES = 2
_MOST_IN_TOOLTIP = 100


@dataclass(frozen=True)
class Box:
    name: str
    title: str
    lines: tuple[str, ...]
    # The class shares, as (colour, share) from left to right.
    bar: tuple[tuple[str, float], ...]
    tooltip: str
    # A leaf's class colour.
    colour: str | None = None
    # Whether the box stands for something other than a node's own rows: a folded part, or an empty branch.
    is_dashed: bool = False
    is_highlighted: bool = False
    # What the highlighted row does here.
    remarks: tuple[str, ...] = ()
    # The place of the box above, and the words on the branch from it.
    parent: int = -1
    branch: str = ""


class Key(NamedTuple):
    colour: str
    text: str


@dataclass(frozen=True)
class Diagram:
    """Boxes in breadth-first order. The legend and the captions may be empty."""

    boxes: list[Box]
    target: str
    legend: list[Key]
    captions: list[str]

    def texts(self) -> Iterator[str]:
        """Every word that is drawn."""
        for box in self.boxes:
            yield from (box.title, box.branch, *box.lines, *box.remarks)
        if self.legend:
            yield from (self.target, *(key.text for key in self.legend), *self.captions)


def diagram(predictor: Predictor, options: Options) -> Diagram:
    return _Describer(predictor, options).diagram()


class _Describer:
    def __init__(self, predictor: Predictor, options: Options) -> None:
        self.model, self.options, self.lang = predictor.model, options, options.lang
        self.nodes = self.model.nodes
        self.colours = class_colours(self.model)
        self.target = value_text(self.model.schema.target)
        self.trace = None if options.highlight is None else predictor.trace(options.highlight)
        stops = self.trace.stops if self.trace else []
        self.stopped = {stop.node for stop in stops if stop.branch == STOP}
        self.shares: dict[int, float] = {}
        for stop in stops:
            for node in self.nodes.path(stop.node):
                self.shares[node] = self.shares.get(node, 0.0) + stop.share
        self.opened = opened_nodes(self.model, options, self.shares)

    @cached_property
    def leaves(self) -> list[int]:
        return list(leaves_below(self.nodes).tolist())

    def diagram(self) -> Diagram:
        boxes, places = [self._node(0)], {0: 0}
        for node in sorted(self.opened):
            shown, left_out = self.opened[node]
            for condition, child in shown:
                box = self._node(child.node) if child else self._empty(node, f"e{len(boxes)}")
                share = self.shares.get(child.node) if child else None
                if child:
                    places[child.node] = len(boxes)
                boxes.append(
                    self._hung(
                        box, places[node], condition, None if share == self.shares.get(node) else share
                    )
                )
            if left_out:
                boxes.append(replace(self._more(node, left_out), parent=places[node], branch="…"))
        if not self.options.legend:
            return Diagram(boxes, self.target, [], [])
        return Diagram(boxes, self.target, self._legend(boxes), list(self._captions()))

    def _hung(self, box: Box, parent: int, condition: Condition, share: float | None) -> Box:
        """The box beneath its branch. `share` is given where the highlighted row was divided."""
        for most in range(_MOST_CATEGORIES, 0, -1):
            branch = branch_text(condition, self.lang, most=most)
            if cell_len(branch) <= _MOST_LETTERS:
                break
        if condition.upper is not None and condition.is_range:
            branch = branch.replace("<=", "≤", 1)
        if share is not None:
            branch += f" ({share_text(share)})"
        in_full = branch_text(condition, self.lang, most=_MOST_IN_TOOLTIP)
        tooltip = f"{value_text(condition.feature.name)}: {in_full}\n{box.tooltip}"
        return replace(box, parent=parent, branch=branch, tooltip=tooltip)

    def _node(self, node: int) -> Box:
        counts, label = self.nodes.counts_of(node), int(self.model.labels[node])
        if not self.nodes.weight[node]:
            return replace(self._empty(node, f"n{node}"), is_highlighted=node in self.shares)
        place = int(self.nodes.feature[node])
        is_folded = place != LEAF and node not in self.opened
        if place == LEAF:
            title, lines = self._answer(label), self._leaf_lines(counts, label)
        else:
            title, lines = value_text(self.model.schema.features[place].name), [self._rows(counts)]
        if is_folded:
            lines.append(say(self.lang, "likeliest", self._class(label)))
            lines.append(say(self.lang, "leaves", f"{self.leaves[node]:,}"))
        return Box(
            f"n{node}",
            title,
            tuple(lines),
            self._bar(counts, label),
            self._tooltip(counts),
            colour=self.colours.get(label, MUTED) if place == LEAF else None,
            is_dashed=is_folded,
            is_highlighted=node in self.shares,
            remarks=tuple(self._remarks(node, place)),
        )

    def _empty(self, speaker: int, name: str) -> Box:
        label, words = int(self.model.labels[speaker]), say(self.lang, "empty")
        colour = self.colours.get(label, MUTED)
        return Box(name, self._answer(label), (words,), (), words, colour, is_dashed=True)

    def _more(self, node: int, left_out: list[Branch]) -> Box:
        children = [child.node for _, child in left_out if child]
        counts: Counter[int] = Counter()
        for child in children:
            counts.update(self.nodes.counts_of(child))
        weights = dict[int, float](counts)
        return Box(
            f"m{node}",
            say(self.lang, "more", f"{len(left_out):,}"),
            (self._rows(weights),),
            self._bar(weights, None),
            self._tooltip(weights),
            is_dashed=True,
            is_highlighted=any(child in self.shares for child in children),
        )

    def _class(self, label: int) -> str:
        return value_text(self.model.schema.classes[label])

    def _answer(self, label: int) -> str:
        """A bare 1 or True says little without the target's name."""
        text = self._class(label)
        is_code = text.lstrip("-").isdigit() or text.casefold() in ("true", "false")
        return f"{self.target} = {text}" if is_code and isinstance(self.model.schema.target, str) else text

    def _rows(self, counts: dict[int, float]) -> str:
        return say(self.lang, "rows", weight_text(sum(counts.values())))

    def _leaf_lines(self, counts: dict[int, float], label: int) -> list[str]:
        part = say(self.lang, "part", weight_text(sum(counts.values())), weight_text(counts.get(label, 0)))
        if len(self.model.schema.classes) == 2:
            return [part]
        minorities = {other: weight for other, weight in counts.items() if other != label}
        return [part, " · ".join(self._listed(minorities, _MOST_MINORITIES))] if minorities else [part]

    def _tooltip(self, counts: dict[int, float]) -> str:
        return "\n".join(self._listed(counts, _MOST_IN_TOOLTIP))

    def _listed(self, counts: dict[int, float], most: int) -> list[str]:
        ranked = sorted(counts, key=lambda label: -counts[label])
        listed = [(self._class(label), counts[label]) for label in ranked[:most]]
        if ranked[most:]:
            listed.append((say(self.lang, "others"), sum(counts[label] for label in ranked[most:])))
        return [f"{name}: {weight_text(weight)}" for name, weight in listed]

    def _bar(self, counts: dict[int, float], label: int | None) -> tuple[tuple[str, float], ...]:
        total = sum(counts.values())
        parts = [(self.colours[c], counts[c]) for c in sorted(counts) if c in self.colours]
        parts += [(MUTED, counts[c]) for c in counts if c == label and c not in self.colours]
        parts += [(FAINT, sum(w for c, w in counts.items() if c != label and c not in self.colours))]
        return tuple((colour, weight / total) for colour, weight in parts if weight)

    def _remarks(self, node: int, place: int) -> Iterator[str]:
        if self.trace and node in self.shares and place != LEAF:
            value = self.trace.values[place]
            yield say(self.lang, "value", say(self.lang, "missing") if value is None else value_text(value))
            if node in self.stopped:
                yield say(self.lang, "stopped")

    def _legend(self, boxes: list[Box]) -> list[Key]:
        used = {colour for box in boxes for colour, _ in box.bar}
        keys = [Key(colour, self._class(label)) for label, colour in self.colours.items()]
        keys += [Key(MUTED, say(self.lang, "own class")), Key(FAINT, say(self.lang, "other classes"))]
        return [key for key in keys if key.colour in used]

    def _captions(self) -> Iterator[str]:
        if self.trace:
            chance = share_text(max(self.trace.probabilities))
            yield say(self.lang, "answer", self.target, value_text(self.trace.label), chance)
        is_whole = len(self.opened) == len(self.nodes) - len(self.nodes.leaves)
        if not is_whole or any(left_out for _, left_out in self.opened.values()):
            yield say(self.lang, "folded", f"{len(self.nodes.leaves):,}")
        if len(self.nodes) == 1:
            yield from self.model.notes
