"""Entropy and Gini impurity, as sums of one term per class so that a moving cut can update them."""

import math

from gaintree.kernels.jit import inlined
from gaintree.kernels.layout import GINI, Record
from gaintree.kernels.primitives import at, integer
from gaintree.model.nodes import Array


@inlined
def x_log_x(table: Array, x: float) -> float:
    whole = integer(x)
    if whole == x and whole < len(table):
        return table[at(whole)]  # type: ignore[no-any-return]
    return x * math.log2(x) if x > 0 else 0.0


@inlined
def class_term(table: Array, is_gini: bool, weight: float) -> float:
    return weight * weight if is_gini else x_log_x(table, weight)


@inlined
def impurity(table: Array, is_gini: bool, weight: float, terms: float) -> float:
    """A group's impurity times its weight, from the sum of its classes' terms."""
    if is_gini:
        return weight - terms / weight if weight > 0 else 0.0
    return x_log_x(table, weight) - terms


@inlined
def impurity_of(table: Array, rules: Record, counts: Array) -> float:
    """The same, from counts or cells with one class each."""
    is_gini = rules.criterion == GINI
    weight = terms = 0.0
    for count in counts:
        weight += count.weight
        terms += class_term(table, is_gini, count.weight)
    return impurity(table, is_gini, weight, terms)


@inlined
def gain_of_bits(rules: Record, bits: float, weight: float) -> float:
    """The gain that saves so many bits over a node. Gini impurity peaks at half of entropy's one bit."""
    return (bits / 2 if rules.criterion == GINI else bits) / weight


@inlined
def split_information(table: Array, first: float, second: float, third: float) -> float:
    weight = first + second + third
    parts = x_log_x(table, first) + x_log_x(table, second) + x_log_x(table, third)
    return (x_log_x(table, weight) - parts) / weight
