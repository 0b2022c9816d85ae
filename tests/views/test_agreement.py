"""One answer everywhere: every view against `predict`, on generated tables."""

import datetime as dt
import math
import pickle
import re
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pictures.reading import graph_of, highlighted

import gaintree as gt
from gaintree.learning.prediction import Predictor
from gaintree.model.conditions import walk
from gaintree.model.wording import value_text
from gaintree.views.rules import row_rules
from views.engines import as_sqlite, in_duckdb, in_python, in_sqlite, predictions
from views.samples import COLUMNS

pytestmark = pytest.mark.filterwarnings("ignore::gaintree.GaintreeWarning")

POOLS = [*COLUMNS.values(), pa.array(np.arange(40) / 7), pa.array([f"v{n}" for n in range(30)])]
NAMES = ["plain", "O'Brien", "a & b", "<script>", '"x"', "a\\b", "50%", "a\nb", "色泽"]
LABELS = [["no", "yes"], [0, 1, 2], [False, True], ["it's", "<b>", "是", "a\\b"]]


@st.composite
def fitted(draw):
    """A tree, and rows to ask it about that have gaps and values it never saw."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    names = random.permutation(NAMES)[: random.integers(1, 5)].tolist()
    labels, n_rows = draw(st.sampled_from(LABELS)), int(random.integers(8, 120))
    training, asked, signal = {}, {}, np.zeros(n_rows, int)
    for name in names:
        pool = POOLS[random.integers(len(POOLS))]
        places = random.choice(random.permutation(len(pool))[: max(2, len(pool) - 1)], n_rows)
        gaps = random.random(n_rows) < random.choice([0, 0.2])
        training[name] = pool.take(pa.array(places, mask=gaps))
        asked[name] = pool.take(pa.array(random.integers(len(pool), size=40), mask=random.random(40) < 0.15))
        signal += random.integers(len(labels), size=len(pool) + 1)[
            np.where(gaps, -1, places)
        ] * random.integers(2)
    signal += random.random(n_rows) < 0.2
    tree = gt.fit(
        pa.table(training | {"label": [labels[n % len(labels)] for n in signal]}),
        algorithm=draw(st.sampled_from(["id3", "c45", "compact"])),
        prune=random.random() < 0.2,
        weights=random.uniform(0.5, 3, n_rows) if random.random() < 0.3 else None,
        categorical="all" if random.random() < 0.2 else None,
        keep="all",
    )
    return tree, pa.table(asked)


def passes(condition, value):
    """What a condition's wording promises, worked out apart from the router."""
    if value is None or value != value:
        return condition.missing
    if condition.feature.kind.is_categorical:
        return moment(value) in map(moment, condition.categories)
    above = condition.lower is None or moment(value) > moment(condition.lower)
    below = condition.upper is None or moment(value) <= moment(condition.upper)
    return condition.passes_known and above and below


def moment(value):
    return dt.datetime.combine(value, dt.time()) if type(value) is dt.date else value


def leaves_of(nested):
    pending, labels = [nested], []
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            pending.extend(reversed(node.values()))
        else:
            labels.append(node)
    return labels


@settings(max_examples=120)
@given(fitted())
def test_every_view_gives_the_answer_of_predict(case):
    tree, table = case
    expected, nodes, rows = predictions(tree, table), tree.apply(table).tolist(), table.to_pylist()
    probabilities = tree.predict_proba(table)

    assert in_python(tree.to_python(), table) == expected
    assert in_sqlite(tree.to_sql("sqlite"), table) == list(map(as_sqlite, expected))
    assert in_duckdb(tree.to_sql("duckdb"), table) == expected
    assert tree.predict(duckdb.from_arrow(table)).to_arrow_table()["prediction"].to_pylist() == expected
    with tempfile.TemporaryDirectory() as folder:
        tree.save(Path(folder, "model.json"))
        for copy in (gt.load(Path(folder, "model.json")), pickle.loads(pickle.dumps(tree))):
            assert np.array_equal(copy.predict_proba(table), probabilities)
            assert str(copy) == str(tree)

    pictured = highlighted(graph_of(tree, highlight=rows[0], max_leaves=None))
    assert pictured == {step.node for step in tree.explain(rows[0]).steps}

    rules = tree.rules().set_index("node")
    assert leaves_of(tree.to_dict()) == rules["prediction"].tolist()
    assert re.findall(r" → (\S+) ", str(tree)) == list(map(value_text, rules["prediction"].tolist()))

    conditions = {visit.node: visit.rule.values() for visit in walk(tree.model) if visit.node in rules.index}
    texts = row_rules(Predictor(tree.model), table)
    for row, label, node, text, shares in zip(rows, expected, nodes, texts, probabilities, strict=True):
        explanation = tree.explain(row)
        assert explanation.prediction == label
        assert list(explanation.probabilities.values()) == pytest.approx(shares)
        assert node in [step.node for step in explanation.steps]
        met = [leaf for leaf, rule in conditions.items() if all(passes(c, row[c.feature.name]) for c in rule)]
        assert met == ([node] if node in conditions else [])
        if met:
            assert rules["prediction"][node] == label
            assert math.isclose(rules["confidence"][node], shares.max())
            assert tree.model.blends or text == rules["rule"][node]
        else:
            assert text.endswith(("(stops here)", "(blends the branches)"))


@pytest.mark.parametrize("export", ["postgres", "spark"], indirect=True)
@settings(max_examples=15)
@given(fitted())
def test_the_servers_give_the_answer_of_predict(export, case):
    export.check(*case)
