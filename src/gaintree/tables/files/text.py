"""Text cells and names: what is trimmed from them, and when two count as the same."""

import unicodedata
from collections.abc import Sequence

import pyarrow.compute as pc

from gaintree.tables.files.arrays import Column, null_where, rewrite_where, strings

_MISSING = strings(["?", "？"])
# Spaces of every width, and the invisible marks that copying and fixed-width exports leave.
_PADDING = " \t\r\n\v\f\x00\xa0\u2002\u2003\u2009\u200b\u202f\u3000\ufeff"


def tidy_text(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(_PADDING).replace("\xa0", " ").replace("\r\n", "\n"))


def tidy(texts: Column) -> Column:
    """The texts as `tidy_text` leaves them, with null for an empty one and for `?`."""
    texts = pc.utf8_trim(texts, _PADDING)
    # Compiling the pattern takes longer than tidying a short column.
    if not pc.all(pc.ascii_is_printable(texts)).as_py():
        may_change = pc.match_substring_regex(texts, r"[\pM\x{a0}\r\x{1100}-\x{11ff}]")
        texts = rewrite_where(may_change, texts, tidy_text)
    is_empty = pc.invert(pc.binary_length(texts).cast("bool"))
    return null_where(pc.or_(is_empty, pc.is_in(texts, value_set=_MISSING)), texts)


def fold(text: str) -> str:
    """The same for texts that differ only by letter case, or by full-width letters."""
    return unicodedata.normalize("NFKC", text).lower()


def find_name(name: str, names: Sequence[str]) -> int | None:
    """The place of a name, or of the only one that differs from it by case or padding alone."""
    if name in names:
        return names.index(name)
    folded = fold(tidy_text(name))
    alike = [place for place, other in enumerate(names) if fold(tidy_text(other)) == folded]
    return alike[0] if len(alike) == 1 else None
