"""The one description of what a branch asks of a row. Every view renders from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from gaintree.model.fitted import Model
from gaintree.model.nodes import ALL_KNOWN, BLEND, LEAF, NO_CUT, STOP
from gaintree.model.schema import Feature, Value


@dataclass(frozen=True, slots=True)
class Condition:
    """The values of one column that pass.

    A known value passes when its code is in (low, high], and is in `only` (if given) and not in `but`.
    A category that training never saw has no code, and passes no condition. Where a missing value is
    blended over all branches (`Model.blends`), no condition lets it pass whole: `share` of it does.
    """

    feature: Feature
    missing: bool = False
    low: int = 0
    high: int = ALL_KNOWN
    only: frozenset[int] | None = None
    but: frozenset[int] = frozenset()
    share: float = 0.0

    @property
    def passes_known(self) -> bool:
        """False when nothing but a missing value can pass."""
        return self.only != frozenset() and self.low < self.high

    @property
    def is_range(self) -> bool:
        """Whether the bounds alone say which known values pass."""
        return self.only is None and not self.but

    @property
    def lower(self) -> Value | None:
        """The bound that a value must exceed."""
        return self.feature.value(self.low) if self.low else None

    @property
    def upper(self) -> Value | None:
        """The bound that a value may reach."""
        return self.feature.value(self.high) if self.high != ALL_KNOWN else None

    @property
    def codes(self) -> list[int]:
        """The passing codes of a categorical column, ascending."""
        every = range(self.low + 1, min(self.high, len(self.feature.values)) + 1)
        codes = every if self.only is None else sorted(code for code in self.only if code in every)
        return [code for code in codes if code not in self.but]

    @property
    def categories(self) -> list[Value]:
        """The passing values of a categorical column, in branch order."""
        return [self.feature.value(code) for code in self.codes]

    def __and__(self, other: "Condition") -> "Condition":
        if self.only is None or other.only is None:
            only = other.only if self.only is None else self.only
        else:
            only = self.only & other.only
        if only is None:
            but = self.but | other.but
        else:
            only, but = only - self.but - other.but, frozenset()
        low, high = max(self.low, other.low), min(self.high, other.high)
        missing = self.missing and other.missing
        share = 0.0 if missing else (self.share or self.missing) * (other.share or other.missing)
        return Condition(self.feature, missing, low, high, only, but, float(share))


def branch_conditions(model: Model, node: int) -> list[Condition]:
    """The condition of each of a node's branches, whatever the nodes above it asked."""
    weight, place, first, n_children, cut, _, missing, other, *_ = model.nodes.records[node].item()
    if place == LEAF:
        return []
    feature = model.schema.features[place]
    shares = [0.0] * n_children
    if missing == BLEND:
        shares = [child / weight for child in model.nodes.weight[first : first + n_children].tolist()]
    if cut != NO_CUT:
        bounds = [(0, cut), (cut, ALL_KNOWN)] if cut != ALL_KNOWN else [(0, cut)]
        sides = [
            Condition(feature, missing == side, low, high, share=shares[side])
            for side, (low, high) in enumerate(bounds)
        ]
        return sides + [Condition(feature, True, only=frozenset())] * (n_children - len(sides))
    routes = model.nodes.routes_of(node)
    groups: list[list[int]] = [[] for _ in range(n_children)]
    for code, branch in routes:
        groups[branch].append(code)
    elsewhere = frozenset(code for code, branch in routes if branch != other)
    return [
        Condition(feature, missing == branch, but=elsewhere, share=shares[branch])
        if branch == other
        else Condition(feature, missing == branch, only=frozenset(group), share=shares[branch])
        for branch, group in enumerate(groups)
    ]


class Visit(NamedTuple):
    node: int
    depth: int
    # The branch into the node, less the categories and gaps that cannot get this far. None at the root.
    condition: Condition | None
    # All that the path asks, merged by column, in the order of first test.
    rule: Mapping[int, Condition]


ROOT = Visit(0, 0, None, {})


def branches(model: Model, visit: Visit) -> list[Visit]:
    """The visits to a node's children."""
    children = model.nodes.children(visit.node)
    if not children:
        return []
    place = int(model.nodes.feature[visit.node])
    earlier = visit.rule.get(place)
    visits = []
    for child, condition in zip(children, branch_conditions(model, visit.node), strict=True):
        merged = condition if earlier is None else earlier & condition
        is_cut = earlier is not None and condition.is_range
        shown = replace(condition, missing=merged.missing) if is_cut else merged
        visits.append(Visit(child, visit.depth + 1, shown, {**visit.rule, place: merged}))
    return visits


def untaken(model: Model, visit: Visit) -> list[Condition]:
    """The categories that can reach a node but have no branch there, as no training row brought them."""
    node = model.nodes.records[visit.node]
    if node["feature"] == LEAF or node["cut"] != NO_CUT or node["other"] != STOP:
        return []
    feature = model.schema.features[node["feature"]]
    left = Condition(feature, but=frozenset(code for code, _ in model.nodes.routes_of(visit.node)))
    left &= visit.rule.get(int(node["feature"]), left)
    return [Condition(feature, only=frozenset([code])) for code in left.codes]


def visit_of(model: Model, node: int, known: dict[int, Visit]) -> Visit:
    """The visit to one node. `known` keeps the visits made on the way, for later calls."""
    known.setdefault(0, ROOT)
    above = []
    ancestor = node
    while ancestor not in known:
        ancestor = int(model.nodes.parent[ancestor])
        above.append(ancestor)
    for ancestor in reversed(above):
        known.update((visit.node, visit) for visit in branches(model, known[ancestor]))
    return known[node]


def walk(model: Model, max_depth: int | None = None) -> Iterator[Visit]:
    """Every node down to `max_depth`, in reading order: a node, then each of its subtrees."""
    pending = [ROOT]
    while pending:
        visit = pending.pop()
        yield visit
        if visit.depth != max_depth:
            pending.extend(reversed(branches(model, visit)))
