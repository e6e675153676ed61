import pytest

from tagger import TaggerError
from tagger.opennlp.params import NAME_FINDER_PARAMS, Params


def read(folder, text, defaults=None):
    (folder / "params").write_bytes(text.encode())
    return Params.read(folder / "params", defaults)


def test_a_file_as_people_type_it(tmp_path):
    text = "\ufeff# Tuned\r\nalgorithm = maxent_qn \r\nL1Cost: 0.5\r\nCUTOFF=2\r\nUseAverage=False\r\n"
    assert read(tmp_path, text) == Params("MAXENT_QN", cutoff=2, l1_cost=0.5, use_average=False)


def test_the_name_finders_defaults_apply_each_on_its_own(tmp_path):
    assert read(tmp_path, "Algorithm=MAXENT", NAME_FINDER_PARAMS) == Params("MAXENT", iterations=300, cutoff=0)


def test_a_misspelled_key_is_reported(tmp_path, caplog):
    assert read(tmp_path, "Cutoff=1\nIteration=3") == Params(cutoff=1)
    assert "Iteration" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Algorithm=PERCEPTRON_SEQUENCE", "PERCEPTRON_SEQUENCE is not supported"),
        ("DataIndexer=OnePassRealValue", "DataIndexer=OnePassRealValue is not supported"),
        ("Iterations=0", "Iterations must be from 1"),
        ("Cutoff=" + "9" * 400, "Cutoff must be from 0"),
        ("LLThreshold=nan", "LLThreshold must be from"),
        ("Cutoff=2.5", "Cutoff must be a whole number"),
        ("Smoothing=yes", "Smoothing must be true or false"),
        ("Smoothing=true\nGaussianSmoothing=true", "exclude each other"),
        ("The dog barks", "not a training parameter"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes_are_named(tmp_path, text, message):
    with pytest.raises(TaggerError, match=f"params: .*{message}"):
        read(tmp_path, text)
