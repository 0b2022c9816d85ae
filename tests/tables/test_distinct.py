"""Long columns are hashed by a kernel, and must read as short ones do."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaintree.tables.encoding import encode
from gaintree.tables.reading import read_column

N_ROWS = 24_000


def decoded(column):
    coded = encode("x", read_column(column, "x"))
    values = [None, *coded.plain_values()]
    assert values[1:] == sorted(set(values[1:]))
    assert set(coded.codes.tolist()) == set(range(not coded.has_missing, len(values)))
    return [values[code] for code in coded.codes.tolist()]


@given(
    # A column of nothing but short texts has a loop of its own.
    st.lists(st.none() | st.text("ab\0", max_size=8), min_size=1, max_size=12)
    | st.lists(st.none() | st.text("ab\0é", max_size=30), min_size=1, max_size=12),
    st.sampled_from([pa.string(), pa.large_string(), pa.string_view()]),
)
def test_any_texts(texts, kind):
    cells = [texts[place] for place in np.random.default_rng(0).integers(0, len(texts), N_ROWS)]
    column = pa.array(cells, kind)
    assert decoded(pa.chunked_array([column[3:9000], column[9000:]])) == cells[3:]


@pytest.mark.parametrize("length", [1, 7, 8, 9, 16, 17, 23, 24, 25, 33, 70])
def test_texts_that_differ_in_any_one_byte(length):
    texts = ["a" * place + "b" + "a" * (length - place - 1) for place in range(length)] + ["a" * length]
    cells = texts * (N_ROWS // len(texts) + 1)
    assert decoded(pa.array(cells)) == cells


@pytest.mark.parametrize("n_values", [3, 255, 256, 5_000, N_ROWS])
@pytest.mark.parametrize(
    "spell", [float, lambda n: n / 7, lambda n: n * 10**12, "{:=^60}".format, np.float32]
)
def test_few_and_many_values(n_values, spell):
    cells = [spell(number % n_values - 2) for number in range(N_ROWS)]
    assert decoded(np.array(cells)) == cells
    assert decoded(pa.array([*cells, None])) == [*cells, None]
