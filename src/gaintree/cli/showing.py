"""The show command: a saved model in each of its forms."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import gaintree
from gaintree.cli.files import PICTURES, check_output, destination, emit, suffix, tested_names
from gaintree.cli.flags import Language, ModelFile, Output, flag_of
from gaintree.cli.process import note
from gaintree.model.errors import GaintreeError, unknown

if TYPE_CHECKING:
    from gaintree.tree import Tree

_DRAWING = ("max_depth", "max_leaves", "empty_branches", "direction", "lang", "highlight", "font")
# The options that each form takes.
_FORMS = {
    "text": ("max_depth", "empty_branches"),
    "dict": (),
    "rules": (),
    "sql": ("dialect",),
    "python": (),
    "dot": _DRAWING,
    "mermaid": _DRAWING[:-1],
}
_FORM_OF_SUFFIX = {
    ".csv": "rules",
    ".sql": "sql",
    ".py": "python",
    ".dot": "dot",
    ".gv": "dot",
    ".mmd": "mermaid",
}


def show(
    model: ModelFile,
    form: Annotated[
        str | None,
        Option("--as", metavar="FORM", help=f"{', '.join(_FORMS)}. By default text, or as -o suggests."),
    ] = None,
    output: Output = None,
    dialect: Annotated[
        str | None, Option(metavar="NAME", help="SQL for duckdb (the default), sqlite, postgres or spark.")
    ] = None,
    max_depth: Annotated[int | None, Option(metavar="N", help="Fold the tree below this depth.")] = None,
    max_leaves: Annotated[
        int | None, Option(metavar="N", help="Fold a picture to N boxes at its foot.")
    ] = None,
    empty_branches: Annotated[
        bool | None, Option("--empty-branches", help="Also show values that no training row took.")
    ] = None,
    direction: Annotated[str | None, Option(metavar="down|right", help="Which way a picture grows.")] = None,
    highlight: Annotated[
        str | None, Option(metavar="FILE", help="Mark in a picture the path of this file's first row.")
    ] = None,
    font: Annotated[str | None, Option(metavar="NAME", help="A picture's font family.")] = None,
    lang: Language = None,
) -> None:
    """Print a saved tree, export it, or draw it.

    To draw it, pass -o tree.svg, tree.png or tree.pdf.
    """
    check_output(output, model, *filter(None, [highlight]))
    is_picture = suffix(output) in PICTURES
    if is_picture and form is not None:
        raise GaintreeError(f"-o {output} draws a picture, which --as {form} is not. Leave one of them out.")
    form = form or _FORM_OF_SUFFIX.get(suffix(output), "sql" if dialect else "text")
    if form not in _FORMS:
        raise unknown("form", form, list(_FORMS))
    if form == "text" and suffix(output) in (".jpg", ".jpeg", ".gif", ".html"):
        raise GaintreeError(
            f"Cannot draw {output}. Choose from {', '.join(PICTURES)}, or run `gaintree report`."
        )
    flags = (max_depth, max_leaves, empty_branches, direction, lang, highlight, font, dialect)
    options: dict[str, Any] = {
        name: value for name, value in zip((*_DRAWING, "dialect"), flags, strict=True) if value is not None
    }
    if unused := options.keys() - (_DRAWING if is_picture else _FORMS[form]):
        what = "a picture" if is_picture else f"--as {form}"
        raise GaintreeError(f"{flag_of(min(unused))} does not apply to {what}. Leave it out.")
    tree = gaintree.load(model)
    if highlight is not None:
        options["highlight"] = _first_row(tree, highlight)
    if is_picture:
        tree.plot(output, **options)
        note(f"Wrote {output}.")
    elif form == "rules":
        _show_rules(tree, output)
    elif form == "dict":
        emit(_dict_source(tree.to_dict()), output)
    else:
        emit(getattr(tree, f"to_{form}")(**options), output)


def _first_row(tree: "Tree", file: str) -> dict[str, Any]:
    from gaintree.tables.files import stream_for_model

    for batch in stream_for_model(file, tree.model.schema, needed=tested_names(tree)):
        for row in batch.inputs[:1].to_pylist():
            return dict(row)
    raise GaintreeError(f"{file} has no row to highlight.")


def _show_rules(tree: "Tree", output: str | None) -> None:
    from gaintree.model.wording import share_text, value_text, weight_text

    rules = tree.rules()
    if suffix(output) == ".csv":
        import pyarrow as pa

        from gaintree.tables.files.output import write_csv

        table = pa.Table.from_pandas(rules.astype({"prediction": str}), preserve_index=False)
        with destination(output) as stream:
            write_csv([table], stream, separator=",", marks_utf8=True)
        return
    columns = rules[["rule", "prediction", "rows", "confidence"]].itertuples(index=False, name=None)
    lines = [
        f"{rule} → {value_text(label)}  (rows: {weight_text(rows)}, confidence: {share_text(confidence)})"
        for rule, label, rows, confidence in columns
    ]
    emit("\n".join(lines), output)


def _dict_source(nested: Any) -> str:
    """The dict as `repr` writes it. `repr` itself recurses, and fails on a deep tree."""
    parts, pending = [], [nested if isinstance(nested, dict) else repr(nested)]
    while pending:
        item = pending.pop()
        if not isinstance(item, dict):
            parts.append(item)
            continue
        pending.append("}")
        for place, (key, value) in reversed(list(enumerate(item.items()))):
            pending += [
                value if isinstance(value, dict) else repr(value),
                f"{', ' if place else '{'}{key!r}: ",
            ]
    return "".join(parts)
