"""The flags that several commands share. Each stands for the Python option of the same name."""

import csv
import functools
import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

from typer import Argument, Option

from gaintree.model.errors import GaintreeError

Given: TypeAlias = dict[str, Any]


def _flag(*names: str, value: str | None = None, help: str) -> Any:
    return Option(*names, metavar=value, help=help, show_default=False)


def _columns(name: str, help: str) -> Any:
    return _flag(name, value="COLS", help=help)


File: TypeAlias = Annotated[
    str, Argument(metavar="FILE", help="CSV, TSV, Excel, Parquet, JSON Lines or ARFF; - for standard input.")
]
ModelFile: TypeAlias = Annotated[str, Argument(metavar="MODEL", help="A model that `fit -o` saved.")]
Output: TypeAlias = Annotated[str | None, _flag("--output", "-o", value="PATH", help="Write to this file.")]
Language: TypeAlias = Annotated[str | None, _flag("--lang", value="en|zh", help="English or Chinese.")]
Folds: TypeAlias = Annotated[
    int | None, _flag("--folds", value="N", help="Folds of the cross-validation (10 by default).")
]
Seed: TypeAlias = Annotated[int | None, _flag(value="N", help="Deal the rows to the folds differently.")]


@dataclass
class Reading:
    encoding: Annotated[str | None, _flag(value="NAME", help="The file's encoding, such as gbk.")] = None
    sheet: Annotated[str | None, _flag(value="NAME", help="The sheet's name, or its number from 1.")] = None
    header: Annotated[bool | None, _flag("--header/--no-header", help="Whether a row names the columns.")] = (
        None
    )
    separator: Annotated[
        str | None, _flag("--separator", "--sep", value="CHAR", help="One character, 'tab' or 'space'.")
    ] = None
    decimal: Annotated[str | None, _flag(value=".|,", help="The decimal mark.")] = None
    dayfirst: Annotated[bool | None, _flag("--day-first/--month-first", help="How to read 01/02/2024.")] = (
        None
    )


@dataclass
class Fitting:
    target: Annotated[
        str | None, _flag("--target", "-t", value="COL", help="The column to predict (the last by default).")
    ] = None
    algorithm: Annotated[
        str | None,
        _flag("--algorithm", "-a", value="compact|id3|c45", help="By default compact; id3 for steps."),
    ] = None
    ignore: Annotated[list[str] | None, _columns("--ignore", "Columns to leave out: a,b or repeated.")] = None
    categorical: Annotated[
        list[str] | None, _columns("--categorical", "Columns to treat as categories, or 'all'.")
    ] = None
    keep: Annotated[list[str] | None, _columns("--keep", "Columns not to set aside as IDs, or 'all'.")] = None
    weights: Annotated[str | None, _flag(value="COL", help="The column with each row's weight.")] = None
    class_weight: Annotated[str | None, _flag(value="SPEC", help="'balanced', or as in yes=5,no=1.")] = None
    max_depth: Annotated[int | None, _flag(value="N", help="The most tests on a path.")] = None
    max_leaves: Annotated[int | None, _flag(value="N", help="The best tree within N leaves.")] = None
    min_leaf: Annotated[float | None, _flag(value="N", help="The fewest rows on a branch.")] = None
    min_gain: Annotated[float | None, _flag(value="X", help="The least gain worth a split.")] = None
    criterion: Annotated[str | None, _flag(value="gain|gain_ratio|gini", help="How to score a split.")] = None
    prune: Annotated[bool | None, _flag("--prune/--no-prune", help="Whether to prune the grown tree.")] = None
    confidence: Annotated[float | None, _flag(value="X", help="Lower prunes harder; at most 0.5.")] = None
    n_jobs: Annotated[
        int | None, _flag("--n-jobs", "-j", value="N", help="Threads (every core by default).")
    ] = None
    progress: Annotated[
        bool | None, _flag("--progress/--no-progress", help="Whether long work shows a progress bar.")
    ] = None
    local_rows: Annotated[
        int | None, _flag(value="N", help="Beyond memory: the most rows to fetch at once.")
    ] = None
    max_bins: Annotated[
        int | None, _flag(value="N", help="Beyond memory: the most cuts tried on a number.")
    ] = None


def with_flags(**groups: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command each group's flags. It receives those that were set, as a dict per group."""
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            for group, names in members.items():
                given = {name: arguments.pop(name) for name in names}
                arguments[group] = {
                    name: _as_option(name, value) for name, value in given.items() if value not in (None, [])
                }
            command(**arguments)

        own = [p for p in inspect.signature(command).parameters.values() if p.name not in groups]
        shared = [parameter for parameters in members.values() for parameter in parameters.values()]
        parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in own + shared]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def flag_of(option: str) -> str:
    return "--" + option.replace("_", "-")


def _as_option(name: str, value: Any) -> Any:
    if isinstance(value, list):
        names = [part for text in value for part in _parts(text)]
        return "all" if names == ["all"] and name != "ignore" else names
    if name == "class_weight" and value != "balanced":
        return _class_weights(value)
    return _decoded(value) if isinstance(value, str) else value


def _parts(text: str) -> list[str]:
    """The items of `a,b`. One that holds a comma is quoted, as in CSV."""
    return [
        part.strip() for part in next(csv.reader([_decoded(text)], skipinitialspace=True)) if part.strip()
    ]


def _class_weights(text: str) -> dict[str, float]:
    try:
        return {label.strip(): float(weight) for label, weight in (p.rsplit("=", 1) for p in _parts(text))}
    except ValueError:
        raise GaintreeError(
            f"--class-weight takes 'balanced' or a list like yes=5,no=1, not {text!r}."
        ) from None


def _decoded(argument: str) -> str:
    """Under an ASCII locale, Python leaves a Chinese argument as undecoded bytes."""
    is_undecoded = any("\udc80" <= character <= "\udcff" for character in argument)
    return os.fsencode(argument).decode(errors="replace") if is_undecoded else argument
