"""The model file: exact round trips, and no file that can do harm."""

import contextlib
import copy
import datetime as dt
import json
import math
import os
import warnings
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gaintree as gt
from gaintree.model import limits
from gaintree.model.nodes import BLEND
from views.handmade import balanced, chain, leaf, model_of, of_every_kind

VERSION_1 = Path(__file__).with_name("version-1.json")
DOCUMENT = json.loads(VERSION_1.read_text(encoding="utf-8"))
ROWS = pd.DataFrame(
    {
        "色泽": ["乌黑", None, "青绿", "a\nb", "青绿", "new"],
        "size": ["S", "M", "S", "L", "L", None],
        "x": [1e-6, None, 3.0, -math.inf, 0.0, 1.0],
        "day": pd.to_datetime(["2024-02-29", None, "2024-02-29", "2025-01-01", None, None]),
        "seen": pd.to_datetime(["2024-01-01"] * 6, utc=True),
        "wait": pd.to_timedelta(["1h", None, "-2h", None, "1h", "1h"]),
        0: [True, False, True, False, True, None],
        "at": [dt.time(9)] * 6,
    }
)


def reopened(tree, folder):
    tree.save(folder / "model.json")
    return gt.load(folder / "model.json")


def load_document(document, folder):
    (folder / "changed.json").write_text(json.dumps(document))
    return gt.load(folder / "changed.json")


def test_a_version_1_file_keeps_opening():
    tree, expected = gt.load(VERSION_1), of_every_kind()
    assert tree.model.schema == expected.schema
    assert str(tree) == str(gt.Tree(expected))
    with pytest.warns(gt.GaintreeWarning):
        assert tree.predict(ROWS).tolist() == [0, -1, -1, -1, 7, -1]


@pytest.mark.parametrize("model", [of_every_kind(), chain(2000), balanced(6, BLEND)])
def test_everything_comes_back(model, tmp_path):
    back = reopened(gt.Tree(model), tmp_path).model
    for name in ("schema", "settings", "smoothing", "binned", "notes"):
        assert getattr(back, name) == getattr(model, name)
    for name in ("records", "routes", "counts"):
        assert np.array_equal(getattr(back.nodes, name), getattr(model.nodes, name))


@pytest.mark.parametrize(
    "value",
    [
        *(
            "1",
            "NaN",
            "\ud800",
            "\0",
            "是",
            1,
            2**70,
            True,
            1.0,
            -0.0,
            0.1 + 0.2,
            5e-324,
            math.inf,
            -math.inf,
        ),
        *(
            dt.date.min,
            dt.datetime(2024, 1, 1),
            dt.time(1, 2, 3, 4),
            dt.timedelta.max,
            -dt.timedelta.resolution,
        ),
        dt.datetime(2024, 11, 3, 1, 30, fold=1, tzinfo=ZoneInfo("America/New_York")),
        dt.datetime(2024, 1, 1, tzinfo=dt.timezone(dt.timedelta(hours=-3, minutes=-30))),
        *(pd.Timestamp(-1), pd.Timestamp(10**18 + 1, tz="Asia/Shanghai"), pd.Timedelta(-1)),
    ],
    ids=ascii,
)
def test_values_keep_their_exact_type_in_strict_json(value, tmp_path):
    (back,) = reopened(gt.Tree(model_of(leaf(1), [], [value])), tmp_path).classes
    assert repr(back) == repr(value)
    json.loads((tmp_path / "model.json").read_text(encoding="utf-8"), parse_constant=pytest.fail)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(gt.GaintreeError, match="No space left"):
        gt.Tree(chain(3)).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not valid JSON"),
        (b"outlook,play\nsunny,no\n", "not a gaintree model"),
        (b"\x80\x04\x95", "not a gaintree model"),
        (b"[" * 200_000, "not valid JSON"),
        (b"1" * 10_000, "not valid JSON"),
        (b'{"a": 1}', "not a gaintree model"),
        (VERSION_1.read_bytes()[:-200], "damaged"),
        (b'{"format": "gaintree", "version": 2}', "version 2, newer .* Upgrade"),
        (b'{"format": "gaintree", "version": 1}', "damaged: 'columns' is absent"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_with_the_cause(content, message, tmp_path):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(gt.GaintreeError, match=message):
        gt.load(tmp_path / "model.json")


def test_an_unreadable_path_is_named(tmp_path):
    for path in (tmp_path / "absent.json", tmp_path):
        with pytest.raises(gt.GaintreeError, match=f"Cannot read the model file .*{path.name}"):
            gt.load(path)


@pytest.mark.parametrize("name", ["MODEL_BYTES", "NODES", "COLUMNS", "CLASSES", "CATEGORIES"])
def test_a_model_beyond_a_limit_is_refused(name, monkeypatch):
    monkeypatch.setattr(limits, name, getattr(limits, name)._replace(most=2))
    with pytest.raises(gt.GaintreeError, match="the limit is 2"):
        gt.load(VERSION_1)


@pytest.mark.parametrize(
    ("table", "column", "place", "value", "message"),
    [
        ("nodes", "n_children", 0, 3, "do not form a tree"),
        ("nodes", "n_counts", 0, 2**31 - 1, "entries"),
        ("nodes", "weight", 4, math.nan, "out of range"),
        ("nodes", "weight", 4, 1, "do not add up"),
        ("tests", "feature", 0, 8, "unknown feature"),
        ("tests", "cut", 1, 5, "does not fit"),
        ("tests", "cut", 0, 1, "does not fit"),
        ("tests", "missing", 0, 2, "does not exist"),
        ("tests", "missing", 1, 0, "wrong number of branches"),
        ("tests", "missing", 0, BLEND, "smooths and blends"),
        ("routes", "code", 0, 5, "unknown category"),
        ("routes", "code", 0, 3, "out of order"),
        ("routes", "branch", 0, 2, "does not exist"),
        ("counts", "label", 2, 3, "unknown class"),
        ("counts", "label", 2, True, "wrong type"),
    ],
)
def test_a_wrong_number_is_found(table, column, place, value, message, tmp_path):
    document = copy.deepcopy(DOCUMENT)
    document[table][column][place] = value
    with pytest.raises(gt.GaintreeError, match=message):
        load_document(document, tmp_path)


def test_a_node_cannot_be_its_own_child(tmp_path):
    document = copy.deepcopy(DOCUMENT)
    document["nodes"]["n_children"].reverse()
    with pytest.raises(gt.GaintreeError, match="do not form a tree"):
        load_document(document, tmp_path)


def places(document):
    """Every (container, key) in a parsed document."""
    found, containers = [], [document]
    for container in containers:
        for key in list(container) if isinstance(container, dict) else range(len(container)):
            found.append((container, key))
            if isinstance(container[key], dict | list):
                containers.append(container[key])
    return found


JUNK = st.integers(-3, 9) | st.sampled_from(
    [
        *(None, True, 0.5, 1e308, 5e-324, math.nan, math.inf, 2**31 - 1, 2**31, 2**64, -(2**70), 10**400),
        *(
            "",
            "number",
            "date",
            "category",
            "ordered",
            "c45",
            "UTC",
            "Asia",
            "\ud800",
            '"""\nraise SystemExit',
        ),
        *([], {}, [[]], {"float": "nan"}, {"nanoseconds": 10**30 + 1}, {"nanoseconds": 10**20}),
        *({"date": "0001-01-01"}, {"datetime": "9999-12-31T23:59:59-12:00"}, {"time": "01:00+02:00"}),
    ]
)


@settings(max_examples=400)
@given(st.booleans(), st.integers().map(Random), st.lists(JUNK, min_size=1, max_size=2))
def test_a_mutated_model_is_refused_or_works(tmp_path, blends, random, junk):
    document = copy.deepcopy(DOCUMENT)
    if blends:
        document["smoothing"], document["tests"]["missing"][0] = 0, BLEND
    for value in junk:
        container, key = random.choice(places(document))
        if random.random() < 0.1:
            del container[key]
        else:
            container[key] = copy.deepcopy(value)
    try:
        tree = load_document(document, tmp_path)
    except gt.GaintreeError:
        return
    assert len(tree.rules()) == tree.n_leaves
    assert str(tree) and tree.to_dict()
    exec(tree.to_python(), {})
    assert reopened(tree, tmp_path).model.schema == tree.model.schema
    with warnings.catch_warnings(), contextlib.suppress(gt.GaintreeError):
        warnings.simplefilter("ignore", gt.GaintreeWarning)
        # A table this small runs the kernels as plain Python, where an index out of bounds raises.
        assert np.allclose(tree.predict_proba(ROWS).sum(axis=1), 1)
        assert len(tree.predict(ROWS)) == len(ROWS)
        assert tree.to_sql("sqlite")
