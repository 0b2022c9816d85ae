"""What a reader of a surprising tree should be told."""

from gaintree.model.schema import Schema
from gaintree.model.settings import Settings


def rescaling_note(scale: float) -> str:
    return f"A weight counts as rows, and these averaged under 1, so each was multiplied by {scale:.6g}."


def stump_note(schema: Schema, settings: Settings, has_varying_column: bool) -> str:
    """Why the tree is a single leaf, and how to get a larger one."""
    start = "The tree is a single leaf because"
    if len(schema.classes) == 1:
        return f"{start} every row has the same class."
    if not has_varying_column and schema.ignored:
        return f"{start} the columns that differ between rows were set aside. Bring one back with `keep`."
    if not has_varying_column:
        return f"{start} no column differs between the rows."
    usual = Settings.of(settings.algorithm)
    limits = [
        f"{name}={getattr(settings, name):g}"
        for name in ("max_depth", "max_leaves", "min_leaf", "min_gain")
        if getattr(settings, name) != getattr(usual, name)
    ]
    within = f" within {', '.join(limits)}" if limits else ""
    if settings.algorithm == "id3" and not settings.prune:
        return f"{start} no split is possible{within}. Relax that for a larger tree."
    return (
        f"{start} pruning found no split{within} that the rows support well enough to trust on new data, "
        'as is common with few rows. For the full tree, use algorithm="id3" (--algorithm id3).'
    )
