"""The page itself: a template filled with the model, its picture and its scores."""

import math
import re
from typing import Protocol

import jinja2
import pandas as pd

from gaintree.learning.importance import importances
from gaintree.model.errors import counted
from gaintree.model.fitted import Model
from gaintree.model.version import __version__
from gaintree.model.wording import value_text, weight_text
from gaintree.views.picture import Picture
from gaintree.views.report.payload import MOST_RULES, payload

# A confusion matrix grows with the square of this.
_MOST_CLASSES = 40
# Pixels to a point, below which the picture scrolls and shrinks no further.
_LEAST_SCALE = 0.75
# Inside HTML an SVG needs no namespaces, and without them the page holds no address at all.
_NAMESPACE = re.compile(r' xmlns(?::xlink)?="[^"]*"')


class Scores(Protocol):
    """The results of cross-validation."""

    @property
    def accuracy(self) -> float: ...
    @property
    def spread(self) -> float: ...
    @property
    def baseline(self) -> float: ...
    @property
    def folds(self) -> int: ...
    @property
    def rows(self) -> int: ...
    @property
    def confusion(self) -> pd.DataFrame: ...
    @property
    def per_class(self) -> pd.DataFrame: ...
    @property
    def sizes(self) -> pd.DataFrame: ...


def page(model: Model, picture: Picture, scores: Scores) -> str:
    schema, tested = model.schema, set(model.tested)
    shares = importances(model)
    ranked = sorted(model.tested, key=lambda place: -shares[place])
    return _template().render(
        target=value_text(schema.target),
        summary=[
            f"{model.settings.algorithm} algorithm",
            counted(scores.rows, "row"),
            counted(len(schema.features), "feature"),
            counted(len(schema.classes), "class", "classes"),
        ],
        scores=scores,
        n_leaves=len(model.nodes.leaves),
        depth=int(model.nodes.depth[-1]),
        notes=model.notes,
        svg=_NAMESPACE.sub("", picture.to_svg(), count=2),
        least_width=round(picture.size[0] * _LEAST_SCALE),
        importances=[(schema.features[place].name, shares[place]) for place in ranked],
        untested=[feature.name for place, feature in enumerate(schema.features) if place not in tested],
        ignored=list(schema.ignored.items()),
        payload=payload(model),
        most_rules=MOST_RULES,
        most_classes=_MOST_CLASSES,
        version=__version__,
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("gaintree.views.report", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters |= {
        "value": value_text,
        "weight": weight_text,
        "thousands": "{:,}".format,
        "percent": lambda share: "–" if math.isnan(share) else f"{share:.1%}",
    }
    return environment.get_template("page.html")
