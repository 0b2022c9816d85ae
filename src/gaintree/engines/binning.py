"""Quantile bins for columns with too many distinct numbers.

Ranges are counted exactly and the crowded ones divided, so the partitioning does not change the bins.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gaintree.engines.blocks import Blocks
from gaintree.engines.drafts import Draft, Piece
from gaintree.engines.survey import as_quantities
from gaintree.learning.growth import Report
from gaintree.model.nodes import Array, spans

_MOST_SCANS = 5
# A crowded range is divided into this many parts for each bin's worth of rows, or more if few are crowded.
_PARTS_PER_BIN = 4
_PARTS_TO_SPARE = 1 << 13
# The first ranges are four to each power of two.
_FIRST_STEP = 1 << 50
_SIGN = np.uint64(1 << 63)


class Bins(NamedTuple):
    """Ascending ranges, each with the lowest and the highest number in it."""

    lows: Array
    highs: Array
    n_rows: Array


def wide_numbers(values: Any) -> tuple[Array, Array]:
    """An Arrow array of quantities as 64-bit numbers, and which of them are known."""
    cells = as_quantities(values)
    numbers = cells.numbers.astype(f"{cells.numbers.dtype.kind}8")
    if numbers.dtype.kind == "f":
        # Adding zero turns -0.0 into 0.0.
        numbers += 0.0
        return numbers, ~np.isnan(numbers)
    return numbers, np.ones(len(numbers), bool) if cells.missing is None else ~cells.missing


def quantile_bins(
    drafts: Blocks[Draft], samples: Mapping[int, Any], max_bins: int, report: Report
) -> dict[int, Bins]:
    """Bins for the columns that `samples` has some values of, by their place in a draft."""
    edges = {slot: _first_edges(wide_numbers(sample)[0].dtype) for slot, sample in samples.items()}
    ranges: dict[int, Bins] = {}
    for scan in range(_MOST_SCANS):
        if not edges:
            break
        counted = drafts.fold(partial(_count, edges), _merge, partial(_report_scan, report, scan))
        ranges |= {slot: Bins(*(part[own.n_rows > 0] for part in own)) for slot, own in counted.items()}
        finer = {slot: _finer_edges(ranges[slot], max_bins) for slot in edges}
        edges = {slot: own for slot, own in finer.items() if len(own) > len(ranges[slot].lows)}
    return {slot: _of_equal_size(own, max_bins) for slot, own in ranges.items()}


def _report_scan(report: Report, scan: int, share: float) -> None:
    """Each scan gets half of what is left of the bar, since there is no telling how many will follow."""
    report(1 - 0.5**scan * (1 - share / 2))


def _bounds(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    return (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def _first_edges(dtype: np.dtype[Any]) -> Array:
    sizes = np.arange(0, np.float64(np.inf).view(np.int64), _FIRST_STEP).view(np.float64)
    grid, (lowest, highest) = np.concatenate([-sizes, sizes]), _bounds(dtype)
    return np.unique(np.append(grid[(lowest < grid) & (grid < highest)].astype(dtype), dtype.type(lowest)))


def _count(edges: Mapping[int, Array], drafts: Iterator[Draft]) -> dict[int, Bins]:
    counted = {}
    for slot, own in edges.items():
        lowest, highest = _bounds(own.dtype)
        counted[slot] = Bins(np.full_like(own, highest), np.full_like(own, lowest), np.zeros(len(own), int))
    for draft in drafts:
        for slot, (lows, highs, n_rows) in counted.items():
            numbers = _ascending(draft.pieces[slot])
            bounds = np.append(numbers.searchsorted(edges[slot]), len(numbers))
            held = np.flatnonzero(np.diff(bounds))
            lows[held] = np.minimum(lows[held], numbers[bounds[held]])
            highs[held] = np.maximum(highs[held], numbers[bounds[held + 1] - 1])
            n_rows += np.diff(bounds)
    return counted


def _ascending(piece: Piece) -> Array:
    numbers, is_known = wide_numbers(piece.unpacked())
    numbers = numbers if is_known.all() else numbers[is_known]
    numbers.sort()
    return numbers


def _merge(first: dict[int, Bins], second: dict[int, Bins]) -> dict[int, Bins]:
    return {
        slot: Bins(
            np.minimum(own.lows, second[slot].lows),
            np.maximum(own.highs, second[slot].highs),
            own.n_rows + second[slot].n_rows,
        )
        for slot, own in first.items()
    }


def _finer_edges(ranges: Bins, max_bins: int) -> Array:
    """The ranges' own edges, and more within each that has several numbers and over a bin's share of rows."""
    fullness = ranges.n_rows * (max_bins / ranges.n_rows.sum())
    crowded = np.flatnonzero((fullness > 1) & (ranges.lows < ranges.highs))
    low, high = _ranks(ranges.lows[crowded]), _ranks(ranges.highs[crowded])
    wanted = np.maximum(_PARTS_PER_BIN * fullness[crowded], max(_PARTS_TO_SPARE / max(len(crowded), 1), 2))
    n_parts = np.minimum(wanted.astype(np.uint64), high - low)
    sizes = n_parts.astype(np.int64)
    steps = spans(np.ones_like(sizes), sizes).astype(np.uint64)
    offsets = steps * np.repeat((high - low) // n_parts, sizes)
    return np.union1d(ranges.lows, _of_ranks(np.repeat(low, sizes) + offsets, ranges.lows.dtype))


def _ranks(numbers: Array) -> Array:
    """Each number's place among all that its type can hold, so that infinities and outliers need no care."""
    bits = numbers.view(np.uint64)
    if numbers.dtype.kind == "f":
        return np.where(bits & _SIGN, ~bits, bits | _SIGN)
    return bits ^ _SIGN if numbers.dtype.kind == "i" else bits


def _of_ranks(ranks: Array, dtype: np.dtype[Any]) -> Array:
    if dtype.kind == "f":
        return np.where(ranks & _SIGN, ranks ^ _SIGN, ~ranks).view(dtype)
    return (ranks ^ _SIGN if dtype.kind == "i" else ranks).view(dtype)


def _of_equal_size(ranges: Bins, max_bins: int) -> Bins:
    """A range goes to the bin that its middle falls in, which leaves a very common number a bin to itself."""
    middles = np.cumsum(ranges.n_rows) - ranges.n_rows / 2
    places = (middles * (max_bins / ranges.n_rows.sum())).astype(np.int64)
    firsts = np.flatnonzero(np.diff(places, prepend=-1))
    lasts = np.append(firsts[1:], len(places)) - 1
    return Bins(ranges.lows[firsts], ranges.highs[lasts], np.add.reduceat(ranges.n_rows, firsts))
