import warnings

import numpy as np
import pandas as pd
import pytest
from support import weather

import gaintree as gt


def messy(n_rows=240, seed=0):
    random = np.random.default_rng(seed)
    size, colour = random.normal(size=n_rows), random.choice(list("abc"), n_rows)
    label = np.where(size + (colour == "a") + random.normal(size=n_rows) / 2 > 0.6, "big", "small")
    table = pd.DataFrame(
        {
            "size": size.round(2),
            "colour": colour,
            "shop": random.geometric(0.15, n_rows).astype(str),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(90, size=n_rows), "D"),
            "count": pd.array(2**60 + random.integers(9, size=n_rows), "Int64"),
        }
    )
    return table.mask(random.random(table.shape) < 0.1).assign(label=np.where(size < -1.6, "tiny", label))


def refitted(table, folds, **options):
    predicted = np.empty(len(table), object)
    with warnings.catch_warnings(action="ignore", category=gt.GaintreeWarning):
        for fold in set(folds):
            predicted[folds == fold] = gt.fit(table[folds != fold], **options).predict(table[folds == fold])
    return predicted


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algorithm", ["compact", "id3", "c45"])
@pytest.mark.parametrize("options", [{}, {"weights": "weight", "class_weight": "balanced", "max_depth": 4}])
def test_it_equals_fitting_each_fold_by_hand(algorithm, options):
    table, folds = messy(), np.arange(240) % 4
    table.insert(0, "weight", np.arange(240) % 3 + 1)
    weights = table["weight"].to_numpy() if options else np.ones(240)
    result = gt.evaluate(table, folds=folds, algorithm=algorithm, **options)
    predicted = refitted(table, folds, algorithm=algorithm, **options)
    is_right = predicted == table["label"].to_numpy()
    by_fold = [np.average(is_right[folds == fold], weights=weights[folds == fold]) for fold in range(4)]
    assert result.accuracy == pytest.approx(np.average(is_right, weights=weights))
    assert result.fold_accuracies == pytest.approx(by_fold)
    assert result.spread == pytest.approx(np.std(by_fold, ddof=1))
    confusion = pd.crosstab(table["label"], predicted, weights, aggfunc="sum").fillna(0).to_numpy()
    assert result.confusion.to_numpy().tolist() == confusion.tolist()
    assert result.baseline == pytest.approx(confusion.sum(axis=1).max() / weights.sum())
    assert result.per_class["precision"].tolist() == pytest.approx(
        confusion.diagonal() / confusion.sum(axis=0)
    )
    assert result.per_class["recall"].tolist() == pytest.approx(confusion.diagonal() / confusion.sum(axis=1))
    assert str(result.tree) == str(gt.fit(table, algorithm=algorithm, **options))


@pytest.mark.parametrize("algorithm", ["compact", "id3", "c45"])
def test_each_size_is_what_max_leaves_would_give(algorithm):
    sizes = gt.evaluate(messy(), folds=3, algorithm=algorithm).sizes
    assert sizes["leaves"].is_monotonic_increasing and sizes["leaves"].is_unique
    for most in (1, 3, 6, None):
        limited = gt.evaluate(messy(), folds=3, algorithm=algorithm, max_leaves=most)
        assert limited.sizes.iloc[-1].tolist() in sizes.to_numpy().tolist()
        assert limited.sizes["accuracy"].iloc[-1] == pytest.approx(limited.accuracy)


def test_folds_are_stratified_and_follow_the_seed():
    table = pd.DataFrame({"x": 0, "label": ["a"] * 70 + ["b"] * 30})
    assert gt.evaluate(table).fold_accuracies == pytest.approx([0.7] * 10)
    first, again, other = (gt.evaluate(messy(), folds=4, seed=seed).fold_accuracies for seed in (1, 1, 2))
    assert first == again != other


def test_given_folds_stay_with_their_rows_when_some_are_left_out():
    table, folds = messy(), np.arange(240) // 80
    table.loc[:30, "label"] = None
    with pytest.warns(gt.GaintreeWarning, match="31 rows without a label") as caught:
        result = gt.evaluate(table, folds=folds)
    assert (len(caught), result.rows) == (1, 209)
    assert result.fold_accuracies == gt.evaluate(table[31:], folds=folds[31:]).fold_accuracies


def test_a_tiny_table_with_a_lone_class():
    rows = [["a", 0], ["a", 0], ["b", 1], ["b", 1], ["c", 2]]
    result = gt.evaluate(rows, algorithm="id3", class_weight={2: 5})
    assert (result.folds, result.accuracy) == (5, 0.8)
    assert np.isnan(result.per_class["precision"][2])
    assert "never learnt" in str(result) and "only 5 rows" in str(result)


def test_the_text_has_every_part():
    text = str(gt.evaluate(weather(), algorithm="id3"))
    for part in (
        "10-fold",
        "64.3% (always guessing the majority, yes)",
        "Confusion",
        "Recall",
        "against size",
    ):
        assert part in text


def test_a_fitted_tree_is_scored_on_a_table_or_a_file(tmp_path):
    tree, test = gt.fit(messy(), ignore=["shop", "count"]), messy(seed=1).assign(weight=np.arange(240) % 3)
    is_right = tree.predict(test) == test["label"]
    test.to_csv(tmp_path / "test.csv", index=False)
    for data in (test, tmp_path / "test.csv"):
        result = gt.evaluate(data, tree=tree)
        assert (result.accuracy, result.folds, result.is_training) == (
            pytest.approx(is_right.mean()),
            0,
            False,
        )
        weighted = gt.evaluate(data, tree=tree, weights="weight")
        assert weighted.accuracy == pytest.approx(np.average(is_right, weights=test["weight"]))


@pytest.mark.parametrize("algorithm", ["compact", "id3", "c45"])
def test_training_accuracy_is_called_that(algorithm):
    result = gt.evaluate(messy()[::-1], tree=gt.fit(messy(), algorithm=algorithm))
    assert result.is_training and "Training accuracy" in str(result) and "Accuracy" not in str(result)


def test_labels_match_across_types_and_new_ones_are_errors():
    tree = gt.fit({"x": list("aabb"), "y": [0, 0, 1, 1]}, algorithm="id3")
    result = gt.evaluate({"x": list("abb"), "truth": ["0", "1", "7"]}, "truth", tree=tree)
    assert result.confusion.index.tolist() == [0, 1, "7"]
    assert result.accuracy == pytest.approx(2 / 3)
    assert "training lacked: '7'" in str(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "folds must be"),
        ({"folds": [0, 1]}, "2 values for 14 rows"),
        ({"folds": [0] * 14}, "at least 2"),
        ({"seed": -1}, "seed must be"),
        ({"max_dept": 2}, "Did you mean 'max_depth'"),
        ({"tree": "model.json"}, "`load`"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(gt.GaintreeError, match=message):
        gt.evaluate(weather(), **options)


def test_what_cannot_be_scored_is_refused():
    tree = gt.fit(weather(), algorithm="id3")
    with pytest.raises(gt.GaintreeError, match="max_depth does not apply"):
        gt.evaluate(weather(), tree=tree, max_depth=2)
    with pytest.raises(gt.GaintreeError, match="no target column 'play'"):
        gt.evaluate(weather().drop(columns="play"), tree=tree)
    with pytest.raises(gt.GaintreeError, match="at least 2 rows"):
        gt.evaluate(weather()[:1])
