"""The working of a fit, written out."""
