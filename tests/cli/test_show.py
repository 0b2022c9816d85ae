import ast

import pandas as pd
import pytest

import gaintree as gt


@pytest.mark.parametrize("form", ["text", "sql", "python", "dot", "mermaid"])
def test_each_form_is_the_trees_own(run, model, form):
    assert (
        run(f"show model.json --as {form}").stdout.strip() == getattr(gt.load(model), f"to_{form}")().strip()
    )


def test_the_dict_is_python(run, model):
    assert ast.literal_eval(run("show model.json --as dict").stdout) == gt.load(model).to_dict()
    run("fit weather.csv --max-depth 0 -o leaf.json")
    assert run("show leaf.json --as dict").stdout == "'yes'\n"


def test_rules(run, model):
    assert "outlook = overcast → yes" in run("show model.json --as rules").stdout
    run("show model.json -o rules.csv")
    assert pd.read_csv("rules.csv")["rule"].tolist() == gt.load(model).rules()["rule"].tolist()


def test_the_output_name_chooses_the_form(run, model, folder):
    run("show model.json -o tree.sql --dialect spark")
    assert (folder / "tree.sql").read_text().strip() == gt.load(model).to_sql("spark").strip()
    run("show model.json -o plain.svg")
    run("show model.json -o marked.svg --highlight weather.csv")
    assert b"<svg" in (folder / "plain.svg").read_bytes() != (folder / "marked.svg").read_bytes()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("show model.json --as rule", "Did you mean 'rules'"),
        ("show model.json --as python --dialect spark", "--dialect does not apply"),
        ("show model.json --as sql -o tree.svg", "draws a picture"),
        ("show model.json -o tree.jpg", ".png"),
        ("show model.json -o model.json", "same file"),
        ("show weather.csv", "not a gaintree model"),
    ],
)
def test_errors(run, model, command, message):
    run(command, fails_with=message)
