"""Lay codes out for counting."""

from gaintree.kernels.jit import entry
from gaintree.kernels.primitives import at
from gaintree.model.nodes import Array


@entry(compile_seconds=1)
def transpose(by_column: Array, by_row: Array) -> None:
    """Several times faster than numpy on bytes."""
    for row in range(by_row.shape[0]):
        for column in range(by_row.shape[1]):
            by_row[at(row), at(column)] = by_column[at(column), at(row)]
