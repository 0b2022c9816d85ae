"""Row weights and class weights, checked."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np

from gaintree.model.errors import GaintreeError, unknown
from gaintree.model.nodes import Array
from gaintree.model.schema import Kind, Name, Value
from gaintree.tables.cells import Labels
from gaintree.tables.reading import read_column

ClassWeight: TypeAlias = Literal["balanced"] | Mapping[Any, float] | None

# Beyond this, counts are no longer whole numbers to a float.
_HEAVIEST_TABLE = 2.0**52


def read_weights(column: Any, name: Name, n_rows: int, are_rows_numbered: bool = True) -> Array:
    if not hasattr(column, "__len__") and not hasattr(column, "__array__"):
        raise GaintreeError(f"weights must be a column's name or one number for each row, not {column!r}.")
    cells = read_column(column if hasattr(column, "__len__") else np.asarray(column), name)
    if isinstance(cells, Labels):
        words = [value for value in cells.values if not isinstance(value, int | float | None)]
        if words:
            raise GaintreeError(f"The weights must be numbers, but {name!r} holds {words[0]!r}.")
        weights = np.array([*cells.values, None], np.float64)[cells.indices]
    elif cells.kind == Kind.NUMBER:
        weights = cells.numbers.astype(np.float64)
        if cells.missing is not None:
            weights[cells.missing] = np.nan
    else:
        raise GaintreeError(f"The weights must be numbers, but {name!r} holds {cells.kind}s.")
    if len(weights) != n_rows:
        raise GaintreeError(f"There are {len(weights):,} weights for {n_rows:,} rows. Give one for each row.")
    wrong = np.flatnonzero(~((weights >= 0) & (weights < math.inf)))
    if len(wrong):
        weight = weights[wrong[0]]
        what = "missing" if np.isnan(weight) else f"negative ({weight:g})" if weight < 0 else "infinite"
        row = f"row {wrong[0] + 1:,}" if are_rows_numbered else "a row"
        raise GaintreeError(f"The weight of {row} in {name!r} is {what}. Weights must be 0 or more.")
    return weights


def class_factors(class_weight: ClassWeight, classes: Sequence[Value], totals: Array) -> Array:
    """What each class's rows are multiplied by. "balanced" gives every class the same total."""
    if isinstance(class_weight, str) and class_weight == "balanced":
        return np.asarray(totals.sum() / (len(classes) * totals))
    if not isinstance(class_weight, Mapping):
        raise GaintreeError(
            f'class_weight must be "balanced" or a dict of label: weight, not {class_weight!r}.'
        )
    places: dict[Any, int] = {str(label): place for place, label in enumerate(classes)}
    places |= {label: place for place, label in enumerate(classes)}
    factors = np.ones(len(classes))
    for label, factor in class_weight.items():
        if not isinstance(factor, Real) or not 0 <= float(factor) < math.inf:
            raise GaintreeError(
                f"The weight of class {label!r} must be a number of at least 0, not {factor!r}."
            )
        if label in places:
            factors[places[label]] = factor
        # A rare class may be absent from a fold, so an extra label is a mistake only if one is left out.
        elif any(own not in class_weight for own in classes):
            raise unknown("class", label, classes)
    return factors


def weight_unit(total: float) -> float:
    """The power of two whose multiples add up exactly, as far as twice `total`."""
    if total > _HEAVIEST_TABLE:
        raise GaintreeError(
            f"The weights add up to {total:.3g}, and count as repeated rows. Scale them down."
        )
    return math.ldexp(1.0, max(math.frexp(total)[1] - 52, -1000))


def on_grid(weights: Array, unit: float) -> Array:
    """Rounded so that no sum depends on the order of the rows, and no row vanishes."""
    return np.asarray(np.maximum(np.rint(weights / unit), 1.0) * unit)
