"""Installs outside the checkout. They fetch the dependencies, so they run only with the `dev` extra."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
from support import PROJECT, require


def uv(*arguments):
    require(find_spec("uv"), "uv, from the dev extra")
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Built from the source archive, so that both are known to be whole."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, PROJECT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install into a new environment, which is returned. Only its programs are then on the path."""

    def make(requirement):
        environment = tmp_path / "environment"
        uv("venv", "--python", sys.executable, environment)
        uv("pip", "install", "--python", environment, "--link-mode", "copy", requirement)
        monkeypatch.chdir(shutil.copytree(PROJECT / "examples", tmp_path / "work"))
        monkeypatch.setenv("PATH", str(environment / ("Scripts" if os.name == "nt" else "bin")))
        monkeypatch.setenv("GAINTREE_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.delenv("PYTHONPATH", raising=False)
        return environment

    yield make
    shutil.rmtree(tmp_path / "environment", ignore_errors=True)
