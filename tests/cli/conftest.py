import shutil

import pytest
from support import WEATHER
from typer.testing import CliRunner

from gaintree.cli.commands import app


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A working folder that holds weather.csv."""
    shutil.copy(WEATHER, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run():
    """Run a command in this process, and check that it succeeds, or fails with the given words."""

    def invoke(command, *more, fails_with=None, stdin=None):
        result = CliRunner().invoke(app, [*command.split(), *more], input=stdin, catch_exceptions=False)
        assert (result.exit_code == 0) == (fails_with is None), result.stderr
        assert (fails_with or "") in result.stderr
        assert "Unexpected" not in result.stderr
        return result

    return invoke


@pytest.fixture
def model(run, folder):
    run("fit weather.csv -a id3 -o model.json")
    return folder / "model.json"
