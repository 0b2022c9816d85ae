"""Copy the reachable part of a sapling into breadth-first order, without gaps."""

from gaintree.kernels.branching import make_leaf
from gaintree.kernels.jit import entry
from gaintree.kernels.layout import Sapling
from gaintree.kernels.primitives import at
from gaintree.model.nodes import LEAF


@entry(compile_seconds=1)
def put_in_order(source: Sapling, target: Sapling) -> tuple[int, int, int]:
    """Returns how many nodes, routes and counts were written. A node is cut back by setting its feature."""
    target.nodes[0] = source.nodes[0]
    target.nodes[0].depth = 0
    n_nodes, n_routes, n_counts = 1, 0, 0
    done = 0
    while done < n_nodes:
        node = target.nodes[at(done)]
        if node.feature == LEAF:
            make_leaf(node)
        for i in range(node.n_children):
            target.nodes[at(n_nodes + i)] = source.nodes[at(node.first_child + i)]
            target.nodes[at(n_nodes + i)].depth = node.depth + 1
        for i in range(node.n_routes):
            target.routes[at(n_routes + i)] = source.routes[at(node.first_route + i)]
        for i in range(node.n_counts):
            target.counts[at(n_counts + i)] = source.counts[at(node.first_count + i)]
        node.first_child, node.first_route, node.first_count = n_nodes, n_routes, n_counts
        n_nodes += node.n_children
        n_routes += node.n_routes
        n_counts += node.n_counts
        done += 1
    return n_nodes, n_routes, n_counts
