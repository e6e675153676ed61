"""A model of nested spans gives them all, however it is called, stored or changed."""

import json
import pickle
from io import BytesIO

import pytest

import tagger
from tagger.corpora import Corpus
from tagger.streaming import tag_stream

TEXT = "We met at the Bank of New York today."
FOUND = [("ORG", "Bank of New York"), ("LOC", "New York"), ("CITY", "York")]
DATA = [
    (TEXT, [(14, 30, "ORG"), (22, 30, "LOC"), (26, 30, "CITY")]),
    ("Ada Lovelace left the room early.", [(0, 12, "PER")]),
] * 20


@pytest.fixture(scope="module")
def model():
    return tagger.train(DATA, threads=1)


def found(model):
    return [(entity.label, entity.text) for entity in model.annotate(TEXT).entities]


def test_calls_give_all_spans_and_labels_the_outermost(model):
    tokens = [token.text for token in model.annotate(TEXT).tokens]
    assert found(model) == FOUND
    spans = model.spans(tokens)
    assert [(span.start, span.end) for span in spans] == [(4, 8), (6, 8), (7, 8)]
    assert spans[0].confidence >= spans[1].confidence >= spans[2].confidence
    assert model.spans(tokens, threshold=(spans[1].confidence + spans[2].confidence) / 2) == spans[:2]
    assert model.annotate_many(["", TEXT]).table()["label"] == ["ORG", "LOC", "CITY"]
    assert model.tag(tokens)[4:8] == ["B-ORG", "I-ORG", "I-ORG", "I-ORG"]
    assert model.annotate(TEXT).redact() == "We met at the [ORG] today."
    assert model.spans([]) == model.annotate("").entities == []


def test_flat_data_has_no_inner_model_and_misses_nested_spans():
    flat = tagger.train([(text, spans[:1]) for text, spans in DATA], threads=1)
    assert flat.inner is None
    assert flat.evaluate(DATA).recall == 0.5
    assert found(tagger.train(DATA, start=flat, threads=1)) == FOUND


def test_copies_keep_the_inner_model(model, tmp_path):
    model.save(tmp_path / "m")
    assert found(tagger.load(tmp_path / "m")) == FOUND
    assert found(pickle.loads(pickle.dumps(model))) == FOUND
    assert found(tagger.prune(model, "40kB")) == FOUND
    assert found(tagger.train(DATA, start=model, threads=1)) == FOUND
    assert found(tagger.train(DATA[1::2], start=model, threads=1)) == FOUND


def test_scores_count_every_layer(model):
    corpus, ruled = Corpus.of(DATA), tagger.Pipeline([model], rules={"DAY": "tomorrow"})
    assert model.evaluate(corpus).correct == ruled.evaluate(corpus).correct == 80
    assert tagger.train(DATA, dev=DATA, threads=1).record["dev"] == 1
    assert tagger.cross_validate(corpus, folds=2, threads=1).mean == 1
    wrong = Corpus.of([(TEXT, [(14, 30, "ORG"), (22, 30, "PER"), (26, 30, "CITY")])])
    report = tagger.report(model, wrong)
    assert {kind: len(spans) for kind, spans in report.errors.items() if spans} == {"type": 1}
    assert "New York" in report.html()


def test_a_rule_removes_only_the_nested_spans_that_it_touches(model):
    assert ("CITY", "York") in found(tagger.Pipeline([model], rules={"WORD": "Bank"}))


@pytest.mark.parametrize("to", ["jsonl", "doccano", "prodigy", "label_studio"])
def test_outputs_hold_all_spans(model, to):
    output = b"".join(tag_stream(tagger.Pipeline([model]), BytesIO(TEXT.encode()), format="text", to=to))
    assert b"CITY" in output
    if to == "jsonl":
        assert [(span["label"], span["text"]) for span in json.loads(output)["spans"]] == FOUND
        assert len(tagger.read(BytesIO(output)).spans()) == 3


def test_inline_output_has_the_outermost(model):
    output = b"".join(tag_stream(tagger.Pipeline([model]), BytesIO(TEXT.encode()), format="text"))
    assert b"<START:ORG> Bank of New York <END>" in output


def test_suggestions_have_nested_spans(model, tmp_path):
    (pool := tmp_path / "pool.txt").write_text(TEXT)
    assert len(tagger.suggest(model, pool, n=1).spans()) == 3


def test_spacy_gets_the_outermost_as_ents_and_all_as_a_group(model):
    spacy = pytest.importorskip("spacy")
    from tagger.integrations.spacy_docs import annotate

    annotate([doc := spacy.blank("en")(TEXT)], model, "chunks")
    assert [(span.label_, span.text) for span in doc.spans["entities"]] == FOUND
    assert [span.text for span in doc.ents] == ["Bank of New York"]
