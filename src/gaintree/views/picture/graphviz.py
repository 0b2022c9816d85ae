"""The one call into the Graphviz that pygraphviz bundles."""

import os
import sys
import tempfile
import threading
from contextlib import closing
from functools import cache

# Graphviz keeps its state in globals.
_ONE_AT_A_TIME = threading.Lock()
_STDERR = 2


def render(source: str, file_format: str) -> bytes:
    """Draw a graph whose nodes and edges already have their positions."""
    with _ONE_AT_A_TIME:
        if sys.platform == "linux":
            _load_fonts_quietly()
        return _draw(source, file_format)


def _draw(source: str, file_format: str) -> bytes:
    import pygraphviz

    with closing(pygraphviz.AGraph(string=source)) as graph:
        graph.has_layout = True
        return bytes(graph.draw(format=file_format))


@cache
def _load_fonts_quietly() -> None:
    """The bundled fontconfig is older than most systems' settings, and warns about them when it starts.

    Whatever else reaches standard error meanwhile is passed on.
    """
    with tempfile.TemporaryFile() as held, open(os.dup(_STDERR), "wb") as stderr:
        os.dup2(held.fileno(), _STDERR)
        try:
            _draw('digraph { a [pos="0,0"] }', "svg")
        finally:
            os.dup2(stderr.fileno(), _STDERR)
            held.seek(0)
            stderr.writelines(line for line in held if not line.startswith(b"Fontconfig warning:"))
