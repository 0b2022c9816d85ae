"""A package, so that `views` means this folder and not benchmarks/views.py."""
