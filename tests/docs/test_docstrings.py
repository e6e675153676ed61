"""What `help` and `dir` show of the public names."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tagger
from tagger.engine.options import DECLARED, WIDEST_BEAM, Options
from tagger.kernels.features.program import BLOCK

KINDS = [tagger.Model, tagger.Segmenter, tagger.Categorizer, tagger.Parser, tagger.Pipeline]
DOCS = Path(__file__).parents[2] / "docs"
CALLS = [tagger.train, tagger.load, tagger.read_segments, tagger.read_trees, tagger.score_trees] + [
    member
    for kind in (*KINDS, tagger.Annotation, tagger.Annotations)
    for name, member in inspect.getmembers(kind, inspect.isfunction)
    if not name.startswith("_") and member.__module__.startswith("tagger")
]
EXAMPLES = [
    test
    for name in tagger.__all__
    for test in doctest.DocTestFinder().find(getattr(tagger, name), name, globs={"tagger": tagger})
    if test.examples
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda test: test.name)
def test_example_gives_what_it_shows(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example.globs = {**vars(inspect.getmodule(getattr(tagger, example.name.partition(".")[0]))), "tagger": tagger}
    assert doctest.DocTestRunner(verbose=False).run(example).failed == 0


def test_main_calls_have_examples():
    assert {"train", "load", "Pipeline", "Model.tag", "Parser.parse"} <= {test.name for test in EXAMPLES}


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.__qualname__)
def test_docstring_has_each_parameter_its_default_and_the_result(call):
    signature, text = inspect.signature(call), inspect.getdoc(call)
    described = dict(re.findall(r"^    \**(\w+): (.*(?:\n {8}.*)*)", text, re.MULTILINE))
    parameters = {name: each for name, each in signature.parameters.items() if name != "self"}
    assert list(described) == list(parameters)
    assert all("default" in described[name] for name, each in parameters.items() if each.default is not each.empty)
    assert ("Returns:" in text) == (signature.return_annotation is not None)


@pytest.mark.parametrize("kind", KINDS)
def test_the_manual_names_every_public_member(kind):
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md") if page.name != "architecture.md")
    fields = vars(kind(rules={"A": "a"})) if kind is tagger.Pipeline else kind.__dataclass_fields__
    public = {name for name in (*dir(kind), *fields) if not name.startswith("_")}
    assert {name for name in public if not re.search(rf"(`|\w\.){name}\b", manual)} == set()


def test_train_takes_every_declared_option():
    parameters = inspect.signature(tagger.train).parameters
    assert all(parameters[name].default == Options._field_defaults[name] for name in DECLARED)
    assert WIDEST_BEAM <= BLOCK


def test_help_lists_the_options_without_numpy():
    code = "import sys; from tagger.cli.app import run; run(['train', '--help']); assert 'numpy' not in sys.modules"
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert all(f"--{name.replace('_', '-')} {each.metavar}" in shown for name, each in DECLARED.items())
