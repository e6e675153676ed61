import json

import numpy as np
import pytest

import tagger
from tagger.cli.app import run


@pytest.mark.parametrize(("name", "value"), [("threshold", 0.8), ("bias", 4), ("bias", -4)])
def test_tag_and_evaluate_steer_as_the_library_does(files, capsys, name, value):
    model, data, option = files / "ner.model", files / "test.conll", [f"--{name}", str(value)]
    loaded, corpus = tagger.load(model), tagger.read(data)
    found = loaded.find(corpus, **{name: value})
    assert np.sign(len(found) - len(loaded.find(corpus))) == (1 if value > 1 else -1)

    assert run(["tag", str(model), "-i", str(data), "--to", "jsonl", *option]) == 0
    spans = [span for line in capsys.readouterr().out.splitlines() for span in json.loads(line)["spans"]]
    assert [span["confidence"] for span in spans] == pytest.approx(found.confidences, abs=1e-4)

    assert run(["tag", str(model), "-i", str(data), "--to", "opennlp", *option]) == 0
    assert capsys.readouterr().out.count("<END>") == len(found)

    assert run(["evaluate", str(model), str(data), "--json", *option]) == 0
    assert json.loads(capsys.readouterr().out) == loaded.evaluate(corpus, **{name: value}).as_dict()
