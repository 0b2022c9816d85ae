"""A table made ready to learn from: coded features, labels and weights."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gaintree.model import limits
from gaintree.model.errors import GaintreeError, counted, listing, warn
from gaintree.model.nodes import Array
from gaintree.model.schema import MISSING, Kind, Name, Value
from gaintree.tables import screening
from gaintree.tables.cells import Labels
from gaintree.tables.encoding import Column, encode
from gaintree.tables.reading import read_column
from gaintree.tables.roles import Names, Roles, assign_roles
from gaintree.tables.sources import Frame, is_path
from gaintree.tables.targets import Target, in_row_order, with_target
from gaintree.tables.threads import LONG_COLUMN, map_in_threads, thread_count
from gaintree.tables.weights import ClassWeight, class_factors, read_weights

ASKED_TO_IGNORE = "named in `ignore`"


@dataclass(frozen=True, eq=False)
class TrainingSet:
    features: tuple[Column, ...]
    target: Column
    weights: Array | None
    # Every column of the table but the target, and why each that is no feature was set aside.
    columns: tuple[Name, ...]
    ignored: Mapping[Name, str]
    # Which rows of the table that was read had a label and a weight, unless all did.
    usable: Array | None = None

    @property
    def n_rows(self) -> int:
        return len(self.target.codes)

    @property
    def classes(self) -> list[Value]:
        return self.target.plain_values()

    @property
    def class_totals(self) -> Array:
        return np.bincount(self.target.codes, self.weights, len(self.target.values) + 1)[1:].astype(
            np.float64
        )

    def take(self, rows: Array, n_threads: int = 1) -> Self:
        """These rows alone, without reading the table again."""
        *features, target = map_in_threads(
            lambda c: c.take(rows), [*self.features, self.target], n_threads, len(rows) < LONG_COLUMN
        )
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, features=tuple(features), target=target, weights=weights)

    def with_class_weight(self, class_weight: ClassWeight) -> Self:
        if class_weight is None:
            return self
        weights = class_factors(class_weight, self.classes, self.class_totals)[self.target.codes - 1]
        weighted = replace(self, weights=weights if self.weights is None else weights * self.weights)
        if not weights.any():
            raise GaintreeError("Every class has a weight of zero, so there is nothing to learn from.")
        return weighted if weights.all() else weighted.take(np.flatnonzero(weights))


def prepare(
    data: Any,
    target: Target = None,
    *,
    weights: Any = None,
    categorical: Names = None,
    ignore: Names = None,
    keep: Names = None,
    columns: Iterable[Name] | None = None,
    n_jobs: int | None = None,
) -> TrainingSet:
    """Read, check and encode a table. Rows without a label or without weight are left out."""
    if is_path(data):
        from gaintree.tables.files import read_file

        data = read_file(data, categorical=categorical, ignore=ignore)
    frame, target = with_target(data, target, columns)
    if frame.n_rows == 0:
        raise GaintreeError("The table is empty: it has no rows.")
    roles = assign_roles(frame, target, weights, categorical, ignore, keep)
    if roles.weights is not None:
        weights = read_weights(frame.column(roles.weights), frame.names[roles.weights], frame.n_rows)
    elif weights is not None:
        weights = read_weights(in_row_order(weights, data), "weights", frame.n_rows)
    labels, rows = _usable_labels(frame, roles, weights)

    # In one block, which unlike many small ones goes back to the system when it is dropped.
    narrow_codes = np.empty((len(frame.names), len(labels.codes)), np.uint8)
    stray_words: dict[int, list[str]] = {}

    def read_feature(place: int) -> Column | str:
        cells = read_column(frame.column(place), frame.names[place])
        column = encode(frame.names[place], cells if rows is None else cells.take(rows), narrow_codes[place])
        n_known = int(np.count_nonzero(column.codes)) if column.has_missing else len(column.codes)
        if column.kind == Kind.CATEGORY and place not in roles.categorical:
            stray_words[place] = screening.words_among_numbers(column.values)
        return as_feature(column, place, roles, len(column.values), n_known)

    n_threads = thread_count(n_jobs, frame.n_rows * len(roles.features))
    read = dict(
        zip(
            roles.features,
            map_in_threads(read_feature, roles.features, n_threads, frame.n_rows < LONG_COLUMN),
            strict=True,
        )
    )
    for place in filter(stray_words.get, roles.features):
        warn(
            f"Column {frame.names[place]!r} holds numbers and also {listing(stray_words[place])}, so it was "
            "read as text. Make those cells missing and convert it, or name it in `categorical`."
        )
    reasons = dict.fromkeys(roles.ignored, ASKED_TO_IGNORE) | {
        p: r for p, r in read.items() if isinstance(r, str)
    }
    return TrainingSet(
        tuple(column for column in read.values() if isinstance(column, Column)),
        labels,
        weights if weights is None or rows is None else weights[rows],
        tuple(name for place, name in enumerate(frame.names) if place != roles.target),
        {frame.names[place]: reasons[place] for place in sorted(reasons)},
        None if rows is None else np.bincount(rows, minlength=frame.n_rows) > 0,
    )


def report_unlabelled(n_unlabelled: int, n_rows: int, target: Name) -> None:
    if n_unlabelled == n_rows:
        raise GaintreeError(f"The target {target!r} is missing in every row. Choose another target.")
    if n_unlabelled:
        verb = "was" if n_unlabelled == 1 else "were"
        warn(f"{counted(n_unlabelled, 'row')} without a label in {target!r} {verb} left out.")


def as_classes(column: Column, n_rows: int, is_declared: bool, n_distinct: int | None = None) -> Column:
    """The target as categories in ascending order. Give `n_distinct` if its values are a sample."""
    is_measured = not column.kind.is_categorical and not is_declared
    screening.check_target(
        column.name, n_distinct or len(column.values), n_rows, is_measured, is_measured and column.is_whole
    )
    if column.kind == Kind.ORDERED:
        return encode(column.name, Labels([None, *column.plain_values()], column.codes))
    # Float labels stay floats, unless a gap is all that made them so.
    if column.values.dtype.kind == "f" and not column.has_missing:
        return replace(column, kind=Kind.CATEGORY, values=column.values.astype(object), scale=None)
    return column.as_categories()


def _usable_labels(frame: Frame, roles: Roles, weights: Array | None) -> tuple[Column, Array | None]:
    """The labels of the rows that count, and those rows unless they are all."""
    name = frame.names[roles.target]
    labels = encode(name, read_column(frame.column(roles.target), name))
    is_usable = labels.codes != MISSING
    n_labelled = int(np.count_nonzero(is_usable))
    report_unlabelled(frame.n_rows - n_labelled, frame.n_rows, name)
    labels = as_classes(labels, n_labelled, roles.target in roles.categorical)
    if weights is not None:
        is_usable &= weights > 0
    if is_usable.all():
        return labels, None
    if not is_usable.any():
        raise GaintreeError("All the weights are zero, so there is nothing to learn from.")
    rows = np.flatnonzero(is_usable)
    return labels.take(rows), rows


def as_feature(column: Column, place: int, roles: Roles, n_distinct: int, n_known: int) -> Column | str:
    """The column as the tree will test it, or why it is set aside."""
    is_screened = place not in roles.kept and len(roles.features) > 1
    if is_screened and (reason := why_set_aside(column, n_distinct, n_known)):
        return reason
    if place in roles.categorical or column.kind.is_categorical:
        limits.CATEGORIES.check(n_distinct, f"Column {column.name!r}")
        return column.as_categories()
    return column


def why_set_aside(column: Column, n_distinct: int, n_known: int) -> str | None:
    """The column's values need only be a sample."""
    if 3 * n_distinct <= 2 * n_known or column.kind not in (Kind.CATEGORY, Kind.NUMBER):
        return None
    if column.kind == Kind.NUMBER and not column.is_whole:
        return None
    is_text = column.kind == Kind.CATEGORY and isinstance(column.values[-1], str)
    as_text = screening.text_names_rows(column.name, n_distinct, n_known) if is_text else None
    return screening.identifier_names_rows(column.name, n_distinct, n_known) or as_text
