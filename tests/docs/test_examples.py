"""Every example of the manual runs, and prints what the page shows."""

import os
import re
import shutil
import subprocess
import sysconfig
from itertools import pairwise

import pytest
from docs.pages import each_page, tokens
from support import PROJECT, require

from gaintree.views.picture.fonts import families, font_advice


def assert_shows(shown, printed):
    """A page may leave lines out, and cut one short with an ellipsis."""
    remaining = (line.rstrip() for line in printed.splitlines())
    for line in filter(None, map(str.rstrip, shown.splitlines())):
        start, n_cuts = re.subn(r"\s*(…|\.\.\.)$", "", line)
        if start:
            is_found = any(real.startswith(start) if n_cuts else real == line for real in remaining)
            assert is_found, f"The page shows {line!r}, but the output is:\n{printed}"


def run_console(block):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    for command, shown in re.findall(r"^\$ (gaintree(?:\\\n|.)*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        done = subprocess.run(
            command,
            shell=True,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        assert_shows(shown, done.stdout)


@each_page
def test_the_examples_run_in_order(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for block, following in pairwise([*tokens(page), None]):
        if block.info in ("python", "console") and re.search(r"\.(png|pdf)\b", block.content):
            require(font_advice([block.content], families(None)) is None, "a font for the page's pictures")
        if block.info == "console":
            run_console(block.content)
        elif block.info == "python":
            # Padded, so that a traceback gives the page's own line numbers.
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)
            printed = capsys.readouterr().out
            if printed and following and following.info == "text":
                assert_shows(following.content, printed)


@pytest.mark.parametrize("shown", ["one\nfour", "three\none", "tw"])
def test_output_that_differs_from_the_page_is_caught(shown):
    assert_shows("one\n…\nth…", "one\ntwo\nthree")
    with pytest.raises(AssertionError, match="The page shows"):
        assert_shows(shown, "one\ntwo\nthree")
