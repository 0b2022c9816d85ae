"""A page for a model that was not fitted on a table."""

from functools import cache

from support import weather

import gaintree as gt
from gaintree.views.report import page


@cache
def _scores():
    return gt.evaluate(weather(), folds=2)


def page_of(tree, folder):
    path = folder / "report.html"
    path.write_text(page(tree.model, tree.plot(), _scores()), encoding="utf-8")
    return path
