"""The one call into the Graphviz that pygraphviz bundles."""

import threading
from contextlib import closing

# Graphviz keeps its state in globals.
_ONE_AT_A_TIME = threading.Lock()


def render(source: str, file_format: str) -> bytes:
    """Draw a graph whose nodes and edges already have their positions."""
    import pygraphviz

    with _ONE_AT_A_TIME, closing(pygraphviz.AGraph(string=source)) as graph:
        graph.has_layout = True
        return bytes(graph.draw(format=file_format))
