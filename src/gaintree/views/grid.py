"""A small table as aligned text."""

from collections.abc import Sequence

from rich.cells import cell_len


def grid(rows: Sequence[Sequence[str]], alignment: str) -> list[str]:
    """`alignment` has `<` or `>` for each column. Widths are in terminal cells: Chinese takes two."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if side == "<" else gap + cell

    return ["  ".join(map(padded, row, widths, alignment)).rstrip() for row in rows]
