"""The package as users get it, with none of the extras."""

import shutil
import subprocess
import zipfile
from pathlib import Path

from support import PROJECT, require

LARGE_FIT = """
import numpy as np, gaintree as gt
rows = np.arange(200_000)
table = {"a": rows % 7, "b": rows % 11, "label": rows % 7 > rows % 11}
assert (gt.fit(table, algorithm="c45").predict(table) == table["label"]).all()
"""


def run(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done


def assert_fits_predicts_draws_and_reports():
    fitted = run("gaintree", "fit", "weather.csv", "--algorithm", "id3", "-o", "model.json")
    assert "outlook = overcast → yes" in fitted.stdout
    _, *rows = run("gaintree", "predict", "model.json", "weather.csv").stdout.splitlines()
    assert len(rows) == 14
    assert all(row.endswith(("yes,yes", "no,no")) for row in rows)
    run("gaintree", "show", "model.json", "-o", "tree.svg")
    assert "overcast" in Path("tree.svg").read_text("utf-8")
    run("gaintree", "report", "customers.csv", "-o", "report.html")
    assert "Support calls" in Path("report.html").read_text("utf-8")
    run("python", "-c", "from gaintree import *")


def test_the_wheel_holds_every_file_of_the_package(wheel):
    source = PROJECT / "src"
    files = (path for path in (source / "gaintree").rglob("*.*") if path.suffix != ".pyc")
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert shipped == {path.relative_to(source).as_posix() for path in files}
    assert {"gaintree/py.typed", "gaintree/views/report/assets/page.html"} <= shipped


def test_a_git_url_installs(install):
    require(shutil.which("git") and (PROJECT / ".git").exists(), "git and a clone")
    install(f"git+{PROJECT.as_uri()}")
    assert_fits_predicts_draws_and_reports()


def test_the_wheel_works_read_only_and_compiles_once(install, wheel):
    package = next(install(wheel).glob("**/site-packages/gaintree"))

    def contents():
        return {path: path.read_bytes() for path in package.rglob("*.*") if path.suffix != ".pyc"}

    before = contents()
    for path in (package, *package.rglob("*")):
        path.chmod(0o555)
    assert_fits_predicts_draws_and_reports()
    assert run("python", "-c", LARGE_FIT).stderr.count("compiling") == 1
    assert run("python", "-c", LARGE_FIT).stderr == ""
    # Permissions do not bind root, so look as well.
    assert contents() == before
