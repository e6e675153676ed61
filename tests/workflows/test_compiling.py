import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tagger
from tagger.kernels.cache import PORTABLE

# It prints the kernels that each step had to compile, or to load from the disk.
FIRST_CALLS = """
import sys, tagger
from tagger.kernels import cache
model = tagger.load(sys.argv[1], warm=True)
cache.read = lambda entry: print(entry.kernel)
for text in "Marta left Lisbon. She flew, Marta said.", "marta left", "MARTA LEFT FOR GOOD", "":
    model.annotate(text).as_dict(), model.annotate_many([text]).table()
    model.tag(text.split()), model.spans(text.split())
"""


def command(*words, stdin="", **environment):
    result = subprocess.run(
        [sys.executable, *map(str, words)], input=stdin, env=os.environ | environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    from tagger.corpora.sample import sample

    tagger.train(sample()[0]).save(path := tmp_path_factory.mktemp("compiling") / "ner.model")
    return path


def test_a_warm_model_needs_no_further_kernel(model):
    assert command("-c", FIRST_CALLS, model).stdout == ""


@pytest.mark.skipif(PORTABLE[0] == "generic", reason="names processors of the x86-64 family")
def test_an_images_cache_serves_elsewhere_with_other_times_and_no_writing(model, tmp_path):
    command("-m", "tagger", "compile", "--portable", model, NUMBA_CACHE_DIR=str(tmp_path / "built"))
    install = tmp_path / "site"
    shutil.copytree(
        tagger.__path__[0], install / "tagger", copy_function=shutil.copy, ignore=shutil.ignore_patterns("*.kernel")
    )
    cache = Path(shutil.copytree(tmp_path / "built", tmp_path / "copied", copy_function=shutil.copy))
    for path in (*cache.iterdir(), cache):
        path.chmod(0o555)
    before = sorted(cache.iterdir())
    elsewhere = {"NUMBA_CACHE_DIR": str(cache), "NUMBA_CPU_NAME": "haswell", "PYTHONPATH": str(install)}
    result = command("-P", "-m", "tagger", "tag", model, "--to", "jsonl", stdin="Marta Okafor flew.", **elsewhere)
    assert '"label": "PER"' in result.stdout and result.stderr == ""
    assert sorted(cache.iterdir()) == before
