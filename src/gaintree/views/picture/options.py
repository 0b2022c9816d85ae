"""What a caller may choose about a picture."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from gaintree.model.errors import GaintreeError
from gaintree.model.settings import check_choice, whole_number
from gaintree.model.wording import Language

Direction: TypeAlias = Literal["down", "right"]


@dataclass(frozen=True)
class Options:
    """`Tree.plot` describes each option."""

    highlight: Any
    max_leaves: int | None
    max_depth: int | None
    empty_branches: bool
    direction: Direction | None
    lang: Language
    legend: bool
    font: str | None = None

    def __post_init__(self) -> None:
        if self.max_leaves is not None:
            whole_number("max_leaves", self.max_leaves, 1)
        if self.max_depth is not None:
            whole_number("max_depth", self.max_depth, 0)
        if self.direction is not None:
            check_choice("direction", self.direction, get_args(Direction))
        check_choice("lang", self.lang, get_args(Language))
        if self.font is not None and not _is_font_name(self.font):
            raise GaintreeError(f"font must name a font family, such as 'Noto Serif', not {self.font!r}.")


def _is_font_name(font: object) -> bool:
    # Graphviz copies the name into an SVG file as it stands.
    return isinstance(font, str) and font != "" and all(c.isalnum() or c in " ,-_." for c in font)
