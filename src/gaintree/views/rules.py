"""Paths as rules: one for each leaf, or one for each row of a table."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from gaintree.learning.keys import KeyMaker
from gaintree.learning.prediction import Predictor
from gaintree.model.conditions import Visit, visit_of, walk
from gaintree.model.fitted import Model
from gaintree.model.nodes import BLEND, LEAF, Array
from gaintree.model.wording import rule_text, value_text
from gaintree.tables.reading import read_column
from gaintree.tables.sources import as_frame
from gaintree.tables.threads import stretches

if TYPE_CHECKING:
    import pandas as pd

# A table of leaves by classes is made this many leaves at a time, as both may be many.
_LEAVES_AT_ONCE = 1024


def rules(model: Model) -> pd.DataFrame:
    """The leaves in reading order. `confidence` is the prediction's probability, as in `predict_proba`."""
    import pandas as pd

    texts = {v.node: rule_text(v.rule.values()) for v in walk(model) if model.nodes.feature[v.node] == LEAF}
    leaves = np.array(list(texts))
    labels = model.labels[leaves]
    confidences = [
        np.take_along_axis(model.probabilities(leaves[some]), labels[some, None], axis=1)[:, 0]
        for some in stretches(len(leaves), _LEAVES_AT_ONCE)
    ]
    rows = model.nodes.weight[leaves]
    is_whole = model.nodes.weight[0] < 2**53 and (rows == rows.round()).all()
    return pd.DataFrame(
        {
            "node": leaves,
            "rule": list(texts.values()),
            "prediction": Predictor(model).classes[labels],
            "rows": rows.astype(np.int64) if is_whole else rows,
            "confidence": np.concatenate(confidences),
        }
    )


def row_rules(predictor: Predictor, data: Any) -> list[str]:
    """The rule that decided each row. For a row that reached no single leaf, it ends with the reason."""
    model, frame = predictor.model, as_frame(data)
    nodes = predictor.nodes(frame)
    places = model.nodes.feature[nodes]
    is_missing = np.zeros(len(nodes), bool)
    for place in np.unique(places[places != LEAF]).tolist():
        feature, rows = model.schema.features[place], np.flatnonzero(places == place)
        cells = read_column(frame.column(frame.place(feature.name)), feature.name).take(rows)
        keys = np.empty(len(rows))
        KeyMaker(feature).keys(cells).fill(slice(None), keys)
        is_missing[rows] = np.isnan(keys)
    endings, of_row = np.unique(2 * nodes + is_missing, return_inverse=True)
    visits: dict[int, Visit] = {}
    texts: Array = np.array(
        [_row_rule(model, visit_of(model, end // 2, visits), bool(end % 2)) for end in endings.tolist()],
        object,
    )
    return list(texts[of_row])


def _row_rule(model: Model, visit: Visit, is_missing: bool) -> str:
    # Shares of a missing value do not apply to a row that came here whole.
    rule = rule_text(replace(condition, share=0) for condition in visit.rule.values())
    node = model.nodes.records[visit.node]
    if node["feature"] == LEAF:
        return rule
    name = value_text(model.schema.features[node["feature"]].name)
    if not is_missing:
        reason = f"{name} has a value not seen here in training (stops here)"
    else:
        reason = f"{name} is missing ({'blends the branches' if node['missing'] == BLEND else 'stops here'})"
    return f"{rule}; {reason}" if visit.node else reason
