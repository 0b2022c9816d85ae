"""A tidy layout: parents centred on their children, and subtrees as close as their outlines allow.

Graphviz's own layout is for general graphs. It leaves parents off centre and labels between branches,
and its time grows faster than the tree.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(slots=True)
class _Outline:
    """How far a subtree reaches on each side, by level from the deepest up.

    `shift` is added to every entry, so that moving a subtree costs nothing.
    """

    low: list[float]
    high: list[float]
    shift: float = 0.0


def centres(parents: Sequence[int], breadths: Sequence[float], gap: float) -> list[float]:
    """Each box's centre along its level. The root is first, and every box comes after its parent."""
    children: list[list[int]] = [[] for _ in parents]
    for box in range(1, len(parents)):
        children[parents[box]].append(box)
    offsets = [0.0] * len(parents)
    outlines: dict[int, _Outline] = {}
    for box in reversed(range(len(parents))):
        outline = _Outline([], [])
        if below := children[box]:
            outline = outlines.pop(below[0])
            for child in below[1:]:
                outline, offsets[child] = _join(outline, outlines.pop(child), gap)
            middle = offsets[below[-1]] / 2
            outline.shift -= middle
            for child in below:
                offsets[child] -= middle
        outline.low.append(-breadths[box] / 2 - outline.shift)
        outline.high.append(breadths[box] / 2 - outline.shift)
        outlines[box] = outline
    for box in range(1, len(parents)):
        offsets[box] += offsets[parents[box]]
    return offsets


def _join(left: _Outline, right: _Outline, gap: float) -> tuple[_Outline, float]:
    """The outline of two subtrees side by side, and how far the right one moved."""
    shared = range(-min(len(left.low), len(right.low)), 0)
    move = max(left.high[level] - right.low[level] for level in shared) + left.shift - right.shift + gap
    right.shift += move
    # Only the levels of the shallower subtree are rewritten, which keeps the whole layout linear.
    if len(left.low) >= len(right.low):
        left.high[shared.start :] = [edge + right.shift - left.shift for edge in right.high]
        return left, move
    right.low[shared.start :] = [edge + left.shift - right.shift for edge in left.low]
    return right, move
