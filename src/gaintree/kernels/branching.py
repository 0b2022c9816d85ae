"""Give a node its test and its children, from the chosen column's cells alone."""

from gaintree.kernels.estimates import own_counts
from gaintree.kernels.groups import list_values, rank_values
from gaintree.kernels.jit import inlined, kernel
from gaintree.kernels.layout import C45, COMPACT, CUT, GROUPS, Record, Sapling, Worker
from gaintree.kernels.primitives import at, integer
from gaintree.kernels.scoring import is_weak
from gaintree.kernels.sorting import sort_and_merge
from gaintree.model.nodes import BLEND, LEAF, NO_CUT, STOP, Array
from gaintree.model.schema import MISSING

# In place of a branch, for the cells that every branch gets a share of. It sorts before the branches.
_SHARED = -1


@inlined
def make_leaf(node: Record) -> None:
    node.feature, node.missing, node.other = LEAF, STOP, STOP
    node.cut = node.above = NO_CUT
    node.first_child = node.n_children = node.first_route = node.n_routes = 0


@kernel
def branch_out(
    rules: Record, columns: Array, sapling: Sapling, worker: Worker, node: Record, feature: int, cells: Array
) -> bool:
    """Split by `worker.candidates[feature]`, using up `cells`. Without room, change nothing and say so."""
    state, candidate, branch_of_code = worker.state, worker.candidates[feature], worker.rows.branch_of_code
    values = worker.scorer.values[
        list_values(cells[:0] if candidate.form == CUT else cells, worker.scorer.values)
    ]
    if candidate.form == CUT:
        missing = integer(candidate.missing)
    else:
        if candidate.form == GROUPS:
            _assign_groups(sapling, worker, node, candidate, cells, values)
        else:
            _assign_one_each(branch_of_code, values)
        missing = integer(branch_of_code[MISSING]) if values[0].code == MISSING else STOP
        missing = BLEND if rules.algorithm == C45 else missing

    for cell in cells:
        if cell.code == MISSING:
            cell.code = _SHARED if missing == BLEND else missing
        elif candidate.form == CUT:
            cell.code = integer(cell.code > candidate.cut)
        else:
            cell.code = branch_of_code[at(cell.code)]
    cells = cells[sort_and_merge(cells, rules.label_bits, worker.scorer.sorter)]
    n_children, n_shared = integer(cells[len(cells) - 1].code) + 1, 0
    while cells[n_shared].code == _SHARED:
        n_shared += 1
    if not _has_room(worker, n_children, len(values), len(cells) + n_shared * n_children):
        return False

    node.feature, node.missing = feature, missing
    node.cut, node.above = (candidate.cut, candidate.above) if candidate.form == CUT else (NO_CUT, NO_CUT)
    node.first_route = state.next_route
    for value in values:
        if value.code != MISSING:
            route = sapling.routes[state.next_route]
            route.code, route.branch = value.code, branch_of_code[at(value.code)]
            state.next_route += 1
    node.n_routes = state.next_route - node.first_route
    node.first_child, node.n_children = state.next_node, n_children
    _add_children(sapling, state, node, cells[:n_shared], cells[n_shared:])
    if rules.algorithm == COMPACT:
        _send_the_absent_to_the_heavier(sapling, node, columns[feature])
        for child in sapling.nodes[node.first_child : node.first_child + n_children]:
            child.weak_run = node.weak_run + 1 if is_weak(rules, len(columns), node, candidate) else 0
    return True


@inlined
def _has_room(worker: Worker, n_nodes: int, n_routes: int, n_counts: int) -> bool:
    state = worker.state
    if (
        state.next_node + n_nodes <= state.end_node
        and state.next_route + n_routes <= state.end_route
        and state.next_count + n_counts <= state.end_count
        and state.n_open + n_nodes < len(worker.rows.stack)
    ):
        return True
    state.room_wanted = max(n_nodes, n_routes, n_counts)
    return False


@inlined
def _assign_one_each(branch_of_code: Array, values: Array) -> None:
    """The branch for missing values comes last."""
    has_missing = integer(values[0].code == MISSING)
    for place in range(len(values)):
        branch_of_code[at(values[place].code)] = place - has_missing
    branch_of_code[MISSING] = len(values) - 1


@inlined
def _assign_groups(
    sapling: Sapling, worker: Worker, node: Record, candidate: Record, cells: Array, values: Array
) -> None:
    """The group with the first category comes first."""
    branch_of_code, count = worker.rows.branch_of_code, sapling.counts[own_counts(node)][candidate.ordered_by]
    rank_values(worker.scorer, cells, values, count.label, count.weight / node.weight)
    for rank in range(len(values)):
        branch_of_code[values[worker.scorer.ranking[rank].label].code] = integer(rank >= candidate.group_size)
    flip = branch_of_code[values[integer(values[0].code == MISSING)].code]
    for value in values:
        branch_of_code[value.code] ^= flip


@inlined
def _add_children(sapling: Sapling, state: Record, parent: Record, shared: Array, cells: Array) -> None:
    """One child for each code among the cells, with its share of the shared cells."""
    known_weight = 0.0
    for cell in cells:
        known_weight += cell.weight
    start, weight = 0, 0.0
    for i in range(len(cells)):
        weight += cells[i].weight
        if i + 1 == len(cells) or cells[at(i + 1)].code != cells[i].code:
            child = sapling.nodes[at(state.next_node)]
            make_leaf(child)
            child.depth, child.first_count, child.weak_run = parent.depth + 1, state.next_count, 0
            _merge_counts(sapling.counts, child, cells[start : i + 1], shared, weight / known_weight)
            state.next_node += 1
            state.next_count += child.n_counts
            start, weight = i + 1, 0.0


@inlined
def _merge_counts(counts: Array, child: Record, own: Array, shared: Array, share: float) -> None:
    i = j = child.n_counts = 0
    child.weight = 0.0
    while i < len(own) or j < len(shared):
        count = counts[at(child.first_count + child.n_counts)]
        is_own = j == len(shared) or (i < len(own) and own[at(i)].label <= shared[at(j)].label)
        count.label, count.weight = (
            (own[at(i)].label, own[at(i)].weight) if is_own else (shared[at(j)].label, 0.0)
        )
        i += integer(is_own)
        if j < len(shared) and shared[at(j)].label == count.label:
            count.weight += share * shared[at(j)].weight
            j += 1
        child.weight += count.weight
        child.n_counts += 1


@inlined
def _send_the_absent_to_the_heavier(sapling: Sapling, node: Record, column: Record) -> None:
    heavier = integer(sapling.nodes[node.first_child + 1].weight > sapling.nodes[node.first_child].weight)
    if node.cut == NO_CUT:
        node.other = heavier
    if node.missing == STOP and column.has_missing:
        node.missing = heavier
