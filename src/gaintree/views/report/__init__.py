"""One self-contained HTML page about a tree."""

from gaintree.views.report.page import page

__all__ = ["page"]
