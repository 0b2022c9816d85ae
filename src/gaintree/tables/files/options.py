"""What a user may say about a file, where its contents leave it open."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Self

from gaintree.model.errors import GaintreeError, unknown
from gaintree.model.settings import check_choice

SPACES = " "
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": SPACES}


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    sheet: str | int | None = None
    header: bool = True
    separator: str | None = None
    decimal: str | None = None
    dayfirst: bool | None = None

    @classmethod
    def of(cls, **given: Any) -> Self:
        known = [field.name for field in fields(cls)]
        for name in given.keys() - known:
            raise unknown("reading option", name, known)
        if not isinstance(given.get("header", True), bool):
            raise GaintreeError(f"header must be True or False, not {given['header']!r}.")
        if given.get("decimal") is not None:
            check_choice("decimal mark", given["decimal"], (".", ","))
        if given.get("separator") is not None:
            separator = given["separator"] = _SEPARATOR_NAMES.get(given["separator"], given["separator"])
            if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
                raise GaintreeError(f"separator must be one character, 'tab' or 'space', not {separator!r}.")
        return cls(**given)


def as_names(names: str | int | Iterable[object] | None) -> list[str]:
    """One name or several, as a list."""
    if names is None:
        return []
    return (
        [str(name) for name in names]
        if isinstance(names, Iterable) and not isinstance(names, str)
        else [str(names)]
    )
