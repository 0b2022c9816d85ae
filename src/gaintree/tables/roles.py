"""Which column is the target, which holds the weights, and which the tree may test."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from gaintree.model.errors import GaintreeError
from gaintree.model.schema import Name
from gaintree.tables.sources import Frame

# One column's name, several, or "all".
Names: TypeAlias = Name | Iterable[Name] | None


@dataclass(frozen=True)
class Roles:
    """Columns by their positions."""

    target: int
    weights: int | None
    features: tuple[int, ...]
    ignored: frozenset[int]
    categorical: frozenset[int]
    kept: frozenset[int]


def is_name(value: object) -> bool:
    return isinstance(value, str | int | np.integer)


def assign_roles(
    frame: Frame,
    target: Name | None,
    weights: Any = None,
    categorical: Names = None,
    ignore: Names = None,
    keep: Names = None,
) -> Roles:
    if not frame.names:
        raise GaintreeError("The table is empty: it has no columns.")
    if target is not None and not is_name(target):
        raise GaintreeError(
            f"The target must be a column's name, not a {type(target).__name__}. "
            "Add the labels to the table as a column."
        )
    weights_place = frame.place(weights, "weights column") if is_name(weights) else None
    ignored = _places(frame, ignore, "column to ignore")
    others = [place for place in range(len(frame.names)) if place != weights_place and place not in ignored]
    if target is None and not others:
        raise GaintreeError("No column is left to be the target. Leave fewer out.")
    if (
        isinstance(target, int)
        and frame.find(target) is None
        and -len(frame.names) <= target < len(frame.names)
    ):
        target = frame.names[target]
    target_place = others[-1] if target is None else frame.place(target, "target column")
    if target_place not in others:
        raise GaintreeError(
            f"The target {frame.names[target_place]!r} cannot also be ignored or be the weights."
        )
    features = tuple(place for place in others if place != target_place)
    return Roles(
        target_place,
        weights_place,
        features,
        ignored,
        _places(frame, categorical, "categorical column", features),
        _places(frame, keep, "column to keep", features),
    )


def _places(frame: Frame, names: Any, role: str, every: tuple[int, ...] | None = None) -> frozenset[int]:
    if names is None:
        return frozenset()
    if every is not None and isinstance(names, str) and names == "all":
        return frozenset(every)
    # A tuple may be the name of one column of a pandas MultiIndex.
    is_one = is_name(names) or (isinstance(names, tuple) and frame.find(names) is not None)
    listed = names if isinstance(names, Iterable) and not is_one else [names]
    return frozenset(frame.place(name, role) for name in listed)
