from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from engine_tables import assert_same_tree

import gaintree as gt

N_ROWS = 6000
RANDOM = np.random.default_rng(0)
SPREAD = RANDOM.normal(size=N_ROWS)
COLUMNS = {
    "floats": SPREAD,
    "single precision": SPREAD.astype(np.float32),
    "tiny": SPREAD * 1e-300,
    "infinities": np.where(abs(SPREAD) > 2, np.copysign(np.inf, SPREAD), SPREAD),
    "one tight cluster": np.where(abs(SPREAD) < 1.5, 40 + SPREAD * 1e-9, SPREAD * 1e6),
    "small integers": (SPREAD * 1000).astype(np.int16),
    "beyond floats": 2**62 + (SPREAD * 1000).astype(np.int64),
    "unsigned": np.uint64(2**63) + (SPREAD * 1000 + 9000).astype(np.uint64),
    "times": np.datetime64("2024-01-01", "us") + (SPREAD * 1e12).astype(np.int64),
    "dates": np.datetime64("2024-01-01") + (SPREAD * 1000).astype(np.int64),
    "decimals": np.array([Decimal(int(number * 1e4)) / 100 for number in SPREAD]),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_cut_is_within_a_bin_of_the_best_and_routes_rows_as_they_were_counted(connection, name):
    values = COLUMNS[name]
    labels = values > np.sort(values)[N_ROWS * 3 // 7]
    table = pa.table({"x": pa.array(values, mask=np.arange(N_ROWS) % 50 == 0), "y": labels})
    table = table.set_column(1, "y", [labels & (np.arange(N_ROWS) % 50 != 0)])
    tree = gt.fit(connection.from_arrow(table), max_bins=100, max_depth=1, local_rows=0)
    assert tree.model.binned == (0,)
    assert (tree.predict(table) == table["y"].to_numpy()).mean() >= 1 - 1 / 100
    assert np.bincount(tree.apply(table))[1:].tolist() == tree.model.nodes.weight[1:].tolist()


def test_a_very_common_number_has_a_bin_to_itself(connection):
    values = np.where(RANDOM.random(N_ROWS) < 0.3, 0.25, SPREAD)
    table = pa.table({"x": values, "y": values == 0.25})
    assert (gt.fit(connection.from_arrow(table), max_bins=16).predict(table) == (values == 0.25)).all()


@pytest.mark.parametrize(("n_values", "binned"), [(64, ()), (65, (0,))])
def test_cuts_are_exact_up_to_max_bins(connection, n_values, binned):
    values = np.append(np.arange(N_ROWS) % n_values, [np.nan, -0.0])
    table = pa.table({"x": values, "y": values % 2 == 0})
    tree = gt.fit(connection.from_arrow(table), max_bins=64, algorithm="id3")
    assert tree.model.binned == binned
    assert (tree.to_dict() == gt.fit(table, algorithm="id3").to_dict()) == (not binned)


def test_bins_depend_on_neither_row_order_nor_local_rows(connection, tmp_path):
    table = pa.table({"a": SPREAD, "b": np.exp(SPREAD[::-1]), "y": SPREAD + np.exp(SPREAD[::-1]) > 1})
    relation = connection.from_arrow(table)
    tree = gt.fit(relation, max_bins=300)
    assert_same_tree(gt.fit(relation.order("b"), max_bins=300, local_rows=100), tree)
    tree.save(tmp_path / "model.json")
    assert gt.load(tmp_path / "model.json").model.binned == (0, 1)
    assert "only at quantiles: 'a', 'b'" in tree.notes[0]


def test_the_default_bins_lose_at_most_a_tenth_of_a_point(connection):
    numbers = np.random.default_rng(1).normal(size=(3, 130_000))
    table = pa.table({"a": numbers[0], "b": np.exp(numbers[1]), "c": numbers[2]})
    labels = numbers[0] + numbers[1] > numbers[2] / 4
    training, test = table.append_column("y", [labels])[:30_000], table[30_000:]
    exact, binned = (
        (gt.fit(data).predict(test) == labels[30_000:]).mean()
        for data in (training, connection.from_arrow(training))
    )
    assert binned >= exact - 0.001
