import duckdb
import pytest

from gaintree.engines import blocks


@pytest.fixture
def connection():
    with duckdb.connect() as own:
        yield own


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """So that a small table is several blocks."""
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", (700, 700))
