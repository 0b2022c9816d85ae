"""The commands. Each imports the library only when it runs, so that help is instant."""

from typing import Annotated

import typer

from gaintree import __version__
from gaintree.cli import learning, predicting, showing
from gaintree.cli.process import guarded

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    # Importing rich to draw the help would take longer than all the rest.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Start with: gaintree fit table.csv --target COLUMN -o model.json",
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"gaintree {__version__}")
        raise typer.Exit


@app.callback()
def _gaintree(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Learn readable decision trees from a table."""


for _command in (
    learning.fit,
    predicting.predict,
    showing.show,
    learning.steps,
    learning.evaluate,
    learning.report,
):
    app.command()(guarded(_command))
