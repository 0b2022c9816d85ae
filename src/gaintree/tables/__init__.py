"""Frames and files in, schema and codes out."""
