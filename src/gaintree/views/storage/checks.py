"""Taking values of a known type out of parsed JSON that nobody vouches for."""

from typing import Any


class Damage(Exception):
    """What is wrong with a model file, as the end of a sentence."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Damage(otherwise)


def field(parent: dict[str, Any], key: str, *types: type) -> Any:
    """The value under `key`. Types are matched exactly, so that `true` is not a number."""
    expect(key in parent, f"{key!r} is absent")
    expect(type(parent[key]) in types, f"{key!r} has the wrong type")
    return parent[key]


def items(parent: dict[str, Any], key: str, *types: type) -> list[Any]:
    """The list under `key`, each of whose items has one of the types."""
    values: list[Any] = field(parent, key, list)
    expect(set(map(type, values)) <= set(types), f"{key!r} holds a value of the wrong type")
    return values
