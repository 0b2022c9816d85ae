"""The only numba code. Arrays go in and arrays come out; no kernel allocates.
One that fills the start of an array returns that slice: without reference counts it cannot return a view.

Each kernel is a plain Python function, so that a small table can run it without waiting for the compiler.
"""
