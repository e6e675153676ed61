import numpy as np
import pytest

from tagger.corpora import Column, Corpus
from tagger.support.errors import TaggerError

A, B, C = (["Ana", "left"], ["B-PER", "O"]), (["Rome"], ["B-LOC"]), (["so", "it", "is"], ["O", "O", "O"])


def test_generators_and_input_columns():
    corpus = Corpus.of(iter([A, B]), pos=iter([["NNP", "VBD"], ["NNP"]]))
    assert list(corpus) == [A, B]
    assert corpus[-1] == B
    assert corpus[1:].columns["pos"].tolist() == ["NNP"]
    assert repr(corpus) == "<Corpus: 2 sentences, 3 tokens, task ner, scheme IOB2, input column pos>"


def test_selection_and_concatenation_keep_documents():
    corpus = Corpus.from_documents([[A, B], [], [C]])
    assert corpus.has_documents
    assert corpus[1:].document_offsets.tolist() == [0, 1, 2]
    assert corpus[1:].words.vocabulary == ["Rome", "so", "it", "is"]
    assert list(corpus[np.array([True, False, True])]) == [A, C]
    assert list(corpus.select_documents([1, 0])) == [C, A, B]
    assert (corpus + corpus).document_offsets.tolist() == [0, 2, 3, 5, 6]
    assert list(corpus + corpus[:1]) == [A, B, C, A]
    assert list(corpus[:0]) == []


def test_with_labels():
    assert list(Corpus.of([A]).with_labels(Column.of(["O", "B-X"]))) == [(A[0], ["O", "B-X"])]
    with pytest.raises(TaggerError, match="1 labels for 2 tokens"):
        Corpus.of([A]).with_labels(Column.of(["O"]))


@pytest.mark.parametrize(
    ("labels", "task"),
    [("B-NP I-NP B-VP", "chunk"), ("B-PER O O", "ner"), ("B I O", "ner"), ("IN B -LRB-", "pos"), ("N O S", "pos")],
)
def test_task_follows_from_labels(labels, task):
    assert Corpus.of([(["a", "b", "c"], labels.split())]).task == task


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        ([], "no sentences"),
        ("train.conll", "not the string"),
        ([("ab", ["O", "O"])], "sentence 1: the tokens must be a list, not the string"),
        ([(["a", "b"], "OO")], "the labels must be a list"),
        ([A, (["a"], ["O", "O"])], "sentence 2 has 1 tokens but 2 labels"),
        ([(["a"], [0])], "must be strings, but one is 0"),
        ([(["a", "b", "c"], ["O", "B-X", "X"])], "sentence 1, token 3: 'X' is not a span label"),
        ([(["a", "b", "c"], ["O", "O", "B_X"])], "token 3: 'B_X' is not a span label"),
        ([([], [])], "no tokens"),
    ],
)
def test_mistakes(samples, message):
    with pytest.raises(TaggerError, match=message):
        Corpus.of(samples)


def test_tags_and_spans_do_not_mix():
    with pytest.raises(TaggerError, match="has pos labels"):
        Corpus.of([A]) + Corpus.of([(["a"], ["DT"])])
