import csv
import io

import pandas as pd
import pytest
from support import WEATHER

import gaintree as gt

pytestmark = pytest.mark.usefixtures("model")


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_every_row_and_column_is_kept_as_typed(run, folder):
    rows = [
        ["ID", "OUTLOOK", "Humidity", "windy", "prediction", "备注"],
        ["007", " Sunny", "HIGH", "?", "mine", 'a "b",\nc'],
        ["1.50", "overcast", "", "NA", "-5", "晴"],
        ["", "", "", "", "", ""],
    ]
    with open("new.csv", "w", encoding="gbk", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows(rows)
    assert "'prediction_2'" in run("predict model.json new.csv -o out.csv --encoding gbk").stderr
    written = (folder / "out.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbf")
    answers = ["prediction_2", "no", "yes", "yes"]
    assert rows_of(written.decode("utf-8-sig")) == [
        [*row, answer] for row, answer in zip(rows, answers, strict=True)
    ]


def test_probabilities_and_rules(run, model):
    frame = pd.read_csv(io.StringIO(run("predict model.json weather.csv --proba --explain").stdout))
    assert list(frame)[5:] == ["prediction", "probability_no", "probability_yes", "rule"]
    assert frame["prediction"].equals(frame["play"])
    assert (frame.iloc[:, 6:8].to_numpy() == gt.load(model).predict_proba(WEATHER)).all()
    assert frame["rule"][0] == "outlook = sunny and humidity = high"


def test_unseen_values_are_reported_once_over_all_batches(run, folder):
    (folder / "long.csv").write_text("outlook,humidity,windy\n" + "suny,high,true\n" * 150_000)
    result = run("predict model.json long.csv --proba")
    assert result.stdout.count("\n") == 150_001
    assert result.stderr.count("Warning") == 1
    assert "150,000 rows, nearest known: 'sunny'" in result.stderr


def test_a_header_alone_and_a_single_leaf(run, folder):
    (folder / "none.csv").write_text("outlook,humidity,windy\n")
    assert run("predict model.json none.csv --explain").stdout == "outlook,humidity,windy,prediction,rule\n"
    run("fit weather.csv --max-depth 0 -o leaf.json")
    assert run("predict leaf.json -", stdin="x\n1\n2\n").stdout == "x,prediction\n1,yes\n2,yes\n"


def test_a_pattern_of_parquet_files_to_parquet(run):
    frame = pd.read_csv(WEATHER).assign(tags=[[1, 2]] * 14)
    frame[:5].to_parquet("part1.parquet")
    frame[5:].to_parquet("part2.parquet")
    run("predict model.json part*.parquet -o out.parquet")
    assert pd.read_parquet("out.parquet")["prediction"].tolist() == frame["play"].tolist()
    assert rows_of(run("predict model.json part1.parquet").stdout)[1][-2:] == ["[1, 2]", "no"]


def test_a_late_error_leaves_the_old_output_whole(run, folder):
    (folder / "long.csv").write_text("outlook,humidity,windy\n" + "sunny,high,true\n" * 100_000 + "sunny\n")
    (folder / "out.csv").write_text("old")
    run("predict model.json long.csv -o out.csv", fails_with="row 100001 ")
    assert (folder / "out.csv").read_text() == "old"
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("weather.csv", "same file"),
        ("link.csv", "same file"),
        ("model.json", "same file"),
        ("o.xlsx", ".csv"),
    ],
)
def test_outputs_that_are_refused(run, folder, output, message):
    (folder / "link.csv").symlink_to("weather.csv")
    run(f"predict model.json weather.csv -o {output}", fails_with=message)


def test_a_missing_column_is_named(run):
    assert (
        run("predict model.json -", stdin="outlook,windy\nsunny,true\n", fails_with="'humidity'").stdout == ""
    )
