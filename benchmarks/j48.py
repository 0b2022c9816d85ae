"""Run Weka's J48, from Debian's `weka` package, on a DataFrame."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

JAR = Path("/usr/share/java/weka.jar")
IS_INSTALLED = JAR.exists() and bool(shutil.which("java"))


def write_arff(table, path):
    header, cells = ["@relation table"], {}
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column) and name != table.columns[-1]:
            kind, cells[name] = "numeric", column
        else:
            spelling = {value: repr(str(value)) for value in sorted(column.dropna().unique())}
            kind, cells[name] = "{" + ",".join(spelling.values()) + "}", column.astype(object).map(spelling)
        header.append(f"@attribute {str(name)!r} {kind}")
    rows = pd.DataFrame(cells).to_csv(sep="\t", header=False, index=False, na_rep="?", quoting=3)
    path.write_text("\n".join([*header, "@data", rows]), encoding="utf-8")


def run(table, *options, timeout=None):
    """What J48 prints, which includes its tree."""
    with tempfile.TemporaryDirectory() as folder:
        train, test = Path(folder, "train.arff"), Path(folder, "test.arff")
        write_arff(table, train)
        text = train.read_text(encoding="utf-8")
        # A one-row test set stops Weka from cross-validating.
        test.write_text(text[: text.index("\n", text.index("@data") + 6)], encoding="utf-8")
        command = [
            "java",
            "-Xmx12g",
            "-Xss64m",
            "-cp",
            JAR,
            "weka.classifiers.trees.J48",
            "-t",
            train,
            "-T",
            test,
        ]
        return subprocess.check_output([*command, *options], encoding="utf-8", timeout=timeout)


def build_seconds(table, timeout=None):
    """The time that Weka itself reports for building, without starting Java or reading the file."""
    return float(re.search(r"Time taken to build model: ([\d.]+)", run(table, timeout=timeout))[1])
