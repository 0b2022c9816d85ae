"""What a fit did and why, as plain figures. The wording is left to the views."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from gaintree.learning.learner import Stage
from gaintree.model.conditions import Condition
from gaintree.model.fitted import Model
from gaintree.model.schema import Name, Value


class Shown(NamedTuple):
    """How much of the working is kept."""

    depth: int
    candidates: int
    branches: int


class Group(NamedTuple):
    """Some rows."""

    counts: dict[int, float]
    impurity: float
    # Their numbers in the table, from 1, if it is small enough to list them.
    rows: list[int] | None = None

    @property
    def weight(self) -> float:
        return sum(self.counts.values())


class Standing(StrEnum):
    ELIGIBLE = "eligible"
    BELOW_AVERAGE = "below average"
    PENALISED = "no gain after the penalty"
    TOO_SMALL = "branches too small"
    CONSTANT = "constant"


class Split(NamedTuple):
    """What a candidate does to a node's rows."""

    # The heaviest, in their own order. Each holds only the rows whose value sends them there.
    branches: list[tuple[Condition, Group]]
    n_branches: int
    # The rows whose value is known, if C4.5 shares others out.
    known: Group | None


@dataclass(eq=False)
class Candidate:
    place: int
    name: Name
    standing: Standing
    gain: float
    penalty: float
    split_info: float
    ratio: float
    # What the criterion compares: the gain or the ratio.
    merit: float
    can_split: bool
    is_averaged: bool
    threshold: Value | None = None
    split: Split | None = None


class Outcome(StrEnum):
    SPLIT = "split"
    NOT_SHOWN = "not shown"
    EMPTY = "empty"
    PURE = "pure"
    MAX_DEPTH = "max_depth"
    MIN_LEAF = "min_leaf"
    MIN_GAIN = "min_gain"
    WEAK_SPLITS = "weak splits"
    NO_FEATURES = "no features left"
    ALIKE = "rows alike"
    NO_GOOD_SPLIT = "no good split"


@dataclass(eq=False)
class Step:
    """One node of the tree as it was grown."""

    depth: int
    path: list[Condition]
    group: Group
    label: int
    outcome: Outcome
    # Every column but those that the path has used up, in the table's order.
    candidates: list[Candidate] = field(default_factory=list)
    chosen: Candidate | None = None
    # Those as good as the chosen one, itself included.
    tied: list[Candidate] = field(default_factory=list)
    average_gain: float | None = None
    n_hidden_branches: int = 0

    @property
    def best_first(self) -> list[Candidate]:
        def rank(each: Candidate) -> tuple[bool, int, float]:
            order = list(Standing).index(each.standing)
            return each is not self.chosen, order, -each.merit if each.can_split else 0.0

        return sorted(self.candidates, key=rank)


class Action(StrEnum):
    KEPT = "kept"
    CUT = "cut"
    REPLACED = "replaced"


class Verdict(NamedTuple):
    """What pruning did to one node. Costs are in errors."""

    path: list[Condition]
    action: Action
    label: int
    as_leaf: float
    # The subtree that was removed, or else the one that remains.
    as_subtree: float
    n_leaves: int
    # The column tested by the subtree that took its place, and that subtree's cost.
    replacement: tuple[Name, float] | None


class Review(NamedTuple):
    """One pass of pruning."""

    stage: Stage | Literal["max_leaves"]
    is_estimated: bool
    leaf_charge: float
    leaves_before: int
    leaves_after: int
    # From the bottom up.
    verdicts: list[Verdict]
    is_complete: bool


class Working(NamedTuple):
    # The very tree that `fit` returns.
    model: Model
    n_rows: int
    is_weighted: bool
    # What the weights were multiplied by.
    weight_scale: float
    shown: Shown
    steps: list[Step]
    reviews: list[Review]
