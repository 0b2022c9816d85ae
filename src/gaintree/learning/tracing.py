"""Follow one row down the tree, by the router's own rule but without the cost of building arrays."""

from collections import Counter, namedtuple
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from gaintree.kernels.routing import TESTED, UNSEEN, Router, branch_taken
from gaintree.learning.keys import KeyMaker
from gaintree.learning.matching import find_columns, names_by_position
from gaintree.learning.unseen import unseen_warning
from gaintree.model.errors import GaintreeError, warn
from gaintree.model.fitted import Model, likeliest
from gaintree.model.nodes import BLEND, LEAF, NODE, ROUTE, STOP, Array
from gaintree.model.schema import Name, Value
from gaintree.tables.sources import Frame, as_frame, is_a
from gaintree.tables.values import plain


def _plain_record(dtype: np.dtype[Any]) -> Any:
    """A tuple with the same fields, which read many times faster than those of numpy's records."""
    return namedtuple("PlainRecord", dtype.names or ())


_Node, _Route, _Tested = map(_plain_record, (NODE, ROUTE, TESTED))


def _only_row(frame: Frame) -> dict[Name, Any]:
    if frame.n_rows != 1:
        raise GaintreeError(f"This table has {frame.n_rows:,} rows, not one. For a table, use `predict`.")
    cells = (frame.column(place)[0] for place in range(len(frame.names)))
    values = (cell.as_py() if is_a(cell, "pyarrow", "Scalar") else cell for cell in cells)
    return dict(zip(frame.names, values, strict=True))


class Stop(NamedTuple):
    """Where a row, or a share of it, ended."""

    node: int
    share: float
    # LEAF at a leaf, else STOP.
    branch: int


class Trace(NamedTuple):
    # The row's values in the columns that were asked about, by their place among the features.
    values: dict[int, Value | None]
    stops: list[Stop]
    probabilities: Array
    label: Value


class Tracer:
    def __init__(self, model: Model, router: Router, makers: Mapping[int, KeyMaker]) -> None:
        self._model, self._router, self._makers = model, router, makers
        self._limits = router.limits.tolist()
        self._tested = [_Tested(*fields) for fields in router.tested.tolist()]
        self._names = {place: maker.feature.name for place, maker in makers.items()}
        self._needed = set(self._names.values())
        self._visited: dict[int, tuple[Any, list[Any], Value]] = {}

    def label_of(self, row: Any) -> Value:
        stops = self._follow(row, {})
        return self._visited[stops[0][0]][2] if len(stops) == 1 else self._answer(stops)[1]

    def trace(self, row: Any) -> Trace:
        values: dict[int, Value | None] = {}
        stops = self._follow(row, values)
        is_leaf = self._model.nodes.feature == LEAF
        return Trace(
            values,
            [Stop(node, share, LEAF if is_leaf[node] else STOP) for node, share in stops],
            *self._answer(stops),
        )

    def _answer(self, stops: list[tuple[int, float]]) -> tuple[Array, Value]:
        nodes, shares = map(np.array, zip(*stops, strict=True))
        probabilities = shares @ self._model.probabilities(nodes)
        return probabilities, self._model.schema.classes[likeliest(probabilities[None])[0]]

    def _visit(self, node: int) -> tuple[Any, list[Any], Value]:
        record = _Node(*self._router.nodes[node].item())._replace(first_route=0)
        routes = [_Route(*pair) for pair in self._model.nodes.routes_of(node)]
        self._visited[node] = record, routes, self._model.label(node)
        return self._visited[node]

    def _follow(self, row: Any, values: dict[int, Value | None]) -> list[tuple[int, float]]:
        if type(row) is not dict or not self._needed <= row.keys():
            row = self._by_name(row)
        visited, stops, pending, unseen = self._visited, [], [(0, 1.0)], {}
        while pending:
            node, share = pending.pop()
            while True:
                record, routes, _ = visited.get(node) or self._visit(node)
                place = record.feature
                if place == LEAF:
                    branch = STOP
                    break
                name, column = self._names[place], self._tested[place]
                value = values[place] = plain(row[name], name)
                key = self._makers[place].key(value)
                branch = branch_taken(record, column, routes, self._limits, key)
                if branch < 0:
                    if key == UNSEEN and column.is_categorical:
                        unseen[name] = Counter([value])
                    break
                node = record.first_child + branch
            if branch != BLEND:
                stops.append((node, share))
                continue
            weights = self._model.nodes.weight
            for child in reversed(self._model.nodes.children(node)):
                if weights[child] > 0:
                    pending.append((child, share * float(weights[child]) / record.weight))
        if unseen:
            warn(unseen_warning(unseen, self._model.schema.features))  # type: ignore[arg-type]
        return stops

    def _by_name(self, row: Any) -> dict[Any, Any]:
        if is_a(row, "pandas", "Series"):
            row = dict(zip(row.index.tolist(), row.tolist(), strict=True))
        elif hasattr(row, "_asdict"):
            row = row._asdict()
        elif isinstance(row, list | tuple | np.ndarray):
            row = dict(zip(names_by_position(self._model.schema, len(row)), row, strict=True))
        elif hasattr(row, "schema") or is_a(row, "pandas", "DataFrame"):
            row = _only_row(as_frame(row))
        elif not isinstance(row, Mapping):
            raise GaintreeError(
                f"One row is a dict or a Series, not a {type(row).__name__}. For a table, use `predict`."
            )
        if self._needed <= row.keys():
            return dict(row)
        frame = Frame(tuple(row), 1, list(row.values()).__getitem__)
        names = list(self._names.values())
        return dict(
            zip(names, map(frame.column, find_columns(self._model.schema, frame, names)), strict=True)
        )
