"""A table with `fit`'s options, for the calls that look into a fit or repeat it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self, TypedDict

from gaintree.model.errors import unknown
from gaintree.model.schema import Name
from gaintree.model.settings import Criterion, Settings
from gaintree.tables.roles import Names
from gaintree.tables.training import TrainingSet, prepare
from gaintree.tables.weights import ClassWeight


class FitOptions(TypedDict, total=False):
    """`fit` describes these."""

    weights: Any
    class_weight: ClassWeight
    categorical: Names
    ignore: Names
    keep: Names
    max_depth: int | None
    max_leaves: int | None
    min_leaf: float | None
    min_gain: float | None
    criterion: Criterion | None
    prune: bool | None
    confidence: float | None
    columns: Iterable[Name] | None
    n_jobs: int | None
    progress: bool


_READING = ("weights", "categorical", "ignore", "keep", "columns", "n_jobs")
_LEARNING = tuple(field.name for field in fields(Settings))


@dataclass(frozen=True, eq=False)
class Task:
    # Without the class weights, which depend on the rows that are learnt from.
    training: TrainingSet
    class_weight: ClassWeight
    settings: Settings
    n_jobs: int | None
    progress: bool

    @classmethod
    def of(cls, data: Any, target: Name | None, algorithm: str, options: Mapping[str, Any]) -> Self:
        for name in options:
            if name not in FitOptions.__annotations__:
                raise unknown("option", name, list(FitOptions.__annotations__))
        settings = Settings.of(algorithm, **{name: options[name] for name in _LEARNING if name in options})
        training = prepare(data, target, **{name: options[name] for name in _READING if name in options})
        class_weight, n_jobs, progress = map(options.get, ("class_weight", "n_jobs", "progress"))
        return cls(training, class_weight, settings, n_jobs, bool(progress))
