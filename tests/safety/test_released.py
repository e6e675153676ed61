"""A model of each kind that the first release saved, in format 1, gives what it gave then."""

import json

import pytest

import tagger
from tests.safety.released.record import FOLDER, KINDS, output


@pytest.mark.parametrize("is_saved_again", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_released_model_gives_the_output_that_it_gave(kind, is_saved_again, tmp_path):
    recorded = json.loads((FOLDER / f"{kind}.json").read_text(encoding="utf-8"))
    model = tagger.load(FOLDER / f"{kind}.model")
    if is_saved_again:
        model.save(tmp_path / "model")
        model = tagger.load(tmp_path / "model")
    answers, figures = output(kind, model, recorded["texts"])
    assert answers == recorded["answers"]
    assert figures == pytest.approx(recorded["figures"], abs=1e-4)
