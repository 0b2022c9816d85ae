"""What the benchmarks share: a timer, and a table that prints as it is measured."""

import time


def best_seconds(call, budget=0.3, most=200):
    """The quickest of as many calls as fit in the budget, and the last result."""
    best, spent = float("inf"), 0.0
    for _ in range(most):
        started = time.perf_counter()
        result = call()
        best, spent = min(best, elapsed := time.perf_counter() - started), spent + elapsed
        if spent > budget:
            break
    return best, result


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def times(ratio):
    return f"{ratio:.1f}×" if ratio < 20 else f"{ratio:,.0f}×"


def print_head(*titles):
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
