"""ID3 as the textbooks write it, one function for each step.

Every column is read as categories and every column is used. `target` is the last column by default. For a
list of rows, `columns` gives the names, with or without the target's; a column may also be given by position.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, ValuesView
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from gaintree.fitting import fit
from gaintree.kernels.routing import UNSEEN
from gaintree.kernels.scoring import merit
from gaintree.learning.inspection import Examiner, impurity
from gaintree.learning.keys import KeyMaker
from gaintree.learning.learner import pose
from gaintree.learning.workspace import make_rules
from gaintree.model.errors import GaintreeError
from gaintree.model.nodes import LEAF, Array
from gaintree.model.schema import MISSING, Feature, Kind, Name, Value
from gaintree.model.settings import Settings
from gaintree.tables.encoding import Column, encode
from gaintree.tables.reading import read_column
from gaintree.tables.roles import assign_roles
from gaintree.tables.selecting import select
from gaintree.tables.sources import Frame, as_frame, is_a, is_path
from gaintree.tables.targets import Target, with_target
from gaintree.tables.threads import thread_count
from gaintree.tables.training import prepare, report_unlabelled
from gaintree.tables.values import plain, sort_key

if TYPE_CHECKING:
    import pandas as pd

_ID3 = Settings.of("id3")
_BY_RATIO = Settings.of("id3", criterion="gain_ratio")


def entropy(data: Any, target: Target = None, *, columns: Iterable[Name] | None = None) -> float:
    """The entropy in bits of a table's labels, or of a plain list of labels. It is 0 without rows."""
    _, counts = _label_counts(data, target, columns)
    return impurity(counts, make_rules(_ID3, len(counts), 1.0))


def majority(labels: Any, target: Target = None, *, columns: Iterable[Name] | None = None) -> Value:
    """The commonest of some labels, or of a table's. A tie goes to the smallest."""
    column, counts = _label_counts(labels, target, columns)
    if len(counts) == 0:
        raise GaintreeError("There are no labels to take the majority of. Use that of the parent's rows.")
    return min(column.plain_values(np.flatnonzero(counts == counts.max()) + 1), key=sort_key)


def information_gain(
    data: Any, feature: Name, target: Target = None, *, columns: Iterable[Name] | None = None
) -> float:
    """How many bits of the labels' entropy are removed by splitting on `feature`."""
    frame, target_place = _table(data, target, columns)
    place = _place(frame, feature)
    if place == target_place:
        raise GaintreeError(
            f"{frame.names[place]!r} is the target. Choose another feature, or another target."
        )
    pair = (place, target_place)
    both = Frame(tuple(frame.names[p] for p in pair), frame.n_rows, lambda own: frame.column(pair[own]))
    return float(_examine(both, 1)[1].candidates()["gain"][0])


def gain_table(data: Any, target: Target = None, *, columns: Iterable[Name] | None = None) -> pd.DataFrame:
    """Each feature's `gain`, `split_info` and `gain_ratio`, in the order of the table's columns."""
    import pandas as pd

    names, examiner = _examine(*_table(data, target, columns))
    rules = make_rules(_BY_RATIO, 1, 1.0)
    figures = [(each.gain, each.split_info, merit(rules, each)) for each in examiner.candidates()]
    return pd.DataFrame(
        np.array(figures).reshape(-1, 3),
        pd.Index(names, name="feature"),
        ["gain", "split_info", "gain_ratio"],
    )


def best_feature(data: Any, target: Target = None, *, columns: Iterable[Name] | None = None) -> Name:
    """The feature of the highest gain. Of tied ones, the first that has two values or more."""
    names, examiner = _examine(*_table(data, target, columns))
    if not names:
        raise GaintreeError("The table has no feature left, only its target. Make a leaf with `majority`.")
    chosen = examiner.best(examiner.candidates())
    return names[0 if chosen == LEAF else chosen]


def split(data: Any, feature: Name, value: Any, *, columns: Iterable[Name] | None = None) -> Any:
    """The rows where `feature` has this value, without that column, as the same kind of table.

    None or NaN picks the rows where it is missing. A file gives a pandas DataFrame.
    """
    if is_path(data):
        from gaintree.tables.files import read_table

        data = read_table(data)
    frame = as_frame(data, columns)
    place = _place(frame, feature)
    name = frame.names[place]
    column = encode(name, read_column(frame.column(place), name))
    return select(data, np.flatnonzero(column.codes == _code(column, plain(value, name))), place)


def build_tree(
    data: Any,
    target: Target = None,
    max_depth: int | None = None,
    min_gain: float | None = None,
    *,
    columns: Iterable[Name] | None = None,
) -> Any:
    """ID3's tree as `{feature: {value: subtree or label}}`, or one label. A missing value's key is None."""
    frame, place = _table(data, target, columns)
    limits: dict[str, Any] = {"max_depth": max_depth, "min_gain": min_gain}
    return fit(frame, frame.names[place], "id3", categorical=frame.names, keep="all", **limits).to_dict()


def _table(data: Any, target: Target, columns: Iterable[Name] | None) -> tuple[Frame, int]:
    """The table, and the position of its target."""
    if is_path(data):
        from gaintree.tables.files import read_file

        data = read_file(data, categorical="all")
    if columns is None and isinstance(target, list | tuple) and _are_names(target, as_frame(data)):
        # The books' own `createTree(rows, names)`.
        target, columns = None, target
    frame, name = with_target(data, target, columns)
    return frame, assign_roles(frame, name).target


def _are_names(given: Sequence[Any], frame: Frame) -> bool:
    """Whether a list names the columns rather than labels the rows."""
    if frame.is_named or len(given) != frame.n_rows:
        return not frame.is_named
    return 0 <= len(frame.names) - len(given) <= 1 and len(set(given)) == len(given)


def _place(frame: Frame, feature: Name) -> int:
    width = len(frame.names)
    is_position = isinstance(feature, int | np.integer) and -width <= feature < width
    return (
        int(feature) % width
        if is_position and frame.find(feature) is None
        else frame.place(feature, "feature")
    )


def _examine(frame: Frame, target: int) -> tuple[list[Name], Examiner]:
    """The features' names, and the whole table as one node."""
    name = frame.names[target]
    training = prepare(frame, name, categorical=[name], keep="all")
    # Codes alone are scored, so numbers need not be turned into categories one by one.
    features = tuple(replace(column, kind=Kind.CATEGORY) for column in training.features)
    n_threads = thread_count(None, training.n_rows * len(features))
    job = pose(replace(training, features=features), _ID3, n_threads).job
    return [column.name for column in features], Examiner(job)


def _label_counts(data: Any, target: Target, columns: Iterable[Name] | None) -> tuple[Column, Array]:
    name: Name = "labels"
    if not _is_one_column(data):
        frame, place = _table(data, target, columns)
        name, data = frame.names[place], frame.column(place)
    column = encode(name, read_column(data, name))
    counts = np.bincount(column.codes, minlength=1).astype(np.float64)
    if len(column.codes):
        report_unlabelled(int(counts[MISSING]), len(column.codes), name)
    return column, counts[1:]


def _is_one_column(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return not data or not (isinstance(data[0], list | tuple | np.ndarray) or hasattr(data[0], "keys"))
    if isinstance(data, np.ndarray):
        return data.ndim == 1 and not data.dtype.names
    if is_a(data, "pyarrow", "Array", "ChunkedArray") or isinstance(data, Iterator | ValuesView | range):
        return True
    return len(getattr(data, "shape", ())) == 1


def _code(column: Column, value: Value | None) -> int:
    """The code of a value, or one that no row has."""
    if value is None:
        return MISSING
    if column.kind == Kind.NUMBER and isinstance(value, int | float):
        places = np.flatnonzero(column.values == value)
        return int(places[0]) + 1 if len(places) else int(UNSEEN)
    categories = tuple(column.as_categories().plain_values())
    return int(KeyMaker(Feature(column.name, Kind.CATEGORY, categories, column.has_missing)).key(value))
