"""The warning for categories that training never saw."""

from collections import Counter
from collections.abc import Iterable, Mapping

from gaintree.model.errors import GaintreeWarning, counted, nearest
from gaintree.model.schema import Feature, Name, Value

_MOST_COLUMNS = 5
_MOST_VALUES = 3
# Looking for a near spelling among more categories would take longer than the prediction.
_MOST_SEARCHED = 5_000


class UnseenValuesWarning(GaintreeWarning):
    """`unseen` has each column's unknown values, with how many rows held each."""

    unseen: Mapping[Name, Counter[Value]]


def unseen_warning(unseen: Mapping[Name, Counter[Value]], features: Iterable[Feature]) -> UnseenValuesWarning:
    warning = UnseenValuesWarning(unseen_message(unseen, features))
    warning.unseen = unseen
    return warning


def unseen_message(unseen: Mapping[Name, Counter[Value]], features: Iterable[Feature]) -> str:
    known = {feature.name: feature.values for feature in features}
    columns = [_describe(name, unseen[name], known[name]) for name in list(unseen)[:_MOST_COLUMNS]]
    if len(unseen) > _MOST_COLUMNS:
        columns.append(f"and {counted(len(unseen) - _MOST_COLUMNS, 'more column')}")
    total = counted(sum(times.total() for times in unseen.values()), "value")
    return (
        f"{total} never seen in training: {'; '.join(columns)}. "
        "A row stops at a test of such a value, and gets that node's answer."
    )


def _describe(name: Name, times: Counter[Value], known: tuple[Value, ...]) -> str:
    parts = []
    for value, n_rows in times.most_common(_MOST_VALUES):
        close = nearest(value, known[:_MOST_SEARCHED])
        parts.append(
            f"{value!r} ({counted(n_rows, 'row')}{'' if close is None else f', nearest known: {close!r}'})"
        )
    more = f" and {counted(len(times) - _MOST_VALUES, 'other')}" if len(times) > _MOST_VALUES else ""
    return f"{name!r} has {', '.join(parts)}{more}"
