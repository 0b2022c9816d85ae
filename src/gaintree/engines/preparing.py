"""Read, check and code an engine's table by the rules that `tables.training` applies in memory."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gaintree.engines import coding
from gaintree.engines.binning import Bins, quantile_bins
from gaintree.engines.blocks import Blocks, Engine
from gaintree.engines.coding import Block, Codebook, Coder, Dictionary, Scale, Weighing
from gaintree.engines.drafts import draft, without_decimals
from gaintree.engines.survey import Survey, is_text_like, known_values, merge_surveys, survey
from gaintree.learning.learner import weight_scale
from gaintree.learning.notes import rescaling_note
from gaintree.learning.progress import Progress
from gaintree.learning.workspace import Extent, describe_columns, make_rules
from gaintree.model import limits
from gaintree.model.errors import GaintreeError
from gaintree.model.nodes import Array
from gaintree.model.settings import Settings
from gaintree.tables.encoding import Column, encode
from gaintree.tables.reading import read_column
from gaintree.tables.roles import Roles
from gaintree.tables.training import ASKED_TO_IGNORE, TrainingSet, as_classes, as_feature, report_unlabelled
from gaintree.tables.weights import ClassWeight, class_factors, weight_unit

_TARGET = 0


@dataclass(frozen=True, eq=False)
class CodedTable:
    blocks: Blocks[Block]
    columns: Array
    class_totals: Array
    n_rows: int
    is_weighted: bool
    # Without rows. A binned column has two values for each code: the lowest and the highest in its bin.
    training: TrainingSet
    binned: tuple[int, ...]
    notes: tuple[str, ...]


class _Feature(NamedTuple):
    column: Column
    extent: Extent
    coder: Coder


class Preparation:
    """A column is known by its slot, its place in a draft. The target is in the first."""

    def __init__(self, engine: Engine, roles: Roles, max_bins: int, shows_progress: bool) -> None:
        self._names, self._roles, self._max_bins = engine.names, roles, max_bins
        self._places = [roles.target, *roles.features]
        self._stage: Callable[[str], Progress] = partial(Progress, shows_progress, total=1.0)
        weights = [] if roles.weights is None else [roles.weights]
        step = partial(
            draft,
            [engine.names[place] for place in self._places],
            None if roles.weights is None else engine.names[roles.weights],
        )
        with self._stage("Reading") as report:
            self._drafts = engine.read(self._places + weights, step, report)
        self._survey = self._take_survey()

    def coded(self, settings: Settings, class_weight: ClassWeight) -> CodedTable:
        target = self._target()
        reasons = dict.fromkeys(self._roles.ignored, ASKED_TO_IGNORE)
        screened = {}
        for slot, place in enumerate(self._places[1:], 1):
            if isinstance(column := self._screened(slot), str):
                reasons[place] = column
            else:
                screened[slot] = column
        weighing = None
        if class_weight is not None or self._roles.weights is not None:
            weighing = self._weighing(target, settings, class_weight)
            if len(weighing.factors) < len(target.values):
                target = self._retaken(_TARGET, target)
                screened = {slot: self._retaken(slot, column) for slot, column in screened.items()}
        features = self._features(screened)

        n_classes, n_rows = len(target.values), self._survey.n_rows
        extents = [feature.extent for feature in features.values()]
        columns = describe_columns(extents, make_rules(settings, n_classes, n_rows), n_rows)
        coders = {slot: feature.coder for slot, feature in features.items()}
        most_values = max((extent.n_values for extent in extents), default=0)
        codebook = Codebook(self._dictionary(_TARGET, target), coders, columns, most_values, weighing)
        with self._stage("Coding") as report:
            blocks = self._drafts.map(codebook, report)
        self._drafts.release()
        training = TrainingSet(
            tuple(feature.column for feature in features.values()),
            target,
            None,
            tuple(name for place, name in enumerate(self._names) if place != self._roles.target),
            {self._names[place]: reasons[place] for place in sorted(reasons)},
        )
        return CodedTable(
            blocks,
            columns,
            blocks.fold(partial(coding.total_blocks, n_classes), np.add),
            n_rows,
            weighing is not None,
            training,
            tuple(place for place, coder in enumerate(coders.values()) if isinstance(coder, Scale)),
            (rescaling_note(weighing.scale),) if weighing and weighing.scale != 1 else (),
        )

    def _take_survey(self) -> Survey:
        most = limits.CATEGORIES.most
        most_values = [(limits.CLASSES.most, limits.CLASSES.most)] + [
            (most if place in self._roles.categorical else self._max_bins, most) for place in self._places[1:]
        ]
        with self._stage("Surveying") as report:
            return self._drafts.fold(partial(survey, most_values), merge_surveys, report)

    def _column(self, slot: int) -> Column:
        """With a code for each distinct value that the survey found, where another has one for each row."""
        name, values = self._names[self._places[slot]], self._survey.columns[slot]
        distinct = values.distinct if values.is_complete else without_decimals(values.distinct)
        column = encode(name, read_column(distinct, name))
        return replace(column, has_missing=values.n_known < self._survey.n_rows)

    def _retaken(self, slot: int, before: Column) -> Column:
        return self._column(slot).as_categories() if before.kind.is_categorical else self._column(slot)

    def _dictionary(self, slot: int, column: Column) -> Dictionary:
        return Dictionary(self._survey.columns[slot].distinct, column.codes)

    def _count_distinct(self, slot: int) -> int:
        is_text = is_text_like(self._survey.columns[slot].distinct.type)
        with self._stage("Counting distinct values") as report:
            return self._drafts.count_distinct(partial(known_values, slot), is_text, report)

    def _target(self) -> Column:
        found, column = self._survey, self._column(_TARGET)
        report_unlabelled(found.n_unlabelled, found.n_read, column.name)
        if not found.n_rows:
            raise GaintreeError("All the weights are zero, so there is nothing to learn from.")
        return as_classes(
            replace(column, has_missing=found.n_unlabelled > 0),
            found.n_read - found.n_unlabelled,
            self._roles.target in self._roles.categorical,
            None if found.columns[_TARGET].is_complete else self._count_distinct(_TARGET),
        )

    def _screened(self, slot: int) -> Column | str:
        values, place, column = self._survey.columns[slot], self._places[slot], self._column(slot)
        judge = partial(as_feature, column, place, self._roles, n_known=values.n_known)
        if values.is_complete:
            return judge(len(column.values))
        # Counting is dear, and a measurement that would stay even if all distinct has no need of it.
        is_measured = not column.kind.is_categorical and place not in self._roles.categorical
        if is_measured and isinstance(judge(values.n_known), Column):
            return column
        return judge(self._count_distinct(slot))

    def _weighing(self, target: Column, settings: Settings, class_weight: ClassWeight) -> Weighing:
        """The rows of a class without weight are dropped, and their values with them."""
        labels = self._dictionary(_TARGET, target)
        totals: Array = self._drafts.fold(partial(coding.total_drafts, labels, len(target.values)), np.add)
        factors = class_factors({} if class_weight is None else class_weight, target.plain_values(), totals)
        if not factors.any():
            raise GaintreeError("Every class has a weight of zero, so there is nothing to learn from.")
        if not factors.all():
            every_class = self._drafts
            self._drafts = every_class.map(partial(coding.only_classes, labels, factors > 0))
            every_class.release()
            self._survey = self._take_survey()
        weight = float((totals * factors).sum())
        scale = weight_scale(settings, weight, self._survey.n_rows)
        return Weighing(factors[factors > 0], scale, weight_unit(weight * scale))

    def _features(self, columns: dict[int, Column]) -> dict[int, _Feature]:
        surveyed = self._survey.columns
        samples = {
            slot: surveyed[slot].distinct
            for slot, column in columns.items()
            if not column.kind.is_categorical
            and (not surveyed[slot].is_complete or len(column.values) > self._max_bins)
        }
        with self._stage("Binning") as report:
            bins = quantile_bins(self._drafts, samples, self._max_bins, report)
        return {
            slot: _binned(column, bins[slot])
            if slot in bins
            else _Feature(column, Extent.of(column), self._dictionary(slot, column))
            for slot, column in columns.items()
        }


def _binned(column: Column, bins: Bins) -> _Feature:
    ends = replace(column, values=np.column_stack([bins.lows, bins.highs]).ravel())
    return _Feature(ends, Extent(column.kind, len(bins.lows), column.has_missing), Scale(bins.lows))
