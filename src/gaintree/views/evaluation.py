"""A tree's scores as text."""

import math

import numpy as np

from gaintree.learning.validation import Scores
from gaintree.model.errors import counted, listing
from gaintree.model.fitted import Model
from gaintree.model.wording import value_text, weight_text
from gaintree.views.grid import grid

_MOST_IN_CONFUSION = 26
_MOST_LISTED = 40
# With fewer rows than this, one row moves the accuracy by more than two points.
_FEW_ROWS = 50


def to_text(model: Model, scores: Scores) -> str:
    sections = [
        _summary(model, scores),
        _confusion(scores),
        _by_class(scores),
        _by_size(scores),
        _notes(model, scores),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _percent(share: float) -> str:
    if math.isnan(share):
        return "–"
    # Rounding must not hide the last errors.
    return f"{share if share > 1 - 1e-12 else min(share, 0.999):.1%}"


def _summary(model: Model, scores: Scores) -> list[str]:
    rows = counted(len(scores.actual), "row" if scores.weights is None else "weighted row")
    subject = f"{model.settings.algorithm} tree for {value_text(model.schema.target)}"
    leaves = counted(len(model.nodes.leaves), "leaf", "leaves")
    if scores.fold_accuracies:
        title = f"{len(scores.fold_accuracies)}-fold cross-validation of the {subject}, on {rows}"
        spread = f"± {100 * scores.spread:.1f} (standard deviation over the folds)"
        leaves += ", when fitted on all the rows"
    else:
        title, spread = f"The {subject}, scored on {rows}", ""
    majority = value_text(scores.classes[int(scores.totals.argmax())])
    lines = [
        ["Training accuracy" if scores.is_training else "Accuracy", f"{_percent(scores.accuracy)} {spread}"],
        ["Baseline", f"{_percent(scores.baseline)} (always guessing the majority, {majority})"],
        ["Size", leaves],
    ]
    return [title, "", *grid(lines, "<<")]


def _confusion(scores: Scores) -> list[str]:
    if len(scores.classes) > _MOST_IN_CONFUSION:
        return ["The confusion matrix is too large to print. `.confusion` has it."]
    names = [value_text(label) for label in scores.classes]
    rows = [
        [name, *map(weight_text, row)] for name, row in zip(names, scores.confusion.tolist(), strict=True)
    ]
    table = grid([["", *names], *rows], "<" + ">" * len(names))
    return ["Confusion matrix (actual classes down, predicted across)", *table]


def _by_class(scores: Scores) -> list[str]:
    shown = np.sort(np.argsort(-scores.totals, kind="stable")[:_MOST_LISTED]).tolist()
    precision, recall, totals = scores.precision, scores.recall, scores.totals
    rows = [
        [value_text(scores.classes[k]), _percent(precision[k]), _percent(recall[k]), weight_text(totals[k])]
        for k in shown
    ]
    n_rest = len(scores.classes) - len(shown)
    rest = (
        [f"… and {counted(n_rest, 'smaller class', 'smaller classes')}. See `.per_class`."] if n_rest else []
    )
    return [*grid([["Class", "Precision", "Recall", "Rows"], *rows], "<>>>"), *rest]


def _by_size(scores: Scores) -> list[str]:
    if len(scores.sizes) < 2:
        return []
    rows = [[f"{size.leaves:,.1f}", _percent(size.accuracy)] for size in scores.sizes]
    title = "Accuracy against size (each fold's tree cut back; mean number of leaves)"
    return [title, *grid([["Leaves", "Accuracy"], *rows], ">>")]


def _notes(model: Model, scores: Scores) -> list[str]:
    notes, n_rows = [], len(scores.actual)
    if scores.is_training:
        notes.append(
            "These seem to be the rows that the tree was fitted on, which flatters it. "
            "Score other rows, or cross-validate."
        )
    elif not scores.fold_accuracies:
        notes.append("If the tree was fitted on these rows, this is only its training accuracy.")
    if strangers := scores.classes[len(model.schema.classes) :] if not scores.fold_accuracies else []:
        notes.append(f"The tree cannot predict a class that training lacked: {listing(strangers)}.")
    lone = [scores.classes[k] for k in np.flatnonzero(np.bincount(scores.actual) == 1).tolist()]
    if lone and scores.fold_accuracies:
        notes.append(f"A class with one row is never learnt while that row is tested: {listing(lone)}.")
    if n_rows < _FEW_ROWS:
        notes.append(f"With only {counted(n_rows, 'row')}, these figures are rough.")
    return notes
