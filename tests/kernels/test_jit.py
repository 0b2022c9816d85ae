"""When kernels are compiled, where they are kept, and stopping them."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import WEATHER, require

import gaintree as gt

TRANSPOSE = """
import numpy as np
from gaintree.kernels.packing import transpose
turned = np.empty((2, 1), np.uint8)
transpose.compiled(np.array([[1, 2]], np.uint8), turned)
print(turned.ravel().tolist())
"""


def python(script, **environment):
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_importing_gaintree_imports_no_library():
    assert python("import sys, gaintree; print({'numpy', 'pandas', 'numba'} & set(sys.modules))") == "set()"


def test_a_textbook_table_never_waits_for_the_compiler(tmp_path):
    script = f"""
import sys, gaintree
for algorithm in ("id3", "c45", "compact"):
    gaintree.fit({str(WEATHER)!r}, algorithm=algorithm).predict({str(WEATHER)!r})
print({{"numba", "sklearn"}} & set(sys.modules))"""
    assert python(script, GAINTREE_CACHE_DIR=str(tmp_path)) == "set()"


def test_kernels_run_where_nothing_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert python(TRANSPOSE, GAINTREE_CACHE_DIR=str(tmp_path / "file" / "cache")) == "[1, 2]"


def test_a_change_to_any_kernel_file_leaves_the_cached_code_unused(tmp_path):
    package = shutil.copytree(Path(gt.__file__).parent, tmp_path / "site" / "gaintree")
    environment = {"PYTHONPATH": str(package.parent), "GAINTREE_CACHE_DIR": str(tmp_path / "cache")}
    assert python(TRANSPOSE, **environment) == "[1, 2]"
    assert list((tmp_path / "cache").glob("*/*/packing.transpose-*.nbi"))
    compiler = package / "kernels" / "compiler.py"
    compiler.write_text(compiler.read_text().replace("np.uint64(index)", "np.uint64(0)"))
    assert not python(TRANSPOSE, **environment).startswith("[1, 2]")


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_a_fit_that_would_take_hours(n_jobs):
    require(os.name == "posix", "POSIX signals")
    script = f"""
import numpy as np, gaintree
from gaintree.learning.progress import Progress
Progress.__call__ = lambda *_: print("growing", flush=True)
rows = np.arange(2_000_000)
gaintree.fit({{"x": rows, "y": rows % 2}}, algorithm="id3", n_jobs={n_jobs})"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as fit:
        try:
            assert fit.stdout.readline().strip() == b"growing"
            fit.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in fit.communicate(timeout=60)[1]
        finally:
            fit.kill()
