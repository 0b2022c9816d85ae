"""The commands that learn from a file: fit, steps, evaluate and report."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import gaintree
from gaintree.cli.files import PICTURES, STANDARD, check_output, emit, suffix, tested_names, training_table
from gaintree.cli.flags import (
    File,
    Fitting,
    Folds,
    Given,
    Language,
    Output,
    Reading,
    Seed,
    flag_of,
    with_flags,
)
from gaintree.cli.process import note
from gaintree.engines.files import files_for_duckdb
from gaintree.model.errors import GaintreeError

if TYPE_CHECKING:
    from gaintree.tree import Tree


@with_flags(fitting=Fitting, reading=Reading)
def fit(
    file: File,
    fitting: Given,
    reading: Given,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="PATH", help="Save the model as JSON.")
    ] = None,
) -> None:
    """Learn a tree from a table, and print it."""
    check_output(output, file)
    if output == STANDARD or suffix(output) in PICTURES:
        raise GaintreeError(
            "fit -o names the model's file, such as model.json. To draw the tree, "
            "run `gaintree show model.json -o tree.svg` next."
        )
    tree = gaintree.fit(_table(file, reading, fitting, in_memory=False), **fitting)
    _describe(tree)
    # The model is saved first, since a closed pipe ends the command.
    if output is not None:
        tree.save(output)
        note(f"Saved the model to {output}.")
    emit(str(tree))


@with_flags(fitting=Fitting, reading=Reading)
def steps(
    file: File,
    fitting: Given,
    reading: Given,
    output: Output = None,
    lang: Language = None,
    show_depth: Annotated[int | None, Option(metavar="N", help="How many levels to work.")] = None,
    show_candidates: Annotated[
        int | None, Option(metavar="N", help="How many candidates at a node get their sums.")
    ] = None,
    show_branches: Annotated[
        int | None, Option(metavar="N", help="How many branches of a split to show.")
    ] = None,
    markdown: Annotated[
        bool, Option("--markdown", help="Markdown with formulas, as -o FILE.md gives.")
    ] = False,
) -> None:
    """Show the working at each node: entropies, gains and choices."""
    check_output(output, file)
    shown = _set(show_depth=show_depth, show_candidates=show_candidates, show_branches=show_branches)
    working = gaintree.steps(_table(file, reading, fitting), **_set(lang=lang), **shown, **fitting)
    _list_set_aside(working.tree.ignored)
    emit(working.to_markdown() if markdown or suffix(output) == ".md" else str(working), output)


@with_flags(fitting=Fitting, reading=Reading)
def evaluate(
    file: File,
    fitting: Given,
    reading: Given,
    output: Output = None,
    folds: Folds = None,
    seed: Seed = None,
    model: Annotated[
        str | None, Option("--model", "-m", metavar="MODEL", help="Score this saved model on FILE instead.")
    ] = None,
) -> None:
    """Cross-validate a tree, or score a saved one on a test file."""
    check_output(output, file, *filter(None, [model]))
    if model is None:
        evaluation = gaintree.evaluate(
            _table(file, reading, fitting), **_set(folds=folds, seed=seed), **fitting
        )
        _describe(evaluation.tree)
    else:
        from gaintree.tables.files import read_for_model

        columns = {role: fitting.pop(role, None) for role in ("target", "weights")}
        if unused := (fitting | _set(folds=folds, seed=seed)).keys() - {"n_jobs", "progress"}:
            raise GaintreeError(f"{flag_of(min(unused))} does not apply to a saved model. Leave it out.")
        tree = gaintree.load(model)
        test = read_for_model(file, tree.model.schema, needed=tested_names(tree), **columns, **reading)
        note(f"Target: {columns['target'] or tree.target}")
        evaluation = gaintree.evaluate(test, tree=tree, weights=columns["weights"], **fitting)
    emit(str(evaluation), output)


@with_flags(fitting=Fitting, reading=Reading)
def report(
    file: File,
    fitting: Given,
    reading: Given,
    output: Annotated[
        str, Option("--output", "-o", metavar="PATH", help="The page to write.")
    ] = "report.html",
    folds: Folds = None,
    seed: Seed = None,
) -> None:
    """Write one HTML page with the tree, its rules and its accuracy."""
    check_output(output, file)
    from gaintree.tables.training import prepare

    table = _table(file, reading, fitting)
    roles = {role: fitting.get(role) for role in ("target", "weights", "categorical", "ignore", "keep")}
    _list_set_aside(prepare(table, **roles).ignored)
    gaintree.report(table, path=output, **_set(folds=folds, seed=seed), **fitting)
    note(f"Wrote {output}.")


def _set(**flags: Any) -> Given:
    return {name: value for name, value in flags.items() if value is not None}


def _table(file: str, reading: Given, fitting: Given, *, in_memory: bool = True) -> Any:
    """The file's table. The target is named before the work starts, so that a wrong one can be stopped."""
    from gaintree.tables.roles import assign_roles
    from gaintree.tables.sources import header_of

    fitting.setdefault("progress", True)
    if in_memory and files_for_duckdb(file):
        raise GaintreeError(
            f"Only fit and predict take a pattern, or a file too large for memory, such as {file}. "
            "Give this command one file that holds a sample of the rows."
        )
    table = training_table(file, reading, fitting)
    frame, target = header_of(table), fitting.get("target")
    roles = assign_roles(frame, target, fitting.get("weights"), ignore=fitting.get("ignore"))
    hint = " (the last column; choose another with --target)" if target is None else ""
    note(f"Target: {frame.names[roles.target]}{hint}")
    return table


def _list_set_aside(reasons: Mapping[str | int, str]) -> None:
    for name, reason in reasons.items():
        note(f"Set aside {name}: {reason}")


def _describe(tree: "Tree") -> None:
    _list_set_aside(tree.ignored)
    # A single leaf prints its notes itself.
    for remark in tree.notes if tree.n_leaves > 1 else ():
        note(f"Note: {remark}")
