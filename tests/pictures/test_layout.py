from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaintree.views.picture.layout import centres


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 90)), min_size=1, max_size=40))
def test_boxes_keep_their_order_and_distance_and_parents_are_centred(boxes):
    parents, depths = [-1], [0]
    for box, (n_children, _) in enumerate(boxes):
        if box < len(parents):
            parents += [box] * n_children
            depths += [depths[box] + 1] * n_children
    breadths = [boxes[box % len(boxes)][1] for box in range(len(parents))]
    at = centres(parents, breadths, gap=10)
    for left, right in pairwise(range(len(parents))):
        if depths[left] == depths[right]:
            assert at[right] - at[left] >= (breadths[left] + breadths[right]) / 2 + 10 - 1e-6
    for parent in set(parents[1:]):
        below = [at[box] for box in range(len(parents)) if parents[box] == parent]
        assert at[parent] == pytest.approx((below[0] + below[-1]) / 2, abs=1e-6)


def test_a_leaf_tucks_in_above_its_siblings_subtree():
    assert centres([-1, 0, 0, 2, 2], [10] * 5, gap=0) == [0, -5, 5, 0, 10]
