"""The command as a real process: its imports, pipes, signals and locales."""

import os
import signal
import subprocess
import sys
import time
from subprocess import PIPE

import pytest

COMMAND = [sys.executable, "-m", "gaintree"]
CHINESE = "色泽,好瓜,备注\n青绿,是,甲\n乌黑,否,甲\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("--help", {"numpy", "pyarrow"}),
        ("fit weather.csv -o new.json", {"numba", "pandas", "sklearn", "duckdb"}),
        ("predict model.json weather.csv --proba", {"numba", "pandas", "sklearn", "duckdb"}),
        ("show model.json", {"numba", "pandas", "sklearn"}),
    ],
)
def test_common_commands_import_nothing_heavy(model, folder, arguments, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments.split()],
        capture_output=True,
        check=True,
        # With kernels in the cache, a busy machine may rightly find it quicker to load them.
        env=os.environ | {"GAINTREE_CACHE_DIR": str(folder / "cache")},
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "typer" in imported
    assert not imported & unwanted


@pytest.mark.parametrize(
    "locale", [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}]
)
def test_chinese_survives_any_locale(folder, locale):
    (folder / "西瓜.csv").write_text(CHINESE, "utf-8")
    arguments = ["fit", "西瓜.csv", "-a", "id3", "--target", "好瓜", "--ignore", "备注"]
    done = subprocess.run([*COMMAND, *arguments], capture_output=True, env=os.environ | locale)
    assert "色泽 = 青绿 → 是" in done.stdout.decode(), done.stderr


@posix_only
@pytest.mark.parametrize("arguments", ["predict model.json weather.csv", "fit weather.csv -o model.json"])
def test_a_closed_pipe_ends_quietly(model, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed:
        done = subprocess.run([*COMMAND, *arguments.split()], stdout=closed, stderr=PIPE)
    assert done.returncode == 0
    assert b"Error" not in done.stderr


def test_redirected_output_is_marked_for_excel_and_may_not_be_the_input(model, folder):
    predict = [*COMMAND, "predict", "model.json", "weather.csv"]
    with open("out.csv", "wb") as output:
        subprocess.run(predict, stdout=output, check=True)
    assert (folder / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfoutlook")
    with open("weather.csv", "ab") as output:
        assert b"same file" in subprocess.run(predict, stdout=output, stderr=PIPE).stderr


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_leaves_the_old_file_whole(model, folder, number):
    (folder / "out.csv").write_text("old")
    with subprocess.Popen(
        [*COMMAND, "predict", "model.json", "-", "-o", "out.csv"], stdin=PIPE, stderr=PIPE
    ) as process:
        while not list(folder.glob(".*.part")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(30) == 128 + number
        assert process.stderr.read() == b""
    assert (folder / "out.csv").read_text() == "old"
    assert not list(folder.glob(".*"))
