"""annotate_many, and what an annotation gives."""

import json
import pickle
import random

import numpy as np
import pytest

import tagger
from tagger import Pipeline, TaggerError
from tagger.corpora import Column, schemes
from tagger.corpora.sample import sample

ODD = ["", " ", "\n\n", "👍🏽 Zoe\u0308\r\nMet  Ada\tLovelace.\n\nShe left Oslo", "\ud800 \0", "London"]


@pytest.fixture(scope="module")
def ner():
    return tagger.train(sample()[0], threads=1)


@pytest.fixture(scope="module")
def texts():
    sentences, rng = [" ".join(words) for words, _ in sample()[1]], random.Random(0)
    return [*ODD, *(rng.choice(["  ", "\n", "\n\n"]).join(rng.sample(sentences + ODD, 3)) for _ in range(40)), ""]


@pytest.mark.parametrize("rules", [None, {"N": r"\d|o\w", "P": ["Ada Lovelace", "in London"]}])
def test_each_annotation_is_that_of_its_text_alone(ner, texts, rules):
    model = Pipeline([ner], rules=rules) if rules else ner
    docs, alone = model.annotate_many(iter(texts)), list(map(model.annotate, texts))
    assert [doc.as_dict() for doc in docs] == json.loads(json.dumps([doc.as_dict() for doc in alone]))
    assert (docs[-2], docs[3:5], len(docs)) == (alone[-2], alone[3:5], len(texts))
    assert pickle.loads(pickle.dumps(docs)) == alone != alone[::-1]
    assert docs.redacted() == [doc.redact() for doc in alone]
    rows = [{"row": row, **entity.as_dict()} for row, doc in enumerate(alone) for entity in doc.entities]
    assert docs.table() == {name: [row[name] for row in rows] for name in rows[0]}
    assert all(texts[row["row"]][row["start"] : row["end"]] == row["text"] for row in rows)


@pytest.mark.parametrize("options", [{}, {"algorithm": "maxent", "features": "opennlp"}, {"algorithm": "perceptron"}])
def test_short_calls_give_the_spans_that_the_labels_spell(texts, options):
    model = tagger.train(sample()[0], threads=1, iterations=3, **options)
    alone = list(map(model.annotate, texts))
    assert pickle.loads(pickle.dumps(alone)) == model.annotate_many(texts) == alone
    for words, _ in sample()[1]:
        spelled = schemes.decode(Column.of(model.tag(words)), np.array([0, len(words)])).spans
        assert model.spans(words) == list(spelled) == list(model.find(tagger.Corpus.of([(words, None)])))


def test_a_pipeline_of_one_model_keeps_its_bias_for_one_text(ner, texts):
    pipeline = Pipeline([ner], bias=5)
    assert pipeline.annotate_many(texts) == list(map(pipeline.annotate, texts)) != list(map(ner.annotate, texts))


def test_entities_are_the_spans_of_the_same_tokens(ner):
    for words, _ in list(sample()[1])[:30]:
        doc = ner.annotate_many(["Hi", " ".join(words)], threshold=0.6, bias=1)[1]
        tokens = [[token.text for token in sentence.tokens] for sentence in doc.sentences]
        expected = [label for labels in ner.tag_document(tokens, threshold=0.6, bias=1) for label in labels]
        assert [token.label for token in doc.tokens] == expected
        assert [entity.start for entity in doc.entities] == [t.start for t in doc.tokens if t.label[0] == "B"]


def test_columns_of_every_library_with_missing_values(ner):
    pandas, polars, arrow = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
    values = ["Ada Lovelace lived in London.", None, "x"]
    expected = ner.annotate_many([values[0], "", "x"])
    columns = [pandas.Series(values, [7, 1, 1], dtype) for dtype in (None, object, "string", "category")]
    columns += [polars.Series(values), arrow.array(values), arrow.chunked_array([values[:1], values[1:]])]
    for column in [*columns, np.array(values), [np.str_(values[0]), float("nan"), "x"]]:
        assert ner.annotate_many(column) == expected
    assert len(pandas.DataFrame(expected.table())) == len(polars.DataFrame(expected.table())) == 2
    assert list(pandas.DataFrame(ner.annotate_many([]).table())) == list(expected.table())
    for frame in pandas.DataFrame({"a": values}), polars.DataFrame({"a": values}), arrow.table({"a": values}):
        with pytest.raises(TaggerError, match="one column"):
            ner.annotate_many(frame)


@pytest.mark.parametrize("wrong", ["Ada left.", None, {"text": "a"}, ["a", 7], [["Ada", "left"]], [b"a"]])
def test_what_is_no_list_of_texts_is_refused(ner, wrong):
    with pytest.raises(TaggerError, match="annotate_many takes"):
        ner.annotate_many(wrong)


def test_redaction_covers_overlapping_spans_and_nothing_else():
    words = ["see", "New", "York", "Times", "now"]
    city = tagger.train([(words, ["O", "B-LOC", "I-LOC", "O", "O"])] * 5)
    paper = tagger.train([(words, ["O", "O", "B-ORG", "I-ORG", "O"])] * 5)
    doc = Pipeline([city, paper]).annotate("\tsee  New York Times\u00a0now\r\n")
    assert [entity.text for entity in doc.entities] == ["New York", "York Times"]
    assert doc.redact() == "\tsee  [LOC][ORG]\u00a0now\r\n"
    assert doc[1].redact() == "\tsee  New [ORG]\u00a0now\r\n"


def test_one_annotation_holds_every_layer_and_unpacks():
    words, tags = ["Ann", "barks"], ["PROPN", "VERB"]
    models = [tagger.train([(words, labels)] * 5) for labels in (tags, ["B-PER", "O"], ["B-NP", "B-VP"])]
    tagged, named, chunked = doc = Pipeline(models).annotate("Ann barks")
    assert [token.pos for token in doc.tokens] == [token.label for token in tagged.tokens] == tags
    assert doc.entities == named.entities and [entity.label for entity in doc.entities] == ["PER"]
    assert doc.chunks == chunked.entities and [chunk["label"] for chunk in doc.as_dict()["chunks"]] == ["NP", "VP"]
    assert (len(doc), doc[-1], doc.category) == (3, chunked, None)
