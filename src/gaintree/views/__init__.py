"""Ways to read, draw, export and store a fitted model."""
