"""Class colours that stay distinct under the common kinds of colour blindness."""

import numpy as np

from gaintree.model.fitted import Model

INK = "#1F2933"
MUTED = "#56616D"
LINE = "#8792A0"
FAINT = "#CBD2D9"
WHITE = "#FFFFFF"

_OKABE_ITO = ("#E69F00", "#0072B2", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442")
_TOL_MUTED = (
    *("#CC6677", "#332288", "#DDCC77", "#117733", "#88CCEE"),
    *("#882255", "#44AA99", "#999933", "#AA4499"),
)


def class_colours(model: Model) -> dict[int, str]:
    """Colours by class index. Past the number that can be told apart, only the heaviest classes get one."""
    n_classes = len(model.schema.classes)
    palette = _OKABE_ITO if n_classes <= len(_OKABE_ITO) else _TOL_MUTED
    weights = model.nodes.class_weights(np.array([0]), n_classes)[0]
    heaviest = np.argsort(-weights, kind="stable")[: len(palette)]
    return dict(zip(sorted(heaviest.tolist()), palette, strict=False))


def tint(colour: str) -> str:
    """The colour made pale enough to lie behind text."""
    return "#" + bytes(round(255 - (255 - part) * 0.16) for part in bytes.fromhex(colour[1:])).hex().upper()
