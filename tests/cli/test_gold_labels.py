"""`evaluate` scores the gold labels, and `score` the predicted ones, whatever else a file holds."""

import pytest

import tagger
from tagger.cli.inputs import doubt_full_marks
from tagger.cli.options import Reading
from tagger.evaluation import score_files
from tagger.streaming import tag_stream


@pytest.fixture(scope="module")
def model(files):
    return tagger.load(files / "ner.model")


def tagged(model, files, folder, suffix, **options):
    gold, output = folder / f"gold.{suffix}", folder / f"tagged.{suffix}"
    tagger.write(tagger.read(files / "test.conll"), gold)
    output.write_bytes(b"".join(tag_stream(tagger.Pipeline([model]), gold, threads=1, **options)))
    return gold, output


def test_a_model_remembers_its_columns(tmp_path):
    path = tmp_path / "nested.tsv"
    path.write_text("1\tSV\tB-ORG\tO\n2\tKiel\tI-ORG\tB-LOC\n\n" * 5)
    tagger.train(tagger.read(path, columns="_,word,label,_"), threads=1).save(tmp_path / "m")
    model = tagger.load(tmp_path / "m")
    assert tagger.read(path, gold_for=model)[0] == (["SV", "Kiel"], ["B-ORG", "I-ORG"])
    path.write_text("EU NNP B-NP B-ORG\n")
    assert tagger.read(path, gold_for=model)[0] == (["EU"], ["B-ORG"])


def test_tagged_columns_are_scored_as_a_prediction_only(model, files, tmp_path):
    gold, output = tagged(model, files, tmp_path, "conll")
    assert score_files(gold, output).f1 == model.evaluate(tagger.read(gold)).f1 < 1
    with pytest.raises(tagger.TaggerError, match="could each hold"):
        tagger.read(output, gold_for=model)


def test_a_tagged_table_keeps_its_gold(model, files, tmp_path):
    gold, output = tagged(model, files, tmp_path, "csv")
    assert list(tagger.read(output, gold_for=model)) == list(tagger.read(gold))
    assert score_files(gold, output).f1 == model.evaluate(tagger.read(gold)).f1


@pytest.mark.parametrize("suffix", ["conllu", "jsonl"])
def test_labels_that_replaced_the_gold_are_refused(model, files, tmp_path, suffix):
    _, output = tagged(model, files, tmp_path, suffix, to=suffix)
    corpus = tagger.read(output, gold_for=model)
    with pytest.raises(tagger.TaggerError, match=f"this model's own.*--format {suffix}"):
        doubt_full_marks(model, corpus, [str(output)], Reading())
