"""A tree as the clauses of a program, which the SQL and Python exports spell out.

Parsers accept few nested blocks but any number of clauses in a row. So a deep tree goes on down its most
demanding branch in the same block, once the other branches have been dealt with.
"""

from collections.abc import Iterator
from enum import Enum
from typing import Literal, NamedTuple

from gaintree.model.conditions import ROOT, Visit, branches
from gaintree.model.fitted import Model
from gaintree.model.nodes import BLEND, NO_CUT, STOP
from gaintree.model.schema import Value

# SQLite's parser has room for 18, less what the tests and the query around them take.
_MOST_BLOCKS = 8


class Test(NamedTuple):
    """A question about one column. A missing value passes only the relation `missing`, or by `or_missing`."""

    place: int
    relation: Literal["<=", ">", "in", "not in", "known", "missing"]
    values: tuple[Value, ...] = ()
    or_missing: bool = False
    # Whether it is the rows that fail the question that are meant.
    is_negated: bool = False


class Action(Enum):
    # The clauses that follow, one level deeper, decide.
    NEST = "nest"
    # The row has no single path.
    BLEND = "blend"


class Clause(NamedTuple):
    """If all the tests pass, act, or answer as the given node does. A clause without tests ends its block."""

    level: int
    tests: tuple[Test, ...]
    outcome: int | Action


class _Subtree(NamedTuple):
    level: int
    # What every clause of the subtree must repeat, as it has no block of its own.
    guard: tuple[Test, ...]
    visit: Visit


def clauses(model: Model) -> Iterator[Clause]:
    """The program's clauses in order. The first that applies in a block decides."""
    heights, needs = _demands(model)
    pending: list[Clause | _Subtree] = [_Subtree(0, (), ROOT)]
    while pending:
        next_up = pending.pop()
        if isinstance(next_up, Clause):
            yield next_up
        elif not heights[next_up.visit.node]:
            yield Clause(next_up.level, next_up.guard, next_up.visit.node)
        else:
            pending.extend(reversed(list(_unfold(model, next_up, heights, needs))))


def branch_test(model: Model, parent: Visit, child: Visit) -> Test:
    """What sends a row that has reached `parent` on to `child`."""
    place = int(model.nodes.feature[parent.node])
    asked, shown = child.rule[place], child.condition
    assert shown is not None
    if not shown.passes_known:
        return Test(place, "missing") if asked.missing else Test(place, "in")
    if not asked.feature.kind.is_categorical:
        if shown.upper is not None:
            return Test(place, "<=", (shown.upper,), asked.missing)
        if shown.lower is not None:
            return Test(place, ">", (shown.lower,), asked.missing)
        return Test(place, "known", (), asked.missing)
    # Only the first test of a column must list all that pass, to keep unseen categories out.
    if place in parent.rule and asked.only is None and model.nodes.records["cut"][parent.node] == NO_CUT:
        branch = child.node - int(model.nodes.first_child[parent.node])
        elsewhere = [code for code, taken in model.nodes.routes_of(parent.node) if taken != branch]
        if 0 < len(elsewhere) < len(asked.feature.values) / 2:
            return Test(place, "not in", tuple(map(asked.feature.value, elsewhere)), asked.missing)
    return Test(place, "in", tuple(asked.categories), asked.missing)


def _unfold(
    model: Model, subtree: _Subtree, heights: list[int], needs: list[int]
) -> Iterator[Clause | _Subtree]:
    """One inner node's clauses, with its subtrees in their places."""
    level, guard, visit = subtree
    _, place, _, _, cut, _, missing, other, *_ = model.nodes.records[visit.node].item()
    earlier, room = visit.rule.get(place), _MOST_BLOCKS - level
    may_be_missing = earlier is None or earlier.missing
    stops_missing = may_be_missing and missing == STOP
    stops_known = model.schema.features[place].kind.is_categorical and (
        earlier is None or (cut == NO_CUT and other == STOP)
    )
    # An empty branch answers as its parent does, and so needs no clause beside the one for stopped rows.
    children = [
        child for child in branches(model, visit) if not stops_known or model.nodes.weight[child.node]
    ]
    # The branch that goes on in this block, after the others.
    last: Visit | None
    if heights[visit.node] > room:
        last = max(reversed(children), key=lambda child: (needs[child.node], heights[child.node]))
    else:
        last = None if stops_known or stops_missing else children[-1]

    is_missing = (*guard, Test(place, "missing"))
    if may_be_missing and missing == BLEND:
        yield Clause(level, is_missing, Action.BLEND)
    for child in children:
        if child is not last:
            tests = (*guard, branch_test(model, visit, child))
            if 0 < needs[child.node] < room:
                yield Clause(level, tests, Action.NEST)
                yield _Subtree(level + 1, (), child)
            else:
                yield _Subtree(level, tests, child)
    if last is None:
        yield Clause(level, guard, visit.node)
        return
    if stops_known:
        yield Clause(level, (*guard, branch_test(model, visit, last)._replace(is_negated=True)), visit.node)
    elif stops_missing:
        yield Clause(level, is_missing, visit.node)
    yield _Subtree(level, guard, last)


def _demands(model: Model) -> tuple[list[int], list[int]]:
    """How many nested blocks each subtree takes with a block for every node, and at the least."""
    heights, needs = [0] * len(model.nodes), [0] * len(model.nodes)
    for node in reversed(range(len(model.nodes))):
        if children := model.nodes.children(node):
            heights[node] = 1 + max(heights[children.start : children.stop])
            *_, second, first = sorted(needs[children.start : children.stop])
            needs[node] = max(first, second + 1)
    return heights, needs
