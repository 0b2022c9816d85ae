"""Grow, prune and predict: the Python that steers the kernels."""
