"""How many errors a leaf should be expected to make on new rows."""

import math

from gaintree.kernels.jit import inlined, kernel
from gaintree.kernels.layout import Record
from gaintree.model.nodes import Array


@inlined
def own_counts(node: Record) -> slice:
    return slice(node.first_count, node.first_count + node.n_counts)


@inlined
def training_errors(counts: Array, node: Record) -> float:
    heaviest = 0.0
    for count in counts[own_counts(node)]:
        heaviest = max(heaviest, count.weight)
    return max(float(node.weight) - heaviest, 0.0)


@kernel
def estimated_errors(rules: Record, weight: float, errors: float) -> float:
    """C4.5's U(N, e): the upper confidence limit of the errors among this weight of rows."""
    if weight <= 0:
        return 0.0
    if errors >= 1:
        return _upper_limit(rules.z, weight, errors)
    flawless: float = weight * (1 - rules.confidence ** (1 / weight))
    return flawless + errors * (_upper_limit(rules.z, weight, 1.0) - flawless)


@inlined
def _upper_limit(z: float, weight: float, errors: float) -> float:
    if errors + 0.5 >= weight:
        return max(weight, errors)
    rate, pull = (errors + 0.5) / weight, z * z / weight
    spread = z * math.sqrt((rate * (1 - rate) + pull / 4) / weight)
    return weight * (rate + pull / 2 + spread) / (1 + pull)


@inlined
def leaf_estimate(rules: Record, counts: Array, node: Record) -> float:
    return estimated_errors(rules, node.weight, training_errors(counts, node))
