"""The working at one node, as a teacher would write it."""

import math
from collections.abc import Iterator

from gaintree.kernels.scoring import AVERAGE_SLACK
from gaintree.learning.retracing.records import Candidate, Group, Outcome, Split, Standing, Step, Working
from gaintree.model.wording import value_text, weight_text
from gaintree.views.steps.document import Heading, Math, Paragraph, Part, Table
from gaintree.views.steps.formulas import ALL_ROWS, KNOWN_ROWS, Formulas, subset
from gaintree.views.steps.phrases import Phrases, main_classes

_USUAL_DIGITS, _MOST_DIGITS = 3, 10
_MOST_COMPARED = 30
_MOST_EXAMPLE_SUMS = 5


class NodeWriter:
    def __init__(self, working: Working, say: Phrases, step: Step, number: int) -> None:
        self._working, self._say, self._step, self._number = working, say, step, number
        self._settings = working.model.settings
        self._is_by_ratio = self._settings.criterion == "gain_ratio"
        is_gini = self._settings.criterion == "gini"
        self._impurity = "gini impurity" if is_gini else "entropy"
        self._math = Formulas(is_gini, _digits(step))

    def parts(self) -> Iterator[Part]:
        say, step = self._say, self._step
        yield Heading(say("step", self._number, say.path(step.path) if step.path else say.heading("root")), 2)
        if not step.candidates:
            yield Paragraph(say.sentences(self._contents(), self._stop()))
            return
        yield Paragraph(say.sentences(self._contents(), say("its impurity", say(self._impurity))))
        yield self._math.impurity(ALL_ROWS, step.group)
        worked = [(each, each.split) for each in step.candidates if each.split]
        for place, (candidate, split) in enumerate(worked):
            # As in the books, the branches' sums are written out once, as an example.
            yield from self._candidate(candidate, split, is_example=self._number == 1 and place == 0)
        if len(worked) < (n_splits := sum(each.can_split for each in step.candidates)):
            yield Paragraph(say("hidden sums", len(worked), n_splits))
        if len(step.candidates) > 1 or not worked:
            yield Paragraph(say("compare"))
            yield self._comparison()
        yield Paragraph(self._stop() if step.chosen is None else self._choice(step.chosen))

    def _contents(self) -> str:
        say, group = self._say, self._step.group
        if not group.counts:
            return ""
        is_shared = any(each.share and each.feature.has_missing for each in self._step.path)
        is_fractional = any(weight != round(weight) for weight in group.counts.values())
        if group.rows is None or not self._step.path:
            key = "holds"
        else:
            key = "holds numbered" if group.weight == len(group.rows) else "holds weighted"
        figures = {"rows": say.rows(group.weight), "weight": weight_text(group.weight)}
        text = say(key, counts=say.counts(group.counts), numbers=_numbers(group), **figures)
        return say.sentences(text, say("holds shared") if is_shared and is_fractional else "")

    def _candidate(self, candidate: Candidate, split: Split, is_example: bool) -> Iterator[Part]:
        say, formulas, node = self._say, self._math, self._step.group
        name, rows = say.quoted(candidate.name), KNOWN_ROWS if split.known else ALL_ROWS
        if split.known:
            known, share = weight_text(split.known.weight), formulas.number(split.known.weight / node.weight)
            yield Paragraph(
                say("known only", name=name, known=known, rows=say.rows(node.weight), share=share)
            )
            yield formulas.impurity(rows, split.known)
        key = "try" if candidate.threshold is None else "try cut"
        yield Paragraph(
            say(key, name=name, of=rows.text, threshold=value_text(candidate.threshold), n=split.n_branches)
        )
        yield self._subsets(split, rows)
        for number, (_, group) in enumerate(split.branches[: _MOST_EXAMPLE_SUMS * is_example], 1):
            yield formulas.impurity(subset(number, rows), group)
        if candidate.penalty:
            yield Paragraph(say("penalty", formulas.number(candidate.penalty)))
        yield formulas.gain(node, candidate, split)
        if self._is_by_ratio:
            yield from formulas.ratio(node, candidate, split)

    def _subsets(self, split: Split, of: Math) -> Table:
        say, node = self._say, self._step.group
        named = main_classes(node.counts)
        has_others, is_numbered = len(named) < len(node.counts), node.rows is not None
        header = [say.heading("subset"), say.heading("branch"), say.heading("rows"), *map(say.label, named)]
        header += [say("other classes")] * has_others + [say.heading(self._impurity)]
        alignment = "<<" + ">" * (len(header) - 2) + "<" * is_numbered
        header += [say.heading("row numbers")] * is_numbered
        rows = []
        for number, (condition, group) in enumerate(split.branches, 1):
            weights = [group.weight, *(group.counts.get(label, 0.0) for label in named)]
            weights += [sum(w for label, w in group.counts.items() if label not in named)] * has_others
            figures = [*map(weight_text, weights), self._math.number(group.impurity)]
            numbers = [_numbers(group)] * is_numbered
            rows.append([subset(number, of).text, say.condition(condition), *figures, *numbers])
        if n_hidden := split.n_branches - len(rows):
            rows.append(["", say("hidden subsets", n_hidden), *[""] * (len(header) - 2)])
        return Table(header, rows, alignment)

    def _comparison(self) -> Table:
        say, step = self._say, self._step
        best = step.best_first[: max(_MOST_COMPARED, self._working.shown.candidates)]
        has_cuts = any(each.threshold is not None for each in best)
        measures = ["gain column", "IV", "gain_ratio"] if self._is_by_ratio else [self._settings.criterion]
        has_penalties = any(each.penalty > 0 for each in best)
        keys = ["feature", *["threshold"] * has_cuts, *["penalty column"] * has_penalties, *measures]
        header = [*map(say.heading, keys), ""]
        rows = []
        for each in sorted(best, key=lambda each: each.place):
            figures = [each.penalty] * has_penalties + [each.gain, each.split_info, each.ratio][
                : len(measures)
            ]
            texts = ["–" if math.isnan(figure) else self._math.number(figure) for figure in figures]
            threshold = ["" if each.threshold is None else value_text(each.threshold)] * has_cuts
            rows.append([value_text(each.name), *threshold, *texts, self._remark(each)])
        if n_hidden := len(step.candidates) - len(best):
            rows.append([say("hidden candidates", n_hidden), *[""] * (len(header) - 1)])
        return Table(header, rows, "<" + ">" * (len(header) - 2) + "<")

    def _remark(self, candidate: Candidate) -> str:
        if candidate is self._step.chosen:
            return self._say("chosen")
        if candidate.standing != Standing.ELIGIBLE:
            return self._say(candidate.standing)
        return self._say("tied") if candidate in self._step.tied else ""

    def _choice(self, chosen: Candidate) -> str:
        say, step = self._say, self._step
        rivals = [each for each in step.candidates if each.standing == Standing.ELIGIBLE]
        if chosen not in rivals:
            key = "hopeful"
        elif len(rivals) > 1:
            key = "tie" if len(step.tied) > 1 else "best"
        else:
            key = "only left" if sum(each.can_split for each in step.candidates) > 1 else "only"
        name = say.quoted(chosen.name)
        verdict = say(
            key,
            name=name,
            names=say.names(each.name for each in step.tied),
            n=len(step.tied),
            measure=say(self._settings.criterion),
            value=self._math.number(chosen.merit),
        )
        return say.sentences(
            self._average(rivals),
            verdict,
            say("zero gain") if self._settings.algorithm == "id3" and chosen.gain < 10**-_MOST_DIGITS else "",
            say("shared out", name) if chosen.split and chosen.split.known else "",
            say("hidden branches", step.n_hidden_branches) if step.n_hidden_branches else "",
        )

    def _average(self, rivals: list[Candidate]) -> str:
        say, average = self._say, self._step.average_gain
        splitting = [each for each in self._step.candidates if each.can_split]
        if average is None or sum(each.standing != Standing.PENALISED for each in splitting) < 2:
            return ""
        left_out = [each.name for each in splitting if not each.is_averaged]
        needs_slack = any(each.gain < average - 1e-9 for each in rivals)
        return say.sentences(
            say("average", self._math.number(average)),
            say("positive only")
            if any(each.standing == Standing.PENALISED for each in self._step.candidates)
            else "",
            say("not averaged", say.names(left_out)) if left_out else "",
            say("slack", AVERAGE_SLACK) if needs_slack else "",
        )

    def _stop(self) -> str:
        say, step = self._say, self._step
        label = say("quoted", say.label(step.label))
        reason = say(step.outcome, label=label, **vars(self._settings))
        if step.outcome == Outcome.NOT_SHOWN or step.outcome == Outcome.EMPTY:
            return reason
        counts = step.group.counts
        most = [place for place, weight in counts.items() if math.isclose(weight, max(counts.values()))]
        if step.label not in most or (len(most) > 1 and self._working.model.smoothing):
            return say.sentences("" if step.outcome == Outcome.PURE else reason, say("smoothed", label=label))
        if step.outcome == Outcome.PURE:
            return reason
        return say.sentences(reason, say("majority" if len(most) == 1 else "class tie", label=label))


def _numbers(group: Group) -> str:
    return "{" + ", ".join(map(str, group.rows or ())) + "}"


def _digits(step: Step) -> int:
    """Enough decimals to see the winner's gain, and to see that it beats those it is not tied with."""
    if step.chosen is None:
        return _USUAL_DIGITS
    best, tied = step.chosen, {each.place for each in step.tied}
    others = [each.merit for each in step.candidates if each.can_split and each.place not in tied]
    for digits in range(_USUAL_DIGITS, _MOST_DIGITS):
        is_visible = not 10**-_MOST_DIGITS < best.gain < 10 ** (1 - digits)
        if is_visible and all(round(other, digits) != round(best.merit, digits) for other in others):
            return digits
    return _MOST_DIGITS
