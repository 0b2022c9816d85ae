"""The tree as a picture: nodes are chosen (folding), worded (diagram), placed (layout) and drawn."""

from gaintree.views.picture.dot import to_dot
from gaintree.views.picture.drawing import Picture, plot
from gaintree.views.picture.mermaid import to_mermaid
from gaintree.views.picture.options import Options

__all__ = ["Options", "Picture", "plot", "to_dot", "to_mermaid"]
