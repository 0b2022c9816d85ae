"""The working's figures as a DataFrame."""

import math
from collections.abc import Iterator

import pandas as pd

from gaintree.learning.retracing.records import Outcome, Working
from gaintree.model.wording import Language
from gaintree.views.steps.phrases import Phrases

_OF_CANDIDATE = [
    "feature",
    "threshold",
    "gain",
    "penalty",
    "split_info",
    "gain_ratio",
    "standing",
    "chosen",
    "tied",
]
_NO_CANDIDATE = [None, None, *[math.nan] * 4, None, False, False]


def to_frame(working: Working, lang: Language) -> pd.DataFrame:
    impurity = "gini" if working.model.settings.criterion == "gini" else "entropy"
    columns = ["step", "depth", "node", "rows", impurity, *_OF_CANDIDATE, "outcome", "prediction"]
    frame = pd.DataFrame(list(_rows(working, lang)), columns=columns, dtype=object)
    # These hold the user's own values, which inference would round or turn into floats.
    own = ["feature", "threshold", "prediction"]
    return pd.concat([frame.drop(columns=own).infer_objects(), frame[own]], axis=1)[columns]


def _rows(working: Working, lang: Language) -> Iterator[list[object]]:
    classes = working.model.schema.classes
    say = Phrases(lang, classes)
    for number, step in enumerate(working.steps, 1):
        start = [number, step.depth, say.path(step.path), float(step.group.weight), step.group.impurity]
        is_leaf = step.outcome not in (Outcome.SPLIT, Outcome.NOT_SHOWN)
        end = [str(step.outcome), classes[step.label] if is_leaf else None]
        tied = set(step.tied) if len(step.tied) > 1 else set()
        for each in step.candidates:
            figures = [each.threshold, each.gain, each.penalty, each.split_info, each.ratio]
            yield [*start, each.name, *figures, str(each.standing), each is step.chosen, each in tied, *end]
        if not step.candidates:
            yield [*start, *_NO_CANDIDATE, *end]
