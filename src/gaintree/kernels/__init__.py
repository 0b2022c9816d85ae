"""The only numba code: count, score, split and route. Arrays in, arrays out."""
