"""What several test files need: the example tables, and a way to ask for things that a machine may lack."""

import os
from pathlib import Path

import pandas as pd
import pytest

PROJECT = Path(__file__).resolve().parents[1]
WEATHER = PROJECT / "examples" / "weather.csv"
SHARED = PROJECT.parent / "shared" / "data"


def require(is_present, what):
    """Skip where `what` is absent, except in CI, which must provide everything."""
    if not is_present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def shared(relative):
    require(SHARED.is_dir(), "the public tables in ../shared/data")
    return SHARED / relative


def shared_table(name):
    return pd.read_parquet(shared(f"tables/{name}.parquet"))


def weather():
    return pd.read_csv(WEATHER, dtype=str)
