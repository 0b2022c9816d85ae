"""The whole working as a document: the method, each node, the pruning and the tree."""

from collections.abc import Iterator

import numpy as np

from gaintree.learning.retracing.growing import heaviest
from gaintree.learning.retracing.records import Action, Outcome, Review, Verdict, Working
from gaintree.model.conditions import ROOT, Visit, branches, untaken
from gaintree.model.wording import Language, value_text
from gaintree.tables.training import ASKED_TO_IGNORE
from gaintree.views.outline import Line
from gaintree.views.steps.document import Heading, Outline, Paragraph, Part, Table
from gaintree.views.steps.formulas import Formulas
from gaintree.views.steps.nodes import NodeWriter
from gaintree.views.steps.phrases import Phrases

# The final tree is printed as deep as this many lines allow, and at least as deep as the working.
_MOST_LINES = 60
# When the root ends so, a single leaf is the doing of the algorithm and not of the table or an option.
_LEFT_TO_PRUNING = (Outcome.SPLIT, Outcome.NO_GOOD_SPLIT, Outcome.MIN_LEAF)


def narrate(working: Working, lang: Language) -> Iterator[Part]:
    say = Phrases(lang, working.model.schema.classes)
    yield from _introduction(working, say)
    for number, step in enumerate(working.steps, 1):
        yield from NodeWriter(working, say, step, number).parts()
    for review in working.reviews:
        is_unchanged = review.leaves_before == review.leaves_after
        if review.verdicts and (review.stage == "pruned" or not is_unchanged):
            yield from _pruning(working, review, say)
    yield from _result(working, say)


def _introduction(working: Working, say: Phrases) -> Iterator[Part]:
    schema, settings = working.model.schema, working.model.settings
    yield Heading(say("title", algorithm=say(settings.algorithm), target=value_text(schema.target)), 1)
    features = say.names((feature.name for feature in schema.features), is_quoted=False) or say("none")
    ignored = [name for name, reason in schema.ignored.items() if reason == ASKED_TO_IGNORE]
    set_aside = [name for name, reason in schema.ignored.items() if reason != ASKED_TO_IGNORE]
    yield Paragraph(
        say.sentences(
            say("table", rows=say.rows(working.n_rows), classes=say.classes(), features=features),
            say("ignored", say.names(ignored)) if ignored else "",
            say("set aside", say.names(set_aside)) if set_aside else "",
            say("numbered") if working.steps[0].group.rows else "",
            say("weighted") if working.is_weighted else "",
            say("rescaled", working.weight_scale) if working.weight_scale != 1 else "",
        )
    )
    has_numbers = any(not feature.kind.is_categorical for feature in schema.features)
    has_gaps = any(feature.has_missing for feature in schema.features)
    yield Paragraph(say("notation"))
    yield from Formulas(settings.criterion == "gini", 0).definition()
    yield Paragraph(
        say.sentences(
            say("ratio rule") if settings.criterion == "gain_ratio" else "",
            say("rule", say(settings.criterion)),
            say(f"{settings.algorithm} cuts") if has_numbers or settings.algorithm == "compact" else "",
            say("missing value") if has_gaps and settings.algorithm != "c45" else "",
            say("rounding"),
        )
    )
    if any(step.outcome == Outcome.NOT_SHOWN for step in working.steps):
        yield Paragraph(say("cut short", working.shown.depth))


def _pruning(working: Working, review: Review, say: Phrases) -> Iterator[Part]:
    settings, has_empty = working.model.settings, working.model.settings.algorithm == "c45"
    is_pruning = review.stage == "pruned"
    yield Heading(say(review.stage), 2)
    yield Paragraph(
        say.sentences(
            say(f"{review.stage} rule", max_leaves=settings.max_leaves),
            say("estimate", settings.confidence) if review.is_estimated else "",
            say("charge", review.leaf_charge) if review.leaf_charge else "",
            say("raising") if is_pruning and settings.algorithm == "c45" else "",
        )
    )
    header = [say.heading(key) for key in ("node", "as leaf", "as subtree", "leaves", "decision")]
    yield Table(header, [_verdict(verdict, say) for verdict in review.verdicts], "<>>><")
    is_changed = review.leaves_before != review.leaves_after or any(
        verdict.action != Action.KEPT for verdict in review.verdicts
    )
    yield Paragraph(
        say.sentences(
            "" if review.is_complete else say("hidden verdicts"),
            say("shrunk", review.leaves_before, review.leaves_after) if is_changed else say("unchanged"),
            say("empty leaves") if is_changed and has_empty else "",
        )
    )


def _verdict(verdict: Verdict, say: Phrases) -> list[str]:
    name, errors = verdict.replacement or ("", 0.0)
    decision = say(verdict.action, label=say.label(verdict.label), name=say.quoted(name), errors=errors)
    costs = [f"{verdict.as_leaf:.2f}", f"{verdict.as_subtree:.2f}"]
    return [say.path(verdict.path), *costs, f"{verdict.n_leaves:,}", decision]


def _result(working: Working, say: Phrases) -> Iterator[Part]:
    model = working.model
    nodes, most = model.nodes, working.shown.branches
    readable = int(np.count_nonzero(np.cumsum(np.bincount(nodes.depth)) <= _MOST_LINES)) - 1
    depth, lines, n_nodes = max(readable, working.shown.depth), [], 0
    pending: list[Visit | Line] = [ROOT]
    while pending:
        visit = pending.pop()
        if isinstance(visit, Line):
            lines.append(visit)
            continue
        words = say.condition(visit.condition) if visit.condition else value_text(model.schema.target)
        n_children = int(nodes.n_children[visit.node])
        answer = f" → {value_text(model.label(visit.node))}"
        if not n_children:
            words += answer
        elif visit.depth == depth:
            words += " …"
        else:
            if n_children > most:
                pending.append(Line(visit.depth + 1, say("more branches", n_children - most)))
            for empty in reversed(untaken(model, visit)[: max(most - n_children, 0)]):
                pending.append(Line(visit.depth + 1, say.condition(empty) + answer, say.rows(0)))
            children = branches(model, visit)
            pending.extend(children[branch] for branch in reversed(heaviest(nodes, visit.node, most)))
        rows, counts = say.rows(float(nodes.weight[visit.node])), say.counts(nodes.counts_of(visit.node))
        lines.append(Line(visit.depth, words, rows, counts))
        n_nodes += 1
    yield Heading(say("result"), 2)
    yield Outline(lines)
    if n_nodes < len(nodes):
        yield Paragraph(say("folded", len(nodes.leaves)))
    is_unsupported = working.steps[0].outcome in _LEFT_TO_PRUNING and model.settings.max_leaves is None
    if len(nodes) == 1 and is_unsupported and model.settings.algorithm != "id3":
        yield Paragraph(say("stump"))
