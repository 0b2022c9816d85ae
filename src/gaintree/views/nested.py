"""The tree as the textbook's nested dict."""

from typing import Any

from gaintree.model.conditions import Condition, walk
from gaintree.model.fitted import Model
from gaintree.model.schema import Value
from gaintree.model.wording import branch_text


def to_dict(model: Model) -> Any:
    """`{feature: {value: subtree or label}}`, or the label alone for a single leaf.

    The key of a branch for missing values is None. A threshold or a group of values is keyed by its wording.
    """
    nodes, features = model.nodes, model.schema.features
    top: dict[Any, Any] = {}
    # The branches of each node on the way to the current one.
    open_branches = [top]
    for visit in walk(model):
        del open_branches[visit.depth + 1 :]
        siblings = open_branches[-1]
        key = None if visit.condition is None else _key(visit.condition)
        if nodes.n_children[visit.node]:
            open_branches.append({})
            subtree: Any = {features[nodes.feature[visit.node]].name: open_branches[-1]}
        else:
            subtree = model.label(visit.node)
        # A category may be spelt like a sibling group's wording, and must not replace it.
        while key in siblings:
            key = f"{key} "
        siblings[key] = subtree
    return top[None]


def _key(condition: Condition) -> Value | None:
    if not condition.passes_known:
        return None
    if not condition.is_range and not condition.missing:
        n_left = len(condition.feature.values) - len(condition.but)
        if (condition.only is not None or n_left == 1) and len(categories := condition.categories) == 1:
            return categories[0]
    return branch_text(condition)
