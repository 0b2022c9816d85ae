"""fit, steps, evaluate and report."""

import inspect

import pytest
from support import WEATHER, shared

import gaintree as gt
from gaintree.cli.flags import Fitting, Reading


def test_version_and_help(run):
    assert run("--version").stdout == f"gaintree {gt.__version__}\n"
    assert "--max-leaves" in run("fit --help").stdout


def test_every_option_of_fit_and_read_table_has_a_flag():
    flags = {*inspect.signature(Fitting).parameters, *inspect.signature(Reading).parameters}
    options = {*inspect.signature(gt.fit).parameters, *inspect.signature(gt.read_table).parameters}
    assert flags == options - {"data", "path", "columns"}


def test_fit_prints_the_tree_that_it_saves_and_names_the_target(run):
    result = run("fit weather.csv -o model.json")
    assert result.stdout == f"{gt.fit(WEATHER)}\n" == f"{gt.load('model.json')}\n"
    assert "Target: play (the last column" in result.stderr
    assert "Target: windy\n" in run("fit weather.csv --target WINDY").stderr
    assert "Target: windy (" in run("fit weather.csv --ignore play").stderr
    assert run("fit -", stdin=WEATHER.read_bytes()).stdout == result.stdout


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-a c45 --no-prune --min-leaf 1", {"algorithm": "c45", "prune": False, "min_leaf": 1}),
        ("-a id3 --max-depth 0", {"algorithm": "id3", "max_depth": 0}),
        ("-a id3 --ignore outlook,WINDY", {"algorithm": "id3", "ignore": ["outlook", "windy"]}),
        ("-a id3 --ignore outlook --ignore windy", {"algorithm": "id3", "ignore": ["outlook", "windy"]}),
        ("--class-weight no=5,yes=1 --keep all", {"class_weight": {"no": 5, "yes": 1}, "keep": "all"}),
        ("--class-weight balanced --max-leaves 3", {"class_weight": "balanced", "max_leaves": 3}),
    ],
)
def test_flags_are_the_options_of_fit(run, flags, options):
    assert run(f"fit weather.csv {flags}").stdout == f"{gt.fit(WEATHER, **options)}\n"


def test_class_weights_name_numeric_labels(run, folder):
    (folder / "t.csv").write_text("x,y\na,0\nb,1\n")
    assert "1: 3" in run("fit t.csv -a id3 --class-weight 1=3").stdout


def test_columns_set_aside_are_listed(run):
    assert "Set aside PassengerId" in run("fit -t survived", str(shared("tables/titanic.csv"))).stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit wether.csv", "Did you mean weather.csv"),
        ("fit weather.csv --target plai", "Did you mean 'play'"),
        ("fit weather.csv -a c4", "Did you mean 'c45'"),
        ("fit weather.csv --max-depth many", "--max-depth"),
        ("fit weather.csv --class-weight yes", "yes=5"),
        ("fit weather.csv --sheet 1", "not a workbook"),
        ("fit weights.csv --weights w", "egative"),
        ("fit weather.csv -o weather.csv", "same file"),
        ("fit weather.csv -o tree.svg", "gaintree show"),
        ("fit weather.csv -o absent/model.json", "no folder"),
        ("report weather.csv -o ./weather.csv", "same file"),
        ("evaluate weather.csv --model model.json --max-depth 2", "--max-depth does not apply"),
    ],
)
def test_errors(run, folder, command, message):
    (folder / "weights.csv").write_text("x,w,y\na,1,p\nb,-1,q\n")
    assert run(command, fails_with=message).stdout == ""
    assert (folder / "weather.csv").read_bytes() == WEATHER.read_bytes()


def test_only_fit_learns_from_a_pattern(run):
    assert run("fit weath*.csv -a id3").stdout == run("fit weather.csv -a id3").stdout
    run("evaluate weath*.csv", fails_with="Only fit and predict")


def test_steps(run, folder):
    assert run("steps weather.csv").stdout.strip() == str(gt.steps(WEATHER)).strip()
    shown = gt.steps(WEATHER, show_depth=1, show_candidates=2, show_branches=2)
    flags = "--show-depth 1 --show-candidates 2 --show-branches 2"
    assert run(f"steps weather.csv {flags}").stdout.strip() == str(shown).strip()
    run("steps weather.csv --lang zh -o steps.md")
    assert (folder / "steps.md").read_text("utf-8").strip() == gt.steps(
        WEATHER, lang="zh"
    ).to_markdown().strip()


def test_evaluate(run):
    assert (
        run("evaluate weather.csv --folds 3 --seed 1").stdout == f"{gt.evaluate(WEATHER, folds=3, seed=1)}\n"
    )


def test_evaluate_a_saved_model(run, model, folder):
    expected = f"{gt.evaluate(WEATHER, tree=gt.load(model))}\n"
    header, *rows = WEATHER.read_text().upper().replace("PLAY", "truth").split()
    (folder / "test.csv").write_text("\n".join([f"{header},w", *(f"{row},1" for row in rows)]))
    assert run("evaluate test.csv --model model.json --target truth").stdout == expected
    assert "weighted rows" in run("evaluate test.csv -m model.json -t truth --weights w").stdout
    run("evaluate test.csv --model model.json", fails_with="'play'")


def test_report(run, folder):
    assert "report.html" in run("report weather.csv --folds 3").stderr
    assert "outlook" in (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize("command", ["steps", "report --folds 2"])
def test_steps_and_report_list_columns_set_aside(run, command):
    assert "Set aside windy" in run(f"{command} weather.csv --ignore windy").stderr
