"""The arithmetic behind a tree, node by node."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack, get_args

from gaintree.learning.retracing import retrace
from gaintree.learning.retracing.records import Working
from gaintree.learning.task import FitOptions, Task
from gaintree.model.settings import Algorithm, check_choice, whole_number
from gaintree.model.wording import Language
from gaintree.tables.targets import Target
from gaintree.tree import Tree
from gaintree.views.steps.document import as_markdown, as_text
from gaintree.views.steps.narration import narrate

if TYPE_CHECKING:
    import pandas as pd


class Steps:
    """What `steps` returns. Print it, or let a notebook show it with its formulas."""

    def __init__(self, working: Working, lang: Language) -> None:
        self._working, self._lang = working, lang
        self.tree = Tree(working.model)
        """The tree that `fit` returns for the same table and options."""

    def to_markdown(self) -> str:
        """The working as Markdown, with its formulas in TeX."""
        return as_markdown(narrate(self._working, self._lang))

    def to_frame(self) -> pd.DataFrame:
        """The unrounded figures: a row for each candidate at each step, and one for a step that has none."""
        from gaintree.views.steps.frame import to_frame

        return to_frame(self._working, self._lang)

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return as_text(narrate(self._working, self._lang))


def steps(
    data: Any,
    target: Target = None,
    algorithm: Algorithm = "id3",
    lang: Language = "en",
    *,
    show_depth: int | None = None,
    show_candidates: int = 8,
    show_branches: int = 20,
    **options: Unpack[FitOptions],
) -> Steps:
    """Fit a tree and show the working: each node's entropy, every candidate's gain, the choice, the pruning.

    Args:
        data: Any table that `fit` takes in memory.
        target: The column to predict; the last one by default.
        algorithm: "id3", "c45" or "compact".
        lang: "en" or "zh".
        show_depth: How many levels to work. By default, all of a small tree and the top of a large one.
        show_candidates: How many of a node's best candidates have their sums written out.
        show_branches: How many of a split's largest branches are shown.
        options: Any of `fit`'s. Unlike the `show_` options, these change the tree.
    """
    check_choice("lang", lang, get_args(Language))
    depth = None if show_depth is None else whole_number("show_depth", show_depth, 1)
    most = (
        whole_number("show_candidates", show_candidates, 1),
        whole_number("show_branches", show_branches, 1),
    )
    return Steps(retrace(Task.of(data, target, algorithm, options), depth, *most), lang)
