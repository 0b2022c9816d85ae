"""Values, weights and conditions in words. The result is plain text: each view escapes it for its medium."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias

from gaintree.model.conditions import Condition
from gaintree.model.schema import Feature, Kind, Value

Language: TypeAlias = Literal["en", "zh"]

_WORDS = {
    "en": {"missing": "missing", "known": "known", "is": "{} is {}", "or": "{} or {}", "and": " and "}
    | {"in": "in", "not in": "not in", "always": "always", "share": "{} of missing"},
    "zh": {"missing": "缺失", "known": "已知", "is": "{} {}", "or": "{} 或{}", "and": " 且 "}
    | {"in": "∈", "not in": "∉", "always": "全部样本", "share": "缺失值的 {}"},
}
# A longer list of categories is worded by what it leaves out, when that is shorter.
_LONG_LIST = 12
# Beyond this many classes at a node, the lightest are counted together.
_MOST_CLASSES = 5


def value_text(value: object) -> str:
    """A value on one line, never rounded. Text is quoted only where it would be misread without."""
    if isinstance(value, str):
        is_plain = value.isprintable() and value == value.strip() and value != ""
        return value if is_plain else repr(value)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, dt.timedelta):
        # Python would write an hour ago as `-1 day, 23:00:00`.
        sign = "-" if value < dt.timedelta(0) else ""
        return sign + str(abs(value)).removesuffix(", 0:00:00").removesuffix(" 00:00:00")
    return str(value)


def weight_text(weight: float) -> str:
    """A number of rows, which is fractional under weights or C4.5's shared rows."""
    return f"{weight:.2g}" if 0 < weight < 0.01 else f"{weight:.2f}".rstrip("0").rstrip(".")


def rows_text(weight: float) -> str:
    """`1 row`, `2.5 rows`."""
    number = weight_text(weight)
    return f"{number} row" if number == "1" else f"{number} rows"


def share_text(share: float) -> str:
    """A percentage that never shows a small share as none."""
    return f"{100 * share:.3g}%"


def counts_text(counts: Mapping[int, float], classes: Sequence[Value]) -> str:
    """`no: 5, yes: 9`, from the weights by class index."""
    shown = list(counts)
    if len(shown) > _MOST_CLASSES:
        shown = sorted(counts, key=lambda label: -counts[label])[: _MOST_CLASSES - 1]
    parts = [f"{value_text(classes[label])}: {weight_text(counts[label])}" for label in shown]
    if rest := [weight for label, weight in counts.items() if label not in shown]:
        parts.append(f"{len(rest)} other classes: {weight_text(sum(rest))}")
    return ", ".join(parts)


def condition_text(condition: Condition, lang: Language = "en", *, most: int | None = None) -> str:
    """`Sex = female`, `18 < Age <= 40 or missing`. `most` shortens a list of categories."""
    words, name = _WORDS[lang], value_text(condition.feature.name)
    relation, operand = _comparison(condition, lang, most)
    if relation == "<=" and condition.lower is not None:
        name = f"{value_text(condition.lower)} < {name}"
    text = f"{name} {relation} {operand}" if relation else words["is"].format(name, operand)
    return words["or"].format(text, words["missing"]) if condition.missing and relation else text


def branch_text(condition: Condition, lang: Language = "en", *, most: int | None = None) -> str:
    """A branch's label beneath a node that names the column: `female`, `<= 40 or missing`."""
    words = _WORDS[lang]
    relation, operand = _comparison(condition, lang, most)
    text = operand if relation in ("", "=", words["in"]) else f"{relation} {operand}"
    return words["or"].format(text, words["missing"]) if condition.missing and relation else text


def rule_text(conditions: Iterable[Condition], lang: Language = "en") -> str:
    """All that a path asks, as one sentence."""
    words, asked = _WORDS[lang], list(conditions)
    parts = []
    for condition in asked:
        text = condition_text(condition, lang)
        is_shared = condition.share > 0 and condition.feature.has_missing
        if is_shared:
            text = words["or"].format(text, words["share"].format(share_text(condition.share)))
        has_or = is_shared or (condition.missing and condition.passes_known)
        parts.append(f"({text})" if has_or and len(asked) > 1 else text)
    return words["and"].join(parts) or words["always"]


def stop_text(feature: Feature, value: Value | None) -> str:
    """Why a row with this value takes no single branch of a node that tests the column."""
    name = value_text(feature.name)
    if value is None:
        return f"{name} is missing"
    return (
        f"{name} = {value_text(value)} was not seen {'here ' if value in feature.values else ''}in training"
    )


def _comparison(condition: Condition, lang: Language, most: int | None) -> tuple[str, str]:
    """The relation and its right-hand side. The relation is empty for `missing` and `known`."""
    words, feature = _WORDS[lang], condition.feature
    if not condition.passes_known:
        return "", words["missing"]
    if condition.is_range and condition.upper is not None:
        return "<=", value_text(condition.upper)
    if condition.is_range and condition.lower is not None:
        return ">", value_text(condition.lower)
    if condition.only is None and condition.lower is None and condition.upper is None:
        if not condition.but and (feature.kind != Kind.CATEGORY or len(feature.values) > 1):
            return "", words["known"]
        if len(feature.values) - len(condition.but) > max(_LONG_LIST, len(condition.but)):
            return words["not in"], _set_text([feature.value(code) for code in sorted(condition.but)], most)
    categories = condition.categories
    if len(categories) == 1:
        return "=", value_text(categories[0])
    return (words["in"], _set_text(list(categories), most)) if categories else ("", words["missing"])


def _set_text(values: list[object], most: int | None) -> str:
    texts = [repr(v) if isinstance(v, str) and ", " in v else value_text(v) for v in values[:most]]
    rest = [f"… +{len(values) - len(texts)}"] if len(texts) < len(values) else []
    return "{" + ", ".join(texts + rest) + "}"
