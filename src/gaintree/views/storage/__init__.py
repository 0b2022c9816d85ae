"""The model file: versioned JSON, described in docs/model-format.md."""

import json
import os
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from gaintree.model import limits
from gaintree.model.errors import GaintreeError
from gaintree.model.fitted import Model
from gaintree.model.settings import Settings
from gaintree.tables.writing import replacing
from gaintree.views.storage.checks import Damage, expect, field, items
from gaintree.views.storage.nodes import read_nodes, write_nodes
from gaintree.views.storage.schema import read_schema, write_schema

FORMAT = "gaintree"
VERSION = 1
_MOST_SMOOTHING = 1e6


def save(model: Model, path: str | os.PathLike[str]) -> None:
    """Write the model, leaving an existing file whole if that fails."""
    limits.NODES.check(len(model.nodes), "The tree")
    document = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(model.settings),
        **write_schema(model.schema),
        "smoothing": model.smoothing,
        "binned": model.binned,
        "notes": model.notes,
        **write_nodes(model.nodes),
    }
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
    lines = ",\n".join(f' "{key}": {encode(value)}' for key, value in document.items())
    # Half a surrogate pair has no UTF-8 form; its backslash form is the JSON escape.
    content = f"{{\n{lines}\n}}\n".encode(errors="backslashreplace")
    limits.MODEL_BYTES.check(len(content), "The model file")
    with replacing(path) as stream:
        stream.write(content)


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model, and check all of it: the kernels index its arrays without checking bounds."""
    name = os.fspath(path)
    document = _parse(_read(name), name)
    try:
        version = field(document, "version", int)
        if version > VERSION:
            raise GaintreeError(
                f"{name} is in model format version {version}, newer than the version {VERSION} that this "
                "gaintree reads. Upgrade gaintree."
            )
        expect(version == VERSION, f"there is no format version {version}")
        return _model(document)
    except Damage as damage:
        raise GaintreeError(
            f"The model file {name} is damaged: {damage}. Restore it from a copy, or fit the tree again."
        ) from None


def _read(name: str) -> bytearray:
    content = bytearray()
    try:
        with Path(name).expanduser().open("rb") as stream:
            limits.MODEL_BYTES.check(os.fstat(stream.fileno()).st_size, name)
            # A pipe tells its size only as it is read.
            while block := stream.read(2**20):
                content += block
                limits.MODEL_BYTES.check(len(content), name)
    except OSError as error:
        raise GaintreeError(f"Cannot read the model file {name}: {error.strerror or error}.") from error
    return content


def _parse(content: bytearray, name: str) -> dict[str, Any]:
    remedy = "Pass a file written by `tree.save` or `gaintree fit -o`."
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise GaintreeError(
            f"{name} is damaged, or is not a gaintree model file: it is not valid JSON ({error}). {remedy}"
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise GaintreeError(f"{name} is not a gaintree model file. {remedy}")
    return document


def _model(document: dict[str, Any]) -> Model:
    schema = read_schema(document)
    smoothing = field(document, "smoothing", int, float)
    expect(0 <= smoothing <= _MOST_SMOOTHING, "'smoothing' is out of range")
    binned = items(document, "binned", int)
    expect(all(0 <= place < len(schema.features) for place in binned), "'binned' lists an unknown feature")
    settings, notes = _settings(field(document, "settings", dict)), items(document, "notes", str)
    nodes = read_nodes(document, schema)
    model = Model(schema, settings, nodes, float(smoothing), tuple(binned), tuple(notes))
    expect(not (smoothing and model.blends), "it both smooths and blends")
    return model


def _settings(stored: dict[str, Any]) -> Settings:
    options = {
        option.name: field(stored, option.name, str, bool, int, float, type(None))
        for option in fields(Settings)
        if option.name in stored
    }
    try:
        return Settings.of(options.pop("algorithm", None), **options)
    except (GaintreeError, OverflowError) as error:
        raise Damage(f"its settings are wrong ({error})") from None
