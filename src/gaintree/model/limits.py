"""The largest input that is accepted. Anything larger is refused before the work starts."""

from typing import NamedTuple

from gaintree.model.errors import GaintreeError


class Limit(NamedTuple):
    most: int
    what: str
    remedy: str

    def check(self, found: int, subject: str) -> None:
        if found > self.most:
            raise GaintreeError(
                f"{subject} has {found:,} {self.what}; the limit is {self.most:,}. {self.remedy}"
            )


ROWS = Limit(2_000_000_000, "rows", "Pass a DuckDB relation or a Spark DataFrame instead.")
COLUMNS = Limit(50_000, "columns", "Check that rows and columns are not swapped, or select fewer.")
CLASSES = Limit(10_000, "classes", "Check the target column, or merge rare classes.")
CATEGORIES = Limit(1_000_000, "categories", "Leave the column out with `ignore`, or merge rare values.")
NODES = Limit(20_000_000, "nodes", "Set `max_depth` or `min_leaf`, or use the compact algorithm.")
MODEL_BYTES = Limit(2**30, "bytes", "Set `max_depth` or `max_leaves` for a smaller tree.")
