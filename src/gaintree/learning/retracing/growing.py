"""Score the top of a grown tree again, keeping every candidate's figures."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gaintree.kernels import layout
from gaintree.kernels.layout import Record
from gaintree.kernels.scoring import AVERAGE_SLACK, least_gain, may_split, merit
from gaintree.learning import finishing
from gaintree.learning.growth import Job
from gaintree.learning.inspection import Dealer, Examiner, impurity
from gaintree.learning.learner import finish
from gaintree.learning.retracing.records import Candidate, Group, Outcome, Shown, Split, Standing, Step
from gaintree.model.conditions import ROOT, Condition, Visit, branches, untaken
from gaintree.model.fitted import Model
from gaintree.model.nodes import ALL_KNOWN, LEAF, NODE, Array, Nodes
from gaintree.tables.encoding import Column
from gaintree.tables.training import TrainingSet

# Up to this many rows, the rows are listed by number and the whole tree is worked.
SMALL_TABLE = 30
# What is left of a class after its shared part is taken away, if this small a share of it, is rounding.
_ROUNDING = 1e-9


def heaviest(nodes: Nodes, node: int, most: int) -> list[int]:
    """A node's heaviest branches, in their own order."""
    return sorted(np.argsort(-nodes.weight[nodes.children(node)], kind="stable")[:most].tolist())


def _is_used_up(found: Record, asked: Condition | None) -> bool:
    """Whether the path has left a column one value. C4.5's shared rows keep it from being constant."""
    return (
        asked is not None
        and found.form < layout.CUT
        and (found.form == layout.CONSTANT or len(asked.only or ()) == 1)
    )


class Retracer:
    def __init__(
        self,
        job: Job,
        training: TrainingSet,
        grown: Nodes,
        model: Model,
        shown: Shown,
        numbers: list[int] | None,
    ) -> None:
        """`grown` still speaks in the table's codes; `model` is the same tree with its thresholds."""
        self._job, self._rules, self._training = job, job.rules, training
        self._grown, self._model, self._shown, self._numbers = grown, model, shown, numbers
        self._by_ratio = job.rules.copy()
        self._by_ratio["criterion"] = layout.GAIN_RATIO
        self._cuts: list[tuple[Candidate, Record]] = []

    def steps(self) -> list[Step]:
        """In reading order: a node, then each of its subtrees."""
        steps: list[Step] = []
        pending: list[tuple[Visit, Array] | Step] = [(ROOT, self._job.entries)]
        while pending:
            item = pending.pop()
            steps.append(item if isinstance(item, Step) else self._step(*item))
            if not isinstance(item, Step) and steps[-1].outcome == Outcome.SPLIT:
                pending.extend(reversed(self._children(*item, steps[-1])))
        self._set_thresholds()
        return steps

    def _children(self, visit: Visit, entries: Array, step: Step) -> list[tuple[Visit, Array] | Step]:
        place = int(self._grown.feature[visit.node])
        dealer = Dealer(self._grown, visit.node, self._training.features[place].codes, entries)
        visits, empty = branches(self._model, visit), untaken(self._model, visit)
        children: list[tuple[Visit, Array] | Step] = [
            (visits[branch], dealer.entries(branch, self._rules.weight_unit))
            for branch in heaviest(self._grown, visit.node, self._shown.branches)
        ]
        for condition in empty[: self._shown.branches - len(children)]:
            path = list({**visit.rule, place: condition}.values())
            children.append(Step(visit.depth + 1, path, Group({}, 0.0), step.label, Outcome.EMPTY))
        step.n_hidden_branches = len(visits) + len(empty) - len(children)
        return children

    def _group(self, counts: dict[int, float], entries: Array | None) -> Group:
        rows = None
        if self._numbers is not None and entries is not None:
            rows = sorted(self._numbers[row] for row in entries["row"].tolist())
        return Group(counts, impurity(np.array(list(counts.values())), self._rules), rows)

    def _step(self, visit: Visit, entries: Array) -> Step:
        node, label = self._grown.records[visit.node], int(self._model.labels[visit.node])
        group = self._group(self._grown.counts_of(visit.node), entries)
        step = Step(visit.depth, list(visit.rule.values()), group, label, Outcome.SPLIT)
        if node.feature == LEAF and not may_split(self._rules, node):
            step.outcome = self._why_unscored(node)
        elif node.feature != LEAF and visit.depth >= self._shown.depth:
            step.outcome = Outcome.NOT_SHOWN
        else:
            self._score(step, visit, entries)
        return step

    def _why_unscored(self, node: Record) -> Outcome:
        if node.n_counts < 2:
            return Outcome.PURE
        return Outcome.MAX_DEPTH if node.depth >= self._rules.max_depth else Outcome.MIN_LEAF

    def _score(self, step: Step, visit: Visit, entries: Array) -> None:
        examiner, rules = Examiner(self._job._replace(entries=entries), visit.depth), self._rules
        found, place = examiner.candidates(), int(self._grown.feature[visit.node])
        least = least_gain(rules, self._job.table.columns, found)
        candidates = [
            self._candidate(own, found[own], least)
            for own in range(len(found))
            if not _is_used_up(found[own], visit.rule.get(own))
        ]
        if place == LEAF:
            step.outcome = self._why_unsplit(examiner, found, candidates)
            if visit.depth >= self._shown.depth or step.outcome in (Outcome.NO_FEATURES, Outcome.ALIKE):
                return
        step.candidates = candidates
        slack = AVERAGE_SLACK if rules.algorithm == layout.C45 else rules.tolerance
        step.average_gain = least + slack if math.isfinite(least) else None
        if place != LEAF:
            step.chosen = best = next(each for each in candidates if each.place == place)
            eligible = (each for each in candidates if each.standing == Standing.ELIGIBLE)
            step.tied = [each for each in eligible if abs(each.merit - best.merit) <= rules.tolerance]
        for candidate in step.best_first[: self._shown.candidates]:
            if candidate.can_split:
                candidate.split = self._split(examiner.split(candidate.place), visit, entries)

    def _why_unsplit(self, examiner: Examiner, found: Array, candidates: list[Candidate]) -> Outcome:
        if all(each.standing == Standing.CONSTANT for each in candidates):
            return Outcome.ALIKE if candidates else Outcome.NO_FEATURES
        # The examiner knows nothing of the splits above, so only they can have overruled its choice.
        if examiner.best(found) != LEAF:
            return Outcome.WEAK_SPLITS
        return (
            Outcome.NO_GOOD_SPLIT if examiner.best(found, heeds_min_gain=False) == LEAF else Outcome.MIN_GAIN
        )

    def _candidate(self, place: int, found: Record, least: float) -> Candidate:
        if found.form == layout.CONSTANT:
            standing = Standing.CONSTANT
        elif found.penalty > 0 and found.gain <= self._rules.tolerance:
            standing = Standing.PENALISED
        elif found.form == layout.NO_SPLIT:
            standing = Standing.TOO_SMALL
        else:
            standing = Standing.ELIGIBLE if found.gain >= least else Standing.BELOW_AVERAGE
        figures = [found.gain, found.penalty, found.split_info]
        figures += [merit(self._by_ratio, found), merit(self._rules, found)]
        gain, penalty, split_info, ratio, own_merit = (
            math.nan if standing == Standing.TOO_SMALL else float(figure) for figure in figures
        )
        candidate = Candidate(
            place,
            self._training.features[place].name,
            standing,
            gain,
            penalty,
            split_info,
            ratio,
            own_merit,
            can_split=bool(found.form >= layout.CUT),
            is_averaged=bool(self._job.table.columns[place].is_averaged),
        )
        is_scored = standing not in (Standing.CONSTANT, Standing.TOO_SMALL)
        if is_scored and self._job.table.columns[place].is_cut and found.cut != ALL_KNOWN:
            self._cuts.append((candidate, found))
        return candidate

    def _split(self, nodes: Nodes, visit: Visit, entries: Array) -> Split:
        """`nodes` are a node and the children that a candidate gives it."""
        place = int(nodes.feature[0])
        column = self._training.features[place]
        dealer = Dealer(nodes, 0, column.codes, entries)
        shared = np.bincount(dealer.shared["label"], dealer.shared["weight"], self._rules.n_classes)

        def known(node: int) -> dict[int, float]:
            share, counts = float(nodes.weight[node] / nodes.weight[0]), nodes.counts_of(node)
            left = {label: weight - share * float(shared[label]) for label, weight in counts.items()}
            return {label: weight for label, weight in left.items() if weight > _ROUNDING * counts[label]}

        chosen = heaviest(nodes, 0, self._shown.branches)
        groups = [self._group(known(b + 1), None if self._numbers is None else dealer.own(b)) for b in chosen]
        nodes.feature[0] = 0
        self._lower_cuts(nodes, [column])
        model = finish(nodes, replace(self._training, features=(column,)), self._model.settings, ())
        # The categories that the path has ruled out are not listed again.
        earlier = {0: visit.rule[place]} if place in visit.rule and column.kind.is_categorical else {}
        conditions = [
            each.condition for each in branches(model, ROOT._replace(rule=earlier)) if each.condition
        ]
        return Split(
            [(conditions[branch], group) for branch, group in zip(chosen, groups, strict=True)],
            len(conditions),
            self._group(known(0), None) if shared.any() else None,
        )

    def _lower_cuts(self, nodes: Nodes, columns: Sequence[Column]) -> None:
        if self._model.settings.algorithm == "c45":
            finishing.lower_cuts(nodes, columns)

    def _set_thresholds(self) -> None:
        """Give every cut the threshold that it would have in the tree, all in one go."""
        records = np.zeros(len(self._cuts), NODE)
        records["feature"] = [candidate.place for candidate, _ in self._cuts]
        records["cut"] = [found.cut for _, found in self._cuts]
        records["above"] = [found.above for _, found in self._cuts]
        nodes, columns = replace(self._grown, records=records), self._training.features
        self._lower_cuts(nodes, columns)
        features = finishing.settle_features(nodes, columns, self._model.settings.algorithm)
        for (candidate, _), cut in zip(self._cuts, records["cut"].tolist(), strict=True):
            candidate.threshold = features[candidate.place].value(cut)
