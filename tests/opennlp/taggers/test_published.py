"""Published models give what OpenNLP gives, on whole test sets."""

import pytest

import tagger

CASES = [
    ("en-chunker", "conll2000/test.txt"),
    ("en-pos-perceptron", "ud-en-ewt/en_ewt-ud-test.conllu"),
    ("opennlp-en-ud-ewt-pos-1.0-1.9.3", "ud-en-ewt/en_ewt-ud-test.conllu"),
    *((f"es-ner-{kind}", "conll2002/esp.testb") for kind in ("person", "location", "organization", "misc")),
]


@pytest.mark.parametrize(("name", "test_set"), CASES)
def test_labels_equal_opennlps(data, oracle, name, test_set):
    path, corpus = data / "opennlp-models" / f"{name}.bin", tagger.read(data / test_set)
    predicted = tagger.load(path).predict(corpus)
    assert predicted.by_sentence(predicted.labels) == oracle.tag(path, corpus)
