import subprocess
import sys

import pytest

import tagger
from tagger.engine import learners
from tagger.engine.learners.learner import all_learners

MODULE = """
from tagger.engine.learners import perceptron
from tagger.engine.learners.learner import Learner

LEARNERS = [Learner("mine", None, perceptron.learn, {"iterations": (1, 2)}, options=("iterations",))]
"""


@pytest.fixture
def added_learner(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MODULE)
    monkeypatch.setattr(learners, "__path__", [*learners.__path__, str(tmp_path)])
    all_learners.cache_clear()
    yield "mine"
    all_learners.cache_clear()


def test_one_module_adds_a_learner_for_tokens_and_documents(added_learner):
    sentences, documents = [(["Ann", "left"], ["B-PER", "O"])] * 4, [("good", "yes"), ("bad", "no")] * 4
    assert tagger.train(sentences, algorithm=added_learner).tag(["Ann", "left"]) == ["B-PER", "O"]
    assert tagger.train(documents, task="categorize", algorithm=added_learner).categorize("bad") == "no"
    trials = tagger.tune(sentences, algorithm=added_learner, folds=2).trials
    assert [trial.options for trial in trials] == [{"iterations": 1}, {"iterations": 2}]


def test_finding_the_learners_imports_no_heavy_library():
    program = "import sys; from tagger.engine.learners.learner import all_learners; all_learners(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"sklearn", "sklearn_crfsuite", "scipy.sparse"}.isdisjoint(modules)
