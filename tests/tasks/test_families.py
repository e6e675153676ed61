import ast
import io
import pickle
from pathlib import Path

import pytest

import tagger

DATA = {
    "ner": (tagger.Model, lambda: [(["Ann", "left"], ["B-PER", "O"])]),
    "tokenize": (tagger.Segmenter, lambda: tagger.read_segments(io.BytesIO(b"Ann left<SPLIT>.\n"), "tokenize")),
    "categorize": (tagger.Categorizer, lambda: [("good", "yes"), ("bad", "no")]),
    "parse": (tagger.Parser, lambda: tagger.read_trees(io.BytesIO(b"(S (NP (N Ann)) (VP (V left)))"))),
}


@pytest.mark.parametrize("task", DATA)
def test_every_kind_of_model_has_the_same_members(task, tmp_path):
    kind, data = DATA[task]
    model = tagger.train(data(), task=task, iterations=3)
    model.save(tmp_path / "model")
    for copy in (model, tagger.load(tmp_path / "model", kind=kind), pickle.loads(pickle.dumps(model))):
        assert type(copy) is kind and repr(copy).startswith(f"<{kind.__name__}: {task}, ")
        assert [row["iteration"] for row in copy.history] == [1, 2, 3] and copy.labels == model.labels
        assert copy.evaluate(data(), threads=1).headline == 1
    with pytest.raises(tagger.TaggerError, match=f"for the task {task}, and not a"):
        tagger.load(tmp_path / "model", kind=tagger.Parser if task == "ner" else tagger.Model)
    assert hasattr(model, "tag") == isinstance(model, tagger.Model) == (task == "ner")


def test_type_checkers_see_the_public_names():
    source = ast.parse(Path(tagger.__file__).read_text())
    imports = [node for node in ast.walk(source) if isinstance(node, ast.ImportFrom)]
    assert sorted(name.asname for node in imports for name in node.names if name.asname) == tagger.__all__


@pytest.mark.parametrize(
    ("call", "further"),
    {"explain": ["Ann"], "export": ["x.bin"], "inspect": [], "prune": [9], "report": [0], "suggest": ["a", 1]}.items(),
)
def test_a_path_is_not_taken_for_a_model(call, further):
    with pytest.raises(tagger.TaggerError, match=f"{call} takes a model, not str. Open one with `load`"):
        getattr(tagger, call)("ner.model", *further)
