"""The working's figures add up, and lead to the tree that `fit` returns."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gaintree as gt
from gaintree.learning.retracing import retrace
from gaintree.learning.retracing.records import Action, Outcome, Standing
from gaintree.learning.task import Task

OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "criterion": st.sampled_from(["gain", "gain_ratio", "gini"]),
        "prune": st.booleans(),
        "max_depth": st.integers(0, 4),
        "max_leaves": st.integers(1, 6),
        "min_leaf": st.integers(1, 5),
        "min_gain": st.just(0.05),
        "weights": st.just("number"),
        "class_weight": st.just("balanced"),
    },
)


def generated(seed):
    random = np.random.default_rng(seed)
    n_rows = random.choice([1, 6, 25, 90])
    table = pd.DataFrame(
        {
            "size": random.normal(size=n_rows).round(1),
            "colour": random.choice(list("abcde"), n_rows),
            "grade": pd.Categorical(random.choice(list("xyz"), n_rows), list("zyx"), ordered=True),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(9, size=n_rows), "D"),
        }
    )
    label = (table["size"] > 0) * 1 + (table["colour"] < "c")
    label = label.where(random.random(n_rows) > 0.2, random.integers(random.choice([2, 9]), size=n_rows))
    table = table.mask(random.random(table.shape) < random.choice([0, 0.2]))
    return table.assign(number=random.integers(1, 5, n_rows) / 2, label=label)


def impurity(weights, is_gini=False):
    shares = [weight / sum(weights) for weight in weights if weight]
    return 1 - sum(p * p for p in shares) if is_gini else -sum(p * math.log2(p) for p in shares)


def check_sums(step, candidate, is_gini):
    split, node = candidate.split, step.group
    whole, groups = split.known or node, [group for _, group in split.branches]
    for group in (node, whole, *groups):
        assert group.impurity == pytest.approx(impurity(group.counts.values(), is_gini), abs=1e-9)
    for label, weight in whole.counts.items():
        assert sum(group.counts.get(label, 0) for group in groups) == pytest.approx(weight)
    left = sum(group.weight / whole.weight * group.impurity for group in groups)
    gain = whole.weight / node.weight * (whole.impurity - left) - candidate.penalty
    assert candidate.gain == pytest.approx(gain, abs=1e-7)
    sizes = [group.weight for group in groups] + [max(node.weight - whole.weight, 0)]
    assert candidate.split_info == pytest.approx(impurity(sizes), abs=1e-7)
    assert candidate.threshold == split.branches[0][0].upper


@pytest.mark.parametrize("algorithm", ["id3", "c45", "compact"])
@settings(max_examples=40)
@given(st.integers(0, 10_000), OPTIONS)
def test_the_working_leads_to_the_fitted_tree(algorithm, seed, options):
    table = generated(seed)
    working = retrace(Task.of(table, None, algorithm, options), 100, 100, 100)
    tree, is_gini = gt.fit(table, algorithm=algorithm, **options), options.get("criterion") == "gini"
    assert str(gt.Tree(working.model)) == str(tree)
    for step in working.steps:
        assert (step.outcome == Outcome.SPLIT) == (step.chosen is not None)
        for candidate in step.candidates:
            if candidate.can_split:
                check_sums(step, candidate, is_gini)
        rivals = [each.merit for each in step.candidates if each.standing == Standing.ELIGIBLE]
        if step.outcome == Outcome.NO_GOOD_SPLIT:
            assert max(rivals, default=0) < 1e-6
        if step.chosen and rivals:
            assert step.chosen.merit == pytest.approx(max(rivals), abs=1e-6)
            assert step.tied[0] is step.chosen
    n_leaves = sum(step.outcome not in (Outcome.SPLIT, Outcome.EMPTY) for step in working.steps)
    for review in working.reviews:
        assert review.leaves_before == n_leaves
        n_leaves = review.leaves_after
        for verdict in review.verdicts:
            if verdict.action == Action.KEPT:
                assert verdict.as_subtree < verdict.as_leaf + 1e-9 or review.stage == "max_leaves"
    assert n_leaves == np.count_nonzero(tree.model.nodes.weight[tree.model.nodes.leaves])
    for lang in ("en", "zh"):
        steps = gt.steps(table, algorithm=algorithm, lang=lang, show_candidates=2, show_branches=3, **options)
        assert "nan" not in str(steps) + steps.to_markdown()
        frame = steps.to_frame()
        assert frame["chosen"].sum() == frame[frame["outcome"] == "split"]["step"].nunique()
