"""C4.5's pruning, which needs the rows: a node may be replaced by its heaviest child's subtree."""

from gaintree.kernels.branching import branch_out, make_leaf
from gaintree.kernels.counting import gather_cells
from gaintree.kernels.estimates import leaf_estimate
from gaintree.kernels.jit import entry, inlined, kernel
from gaintree.kernels.layout import CUT, MULTIWAY, Record, Sapling, Table, Worker
from gaintree.kernels.partition import open_child, partition, take_shared_rows
from gaintree.model.nodes import BLEND, LEAF, NO_CUT, Array

# Marks in an open node's `template`: its children are yet to be pruned, or have been.
DESCEND, DECIDE = -1, -2
# A simpler tree is preferred unless it is worse by more than this many errors.
_SIMPLICITY = 0.1


@entry(compile_seconds=6)
def prune_with_raising(rules: Record, table: Table, sapling: Sapling, worker: Worker, errors: Array) -> None:
    """Prune the open nodes bottom-up, noting each one's estimated `errors`.

    Returns early, with nodes still open, when out of room or asked to pause.
    """
    state = worker.state
    while state.n_open and state.pause_at > 0:
        opened = worker.rows.stack[state.n_open - 1]
        node = sapling.nodes[opened.node]
        if node.feature == LEAF:
            errors[opened.node] = leaf_estimate(rules, sapling.counts, node)
            state.n_open -= 1
        elif opened.template == DECIDE:
            if not _decide(rules, table, sapling, worker, errors):
                return
        elif state.n_open + node.n_children >= len(worker.rows.stack):
            state.room_wanted = node.n_children
            return
        elif take_shared_rows(rules, worker, opened):
            opened.template = DECIDE
            partition(table, sapling, worker.rows, node, opened.start, opened.end)
            for branch in range(node.n_children):
                open_child(sapling, worker, node, branch, opened.free).template = DESCEND
        else:
            return


@inlined
def _decide(rules: Record, table: Table, sapling: Sapling, worker: Worker, errors: Array) -> bool:
    state, stack = worker.state, worker.rows.stack
    opened = stack[state.n_open - 1]
    node = sapling.nodes[opened.node]
    as_subtree, heaviest = 0.0, node.first_child
    for child in range(node.first_child, node.first_child + node.n_children):
        as_subtree += errors[child]
        if sapling.nodes[child].weight >= sapling.nodes[heaviest].weight - rules.tolerance:
            heaviest = child
    as_leaf = as_raised = leaf_estimate(rules, sapling.counts, node)
    margin = _SIMPLICITY + rules.tolerance

    n_open, trial, first_route, first_count = (
        state.n_open,
        state.next_node,
        state.next_route,
        state.next_count,
    )
    if sapling.nodes[heaviest].feature != LEAF:
        if trial == state.end_node:
            state.room_wanted = 1
            return False
        state.next_node += 1
        sapling.nodes[trial] = node
        make_leaf(sapling.nodes[trial])
        stack[n_open] = opened
        stack[n_open].node, stack[n_open].template = trial, heaviest
        state.n_open += 1
        as_raised = _copy_tests(rules, table, sapling, worker, as_subtree + margin)
    is_finished = as_raised >= 0
    state.n_open = n_open
    becomes_leaf = as_leaf <= as_subtree + margin and as_leaf <= as_raised + margin
    if is_finished and not becomes_leaf and as_raised <= as_subtree + margin:
        sapling.nodes[opened.node] = sapling.nodes[trial]
        opened.template = DESCEND
        return True
    if not is_finished and state.room_wanted:
        # Twice what this trial had used, so that it is not started again and again.
        state.room_wanted += 2 * max(state.next_node - trial, state.next_count - first_count)
    state.next_node, state.next_route, state.next_count = trial, first_route, first_count
    if is_finished:
        if becomes_leaf:
            make_leaf(node)
        errors[opened.node] = as_leaf if becomes_leaf else as_subtree
        state.n_open -= 1
    return is_finished


@kernel
def _copy_tests(rules: Record, table: Table, sapling: Sapling, worker: Worker, hopeless: float) -> float:
    """Grow the top open node with its template's tests. Returns the estimated errors, or -1 without room."""
    state, errors = worker.state, 0.0
    n_below = state.n_open - 1
    while state.n_open > n_below and errors <= hopeless:
        opened = worker.rows.stack[state.n_open - 1]
        if not take_shared_rows(rules, worker, opened):
            return -1.0
        node, template = sapling.nodes[opened.node], sapling.nodes[opened.template]
        start, end, free = opened.start, opened.end, opened.free
        feature, candidate = template.feature + 0, worker.candidates[template.feature]
        candidate.form = MULTIWAY if template.cut == NO_CUT else CUT
        candidate.cut, candidate.above, candidate.missing = template.cut, template.above, BLEND
        cells = worker.cells[
            gather_cells(rules, table, worker, table.columns[feature], worker.rows.entries[start:end])
        ]
        if not branch_out(rules, table.columns, sapling, worker, node, feature, cells):
            return -1.0
        state.n_open -= 1
        first_opened, matched = state.n_open, 0
        for branch in range(node.n_children):
            # The rows may bring categories that the template has no branch for. Those become leaves.
            is_new = template.cut == NO_CUT and (
                matched == template.n_routes
                or sapling.routes[template.first_route + matched].code
                != sapling.routes[node.first_route + branch].code
            )
            if is_new or sapling.nodes[template.first_child + matched].feature == LEAF:
                errors += leaf_estimate(rules, sapling.counts, sapling.nodes[node.first_child + branch])
            else:
                if state.n_open == first_opened:
                    partition(table, sapling, worker.rows, node, start, end)
                open_child(sapling, worker, node, branch, free).template = template.first_child + matched
            matched += 0 if is_new else 1
    return errors
