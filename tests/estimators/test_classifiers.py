import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import weather

import gaintree as gt

ALGORITHMS = {gt.ID3Classifier: "id3", gt.C45Classifier: "c45", gt.CompactTreeClassifier: "compact"}
every_classifier = pytest.mark.parametrize("classifier", ALGORITHMS)


@pytest.fixture
def table():
    return pd.concat([weather()] * 6, ignore_index=True)


@parametrize_with_checks([classifier() for classifier in ALGORITHMS])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@every_classifier
def test_the_tree_is_that_of_fit(classifier, table):
    table.insert(0, "id", range(len(table)))
    options, weights = {"max_depth": 2, "class_weight": {"no": 2}}, np.arange(len(table)) % 4 + 1
    tree = gt.fit(table, algorithm=ALGORITHMS[classifier], weights=weights, **options)
    X = table.drop(columns="play")
    by_array = classifier(**options).fit(X, table["play"], weights)
    by_name = classifier(**options).fit(table.assign(w=weights), "play", "w")
    for model in (by_array, by_name):
        assert str(model.tree_) == str(tree)
        assert model.feature_names_in_.tolist() == X.columns.tolist()
        assert model.feature_importances_.tolist() == [0, *tree.importances]
        assert model.predict_proba(table[table.columns[::-1]]).tolist() == tree.predict_proba(X).tolist()
        assert model.predict(X.to_numpy()).tolist() == tree.predict(X).tolist()
        assert model.apply(X).tolist() == tree.apply(X).tolist()
        assert model.score(table, "play") == (tree.predict(X) == table["play"]).mean()


@every_classifier
def test_text_columns_pass_through_scikit_learns_tools(classifier, table):
    X, y = table.drop(columns="play"), table["play"]
    assert cross_val_score(classifier(), X, y, cv=3, scoring="roc_auc").min() > 0.8
    pipeline = make_pipeline(SimpleImputer(strategy="most_frequent"), classifier())
    depth = f"{classifier.__name__.lower()}__max_depth"
    assert GridSearchCV(pipeline, {depth: [1, 5]}, cv=3).fit(X, y).best_params_ == {depth: 5}


def test_it_can_be_boosted():
    X = np.random.default_rng(0).normal(size=(200, 2))
    y, stump = X.sum(axis=1) > 0, gt.CompactTreeClassifier(max_depth=1)
    assert (
        AdaBoostClassifier(stump, n_estimators=20).fit(X, y).score(X, y) > stump.fit(X, y).score(X, y) + 0.1
    )


@pytest.mark.parametrize("labels", [[0, 1], [True, False], ["a", "b"], [0.5, 2.0]])
@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical, pl.Series])
def test_labels_keep_their_type(labels, form):
    model = gt.ID3Classifier().fit([["p", 1.5], ["p", 2.5]], form(labels))
    assert model.classes_.tolist() == sorted(labels)
    predicted = model.predict([["p", 1], ["p", 3]]).tolist()
    assert (predicted, type(predicted[0])) == (labels, type(labels[0]))


def test_a_class_without_weight_keeps_its_column():
    model = gt.ID3Classifier().fit({"y": list("pqr")}, list("abc"), sample_weight=[1, 0, 1])
    assert model.classes_.tolist() == list("abc")
    assert model.predict_proba({"y": ["r"]}).tolist() == [[0, 0, 1]]
    assert model.predict({"y": ["r"]}).tolist() == ["c"]


def test_a_refit_on_an_array_forgets_the_names(table):
    X = table.drop(columns="play")
    model = gt.ID3Classifier().fit(pl.from_pandas(X), table["play"]).fit(X.to_numpy(), table["play"])
    assert not hasattr(model, "feature_names_in_")
    assert model.score(X, table["play"]) == 1


def test_the_least_share_of_a_leaf_is_min_leaf(table):
    model = gt.ID3Classifier(min_weight_fraction_leaf=0.25).fit(table, "play")
    assert str(model.tree_) == str(gt.fit(table, algorithm="id3", min_leaf=21))


def test_mistakes_are_named(table):
    with pytest.raises(gt.GaintreeError, match="'outlook'"):
        gt.ID3Classifier().fit(table, "play").predict(table.drop(columns="outlook"))
    with pytest.raises(gt.GaintreeError, match="84 rows, but y has 2"):
        gt.ID3Classifier().fit(table, [0, 1])
    with pytest.raises(gt.GaintreeError, match="min_weight_fraction_leaf"):
        gt.ID3Classifier(min_weight_fraction_leaf=2).fit(table, "play")


def test_score_leaves_out_unlabelled_rows_as_fit_does():
    table = weather()
    features, labels = table.iloc[:, :-1], table.iloc[:, -1]
    classifier = gt.ID3Classifier().fit(features, labels)
    with pytest.warns(gt.GaintreeWarning, match="1 row without a label"):
        assert classifier.score(features, labels.where(labels.index > 0)) == 1
