"""When a compiled kernel is reused, and what it depends on in Numba."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tagger
from tagger.kernels import cache

PACKAGE = Path(tagger.__path__[0])
CALLEE = "from tagger.kernels.jit import inline\n@inline\ndef number():\n    return {}\n"
CALLER = """
from tagger.kernels.callee import number
from tagger.kernels.jit import kernel
@kernel
def answer():
    return number()
"""
SCRIPT = """
import os, tagger.kernels
tagger.kernels.__path__.append(os.getcwd())
from tagger.kernels.caller import answer
print(answer(), "reused" if answer.stats.cache_hits else "compiled")
"""


def python(*arguments, cwd=None, **variables):
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)} | variables
    return subprocess.run([sys.executable, "-B", *arguments], cwd=cwd, env=environment, capture_output=True, text=True)


def test_a_kernel_is_compiled_again_for_an_edit_to_its_callee_and_not_for_a_file_time(tmp_path):
    def run():
        result = python("-c", SCRIPT, cwd=tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        return result.stdout.strip() or result.stderr

    caller, callee = tmp_path / "caller.py", tmp_path / "callee.py"
    caller.write_text(CALLER)
    callee.write_text(CALLEE.format(1))
    assert run() == "1 compiled"
    for path in (caller, callee):
        os.utime(path, (1e9, 1e9))
    assert run() == "1 reused"
    callee.write_text(CALLEE.format(2))
    os.utime(callee, (1e9, 1e9))
    assert run() == "2 compiled"


def test_a_damaged_kernel_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    entry = cache.Entry.of("name", b"source", "build")
    cache.write(entry, b"machine code")
    assert cache.read(entry) == b"machine code"
    whole = (path := tmp_path / entry.file_name).read_bytes()
    for damaged in (b"", whole[:4], whole[:-1], whole[:-1] + b"!"):
        path.write_bytes(damaged)
        assert cache.read(entry) is None


@pytest.mark.parametrize("is_command", [False, True])
def test_without_the_jit_the_message_says_what_to_unset(tmp_path, is_command):
    tagger.train([(["Ann", "left"], ["B-PER", "O"])]).save(tmp_path / "a.model")
    (tmp_path / "a.txt").write_text("Ann left")
    load = "import sys, tagger\ntry: tagger.load('a.model')\nexcept tagger.TaggerError as error: sys.exit(str(error))"
    arguments = ["-m", "tagger", "tag", "a.model", "-i", "a.txt"] if is_command else ["-c", load]
    result = python(*arguments, cwd=tmp_path, NUMBA_DISABLE_JIT="1")
    assert result.returncode and "Traceback" not in result.stderr
    assert "cannot run under NUMBA_DISABLE_JIT" in result.stderr and "damaged" not in result.stderr


def test_only_one_file_uses_the_private_part_of_numba():
    private = re.compile(rb"numba\.core|from numba import .*\bcore\b")
    users = [path for path in PACKAGE.rglob("*.py") if private.search(path.read_bytes())]
    assert users == [PACKAGE / "kernels" / "jit.py"]
