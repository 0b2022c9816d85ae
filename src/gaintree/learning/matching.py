"""Find a model's columns in the rows that it is asked about."""

from collections.abc import Sequence

from gaintree.model.errors import GaintreeError, listing, nearest
from gaintree.model.schema import Name, Schema
from gaintree.tables.sources import Frame


def names_by_position(schema: Schema, width: int) -> tuple[Name, ...]:
    """The columns of rows that have no names: those of training, or the features alone."""
    features = tuple(feature.name for feature in schema.features)
    if width == len(schema.columns) + 1 and type(schema.target) is int and schema.target < width:
        return (*schema.columns[: schema.target], schema.target, *schema.columns[schema.target :])
    for names in (schema.columns, features, (*schema.columns, schema.target)):
        if len(names) == width:
            return names
    raise GaintreeError(
        f"The rows have {width} values and no names, but the tree was fitted on {len(schema.columns)} "
        f"columns: {listing(schema.columns)}."
    )


def find_columns(schema: Schema, frame: Frame, names: Sequence[Name]) -> list[int]:
    """Their positions. One of the model's other columns never stands in for a name that it resembles."""
    places, absent = [], []
    for name in names:
        place = frame.find(name)
        if place is None or (
            frame.names[place] != name and frame.names[place] in (*schema.columns, schema.target)
        ):
            absent.append(name)
        else:
            places.append(place)
    if absent:
        raise missing_columns(absent, frame.names)
    return places


def missing_columns(absent: Sequence[Name], present: Sequence[Name]) -> GaintreeError:
    close = nearest(absent[0], present)
    noun, pronoun = ("column", "it") if len(absent) == 1 else ("columns", "them")
    hint = f"Add {pronoun}, empty where unknown." if close is None else f"Is it {close!r}?"
    return GaintreeError(f"The tree needs the {noun} {listing(absent)}, which the data lacks. {hint}")
