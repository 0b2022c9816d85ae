"""The predict command: a file's rows go out as they came in, with the model's answers beside them."""

from contextlib import closing
from typing import Annotated

from typer import Option

import gaintree
from gaintree.cli.files import check_output, destination, is_redirected, suffix
from gaintree.cli.flags import File, Given, ModelFile, Reading, with_flags
from gaintree.engines.files import files_matching
from gaintree.model.errors import GaintreeError

_UNWRITABLE = (".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".arff", ".gz", ".zip")


@with_flags(reading=Reading)
def predict(
    model: ModelFile,
    file: File,
    reading: Given,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="PATH", help="Write to this .csv, .tsv or .parquet file."),
    ] = None,
    proba: Annotated[bool, Option("--proba", help="Add each class's probability.")] = False,
    explain: Annotated[bool, Option("--explain", help="Add the rule that each row followed.")] = False,
) -> None:
    """Write a file's rows as CSV, with a prediction added to each."""
    from gaintree.cli.answers import answered
    from gaintree.tables.files.output import write_csv, write_parquet

    check_output(output, model, file)
    if suffix(output) in _UNWRITABLE:
        raise GaintreeError(
            f"Cannot write {output}. Name a .csv file, which Excel opens, or a .tsv or .parquet."
        )
    tree = gaintree.load(model)
    batches = answered(tree, files_matching(file), reading, proba=proba, explain=explain)
    with closing(batches), destination(output) as stream:
        if suffix(output) == ".parquet":
            write_parquet(batches, stream)
        else:
            # A program at the end of a pipe would take the mark for part of the first name.
            is_file = output not in (None, "-") or is_redirected()
            write_csv(
                batches, stream, separator="\t" if suffix(output) == ".tsv" else ",", marks_utf8=is_file
            )
