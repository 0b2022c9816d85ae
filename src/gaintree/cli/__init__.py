"""The `gaintree` command."""

from collections.abc import Sequence

from gaintree.cli.process import prepare_process


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and exit with its status."""
    prepare_process()
    # Imported only now, so that Ctrl-C is as quiet during start-up as later.
    from gaintree.cli.commands import app

    app(arguments, prog_name="gaintree")
