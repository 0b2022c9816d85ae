"""Columns that cannot serve: those that only name a row, and a target that is a measurement."""

import re
from collections.abc import Collection
from itertools import islice

from gaintree.model import limits
from gaintree.model.errors import GaintreeError
from gaintree.model.schema import Name, Value

_ID_WORDS = r"id|rid|uid|uuid|guid|idx|index|rowid|rownum|rownames|recordid|key|serial|seq"
_NUMBERED_THINGS = r"row|record|case|example|instance|sample|observation|obs"
_OWNERS = r"customer|user|passenger|order|student|patient|employee|client|member|account|invoice|transaction"
_ID_ONLY_NAMES = (
    rf"no|nr|num|number|sn|s n|id号|样本|样本号|样例|{_NUMBERED_THINGS}"
    rf"|(s|sl|sr|serial|roll|{_NUMBERED_THINGS}|{_OWNERS}) (num|number)"
)
_ID_NAME = re.compile(
    rf"(.* )?({_ID_WORDS})|id .*|{_ID_ONLY_NAMES}|.* (no|nr)"
    rf"|.*({_OWNERS})id"
    r"|unnamed \d+|index level \d+|level 0|.*(编号|序号|編號|序號|学号|工号|行号|单号|账号|号码|编码|番号).*|"
)
# These end in an identifier's word, and are measurements.
_MEASURED_INDEX = re.compile(r"(?!(row|record|sample|df) ).+ (index|key)")
# Text under these names a row even in a table too short for its distinct values to say so.
_NAMING_TEXT = re.compile(r"(.* )?name|day|person|.*(姓名|名字|名称)")
_NUMBER = re.compile(r"\s*[-+]?(0|[1-9]\d*|(?=\.\d))(\.\d*)?([eE][-+]?\d+)?\s*")
_MOST_STRAY_WORDS = 3
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[^\x00-\x7f])(?=[A-Za-z])")

# So few numbers may be grades or codes, however they are spelt.
_MOST_NUMERIC_CLASSES = 20


def text_names_rows(name: Name, n_distinct: int, n_known: int) -> str | None:
    """Why a text column should be set aside, if it should."""
    is_nearly_all = n_distinct >= 8 and n_distinct >= 0.9 * n_known
    is_all_names = n_distinct == n_known > 2 and _NAMING_TEXT.fullmatch(_words(name))
    if is_nearly_all or is_all_names or (n_distinct >= 30 and 3 * n_distinct > 2 * n_known):
        return f"text that is nearly all distinct: {n_distinct:,} values in {n_known:,} rows"
    return None


def identifier_names_rows(name: Name, n_distinct: int, n_known: int) -> str | None:
    """Why a column of whole numbers or text should be set aside for its name, if it should."""
    if n_distinct == n_known > 1 and is_identifier_name(name):
        return "an identifier: every row has its own value"
    return None


def words_among_numbers(values: Collection[Value]) -> list[str]:
    """The few words, such as "?", that keep a column of many numbers from being numeric."""
    if len(values) <= _MOST_NUMERIC_CLASSES:
        return []
    words = (str(value) for value in values if not _NUMBER.fullmatch(str(value)))
    first = list(islice(words, _MOST_STRAY_WORDS + 1))
    return first if len(first) <= _MOST_STRAY_WORDS else []


def _words(name: Name) -> str:
    return " ".join(_WORD_BREAK.split(str(name))).strip().casefold()


def is_identifier_name(name: Name) -> bool:
    words = _words(name)
    return bool(_ID_NAME.fullmatch(words)) and not _MEASURED_INDEX.fullmatch(words)


def check_target(name: Name, n_distinct: int, n_rows: int, is_measured: bool, is_whole: bool) -> None:
    """`is_measured` is for numbers, dates and durations that were not declared to be categories."""
    is_mostly_distinct = 2 * n_distinct > n_rows
    if n_distinct > _MOST_NUMERIC_CLASSES:
        is_continuous = not is_whole or is_mostly_distinct or n_distinct > limits.CLASSES.most
    else:
        is_continuous = not is_whole and is_mostly_distinct and n_distinct > 4
    if is_measured and is_continuous:
        raise GaintreeError(
            f"The target {name!r} looks continuous: {n_distinct:,} different values in {n_rows:,} rows. "
            "gaintree predicts classes. Choose another target, cut this one into ranges, or name it in "
            "`categorical` if its values really are classes."
        )
    limits.CLASSES.check(n_distinct, f"The target {name!r}")
