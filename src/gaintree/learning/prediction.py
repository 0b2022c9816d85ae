"""Predict for a table, reading only the columns that the tree tests."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from gaintree.kernels.routing import PART, TESTED, Router, blend
from gaintree.kernels.shortcuts import STEP, Shortcuts, fill_shortcuts, place_shortcuts, route
from gaintree.learning.keys import KeyMaker, Keys
from gaintree.learning.matching import find_columns, names_by_position
from gaintree.learning.tracing import Trace, Tracer
from gaintree.learning.unseen import unseen_warning
from gaintree.model.errors import warn
from gaintree.model.fitted import Model, likeliest
from gaintree.model.nodes import BLEND, Array
from gaintree.model.schema import Value
from gaintree.tables.reading import read_column
from gaintree.tables.sources import Frame, as_frame, is_path, objects
from gaintree.tables.threads import LONG_COLUMN, even_stretches, map_in_threads, thread_count

# The keys of one block of rows should stay in the processor's cache.
_KEYS_IN_A_BLOCK = 500_000
_LEAST_ROWS_IN_A_BLOCK = 10_000
_ROWS_WORTH_SHORTCUTS = 1_000
_PYTHON_SECONDS_PER_STEP = 1.5e-5

# Given some rows, the node that each reached, and which of them were blended with what probabilities.
_Answer = Callable[[slice, Array, Array, Array], None]


class Predictor:
    def __init__(self, model: Model, *, warns_of_unseen: bool = True) -> None:
        self.model, self._warns_of_unseen = model, warns_of_unseen
        self._makers = {place: KeyMaker(model.schema.features[place]) for place in model.tested}

    @cached_property
    def router(self) -> Router:
        limits = [maker.limits for maker in self._makers.values()]
        tested, first = np.zeros(len(self.model.schema.features), TESTED), -1
        for slot, (place, maker) in enumerate(self._makers.items()):
            tested[place] = slot, first, len(maker.feature.values), maker.feature.kind.is_categorical
            first += len(limits[slot])
        nodes = self.model.nodes
        arrays = (
            np.require(array, requirements=["C", "W"])
            for array in (nodes.records, nodes.routes, nodes.counts)
        )
        return Router(*arrays, tested, np.concatenate([*limits, np.empty(0)]))  # type: ignore[call-arg]

    @cached_property
    def _no_shortcuts(self) -> Shortcuts:
        return Shortcuts(np.zeros(len(self.model.nodes), STEP), np.empty(0, np.int32))

    @cached_property
    def _shortcuts(self) -> Shortcuts:
        steps, seconds = (
            np.zeros(len(self.model.nodes), STEP),
            len(self.model.nodes) * _PYTHON_SECONDS_PER_STEP,
        )
        shortcuts = Shortcuts(
            steps, np.empty(place_shortcuts.suited_to(seconds)(self.router, steps), np.int32)
        )
        fill_shortcuts.suited_to(len(shortcuts.jumps) * _PYTHON_SECONDS_PER_STEP)(self.router, shortcuts)
        return shortcuts

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self.model, self.router, self._makers)

    @cached_property
    def classes(self) -> Array:
        """The labels in an array of their own type."""
        classes = self.model.schema.classes
        types = {type(label) for label in classes}
        return np.array(classes) if types in ({int}, {float}, {bool}) else objects(classes)

    def label_of(self, row: Any) -> Value:
        return self._tracer.label_of(row)

    def trace(self, row: Any) -> Trace:
        return self._tracer.trace(row)

    def nodes(self, data: Any, n_jobs: int | None = None) -> Array:
        frame = self._frame(data)
        nodes = np.empty(frame.n_rows, np.int64)
        self._route(frame, n_jobs, lambda rows, reached, *_: nodes.__setitem__(rows, reached))
        return nodes

    def labels(self, data: Any, n_jobs: int | None = None) -> Array:
        return self.classes.take(self.class_places(data, n_jobs))

    def class_places(self, data: Any, n_jobs: int | None = None) -> Array:
        """Each row's label, as its place among the classes."""
        frame, of_node = self._frame(data), self.model.labels
        places = np.empty(frame.n_rows, np.intp)

        def answer(rows: slice, reached: Array, blended: Array, probabilities: Array) -> None:
            places[rows] = of_node.take(reached)
            if len(blended):
                places[rows][blended] = likeliest(probabilities)

        self._route(frame, n_jobs, answer)
        return places

    def probabilities(self, data: Any, n_jobs: int | None = None) -> Array:
        frame, model = self._frame(data), self.model
        table = np.empty((frame.n_rows, len(model.schema.classes)))
        of_node = (
            model.probabilities(np.arange(len(model.nodes))) if len(model.nodes) < frame.n_rows else None
        )

        def answer(rows: slice, reached: Array, blended: Array, probabilities: Array) -> None:
            table[rows] = model.probabilities(reached) if of_node is None else of_node.take(reached, axis=0)
            table[rows][blended] = probabilities

        self._route(frame, n_jobs, answer)
        return table

    def _frame(self, data: Any) -> Frame:
        if is_path(data):
            from gaintree.tables.files import read_for_model

            data = read_for_model(
                data, self.model.schema, needed=[m.feature.name for m in self._makers.values()]
            )
        return as_frame(data)

    def _route(self, frame: Frame, n_jobs: int | None, answer: _Answer) -> None:
        if frame.n_rows == 0 and not frame.names:
            return
        makers, router = list(self._makers.values()), self.router
        n_threads = thread_count(n_jobs, frame.n_rows * max(len(makers), 1))
        keys = self._keys(frame, makers, n_threads)
        seconds = frame.n_rows * (int(self.model.nodes.depth[-1]) / 2 + 1) * _PYTHON_SECONDS_PER_STEP
        send_down = route.suited_to(seconds)
        is_worth_shortcuts = frame.n_rows >= max(len(router.nodes) // 4, _ROWS_WORTH_SHORTCUTS)
        shortcuts = self._shortcuts if is_worth_shortcuts else self._no_shortcuts

        def route_block(rows: slice) -> None:
            block = np.empty((len(keys), rows.stop - rows.start))
            for own, out in zip(keys, block, strict=True):
                own.fill(rows, out)
            reached = np.empty(block.shape[1], np.int32)
            send_down(router, shortcuts, block, reached, np.empty_like(reached))
            answer(rows, reached, *self._blend(block, reached))

        block_rows = max(_KEYS_IN_A_BLOCK // max(len(keys), 1), _LEAST_ROWS_IN_A_BLOCK)
        map_in_threads(route_block, even_stretches(frame.n_rows, block_rows, n_threads), n_threads)

    def _keys(self, frame: Frame, makers: list[KeyMaker], n_threads: int) -> list[Keys]:
        schema = self.model.schema
        if not frame.is_named:
            frame = Frame(names_by_position(schema, len(frame.names)), frame.n_rows, frame.column)
        places = dict(zip(makers, find_columns(schema, frame, [m.feature.name for m in makers]), strict=True))

        def read(maker: KeyMaker) -> Keys:
            return maker.keys(read_column(frame.column(places[maker]), maker.feature.name))

        keys = map_in_threads(read, makers, n_threads, frame.n_rows < LONG_COLUMN)
        unseen = {m.feature.name: own.unseen for m, own in zip(makers, keys, strict=True) if own.unseen}
        if unseen and self._warns_of_unseen:
            warn(unseen_warning(unseen, schema.features))
        return keys

    def _blend(self, keys: Array, reached: Array) -> tuple[Array, Array]:
        """The rows that a missing value sent down several branches, and their probabilities."""
        model, router = self.model, self.router
        rows = np.empty(0, np.intp)
        if model.blends:
            rows = np.flatnonzero(self._is_blending.take(reached))
            slots = router.tested["slot"][model.nodes.feature[reached[rows]]]
            rows = rows[np.isnan(keys[slots, rows])]
        probabilities = np.zeros((len(rows), len(model.schema.classes)))
        if len(rows):
            kernel = blend.suited_to(len(rows) * len(model.nodes) * _PYTHON_SECONDS_PER_STEP / 2)
            kernel(router, keys, rows, np.empty(len(model.nodes), PART), probabilities)
        return rows, probabilities

    @cached_property
    def _is_blending(self) -> Array:
        return np.asarray(self.model.nodes.records["missing"] == BLEND)
