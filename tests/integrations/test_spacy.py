import pickle
import shutil
import subprocess
import sys
from itertools import chain

import pytest

import tagger

spacy = pytest.importorskip("spacy")
Doc, Span = spacy.tokens.Doc, spacy.tokens.Span

TEXT = "Odile Farrowmere was elected mayor of Lyon on Sunday."
FOUND = [("Odile Farrowmere", "PER"), ("Lyon", "LOC")]
WORDS = ["The", "dog", "barks"]


def pipeline(*models):
    nlp = spacy.blank("en")
    for number, model in enumerate(models):
        nlp.add_pipe("seqtagger", f"tagger{number}", config={"model": str(model)})
    return nlp


def entities(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


def labels(doc):
    return [f"{token.ent_iob_}-{token.ent_type_}".rstrip("-") for token in doc if not token.is_space]


def doc_of(nlp, sentences):
    starts = [at == 0 for tokens in sentences for at in range(len(tokens))]
    return Doc(nlp.vocab, list(chain(*sentences)), sent_starts=starts)


def trained(path, labels, **options):
    tagger.train([(WORDS, labels)] * 20, **options).save(path)
    return path


@pytest.fixture(scope="module")
def nlp(ner_file):
    return pipeline(ner_file)


def test_a_doc_is_a_document_and_batches_change_nothing(nlp, ner_file, documents):
    model = tagger.load(ner_file)
    expected = [list(chain(*model.tag_document(sentences))) for sentences in documents]
    assert expected != [list(chain(*model.tag_many(sentences))) for sentences in documents]  # So context shows.
    for size in (1, 3, 1000):
        docs = [doc_of(nlp, sentences) for sentences in documents]
        assert list(map(labels, nlp.pipe(docs, batch_size=size))) == expected


def test_whitespace_tokens_are_passed_over(nlp, documents):
    for sentences in documents:
        spaced = [["\n", *chain(*([token, " "] for token in tokens))] for tokens in sentences]
        assert labels(nlp(doc_of(nlp, spaced))) == labels(nlp(doc_of(nlp, sentences)))
    assert entities(nlp("  " + TEXT.replace(" ", "  ", 1))) == [("Odile  Farrowmere", "PER"), FOUND[1]]
    assert list(map(entities, nlp.pipe(["", " \n", TEXT, ""]))) == [[], [], FOUND, []]
    assert entities(nlp("")) == entities(nlp(" ")) == []


def test_without_boundaries_the_rules_cut_sentences_and_set_none(tmp_path):
    tagger.train([(["Go", "Go", "."], ["FIRST", "NEXT", "END"])] * 20).save(tmp_path / "model")
    doc = pipeline(tmp_path / "model")("Go Go.  Go Go.\n\nGo Go.")
    assert [token.tag_ for token in doc if not token.is_space] == ["FIRST", "NEXT", "END"] * 3
    assert not doc.has_annotation("SENT_START")


def test_entities_already_set_stay(nlp):
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, 1, 2, "FAMILY", kb_id="Q1"), Span(doc, 8, 9, "DAY")]
    assert entities(nlp(doc)) == [("Farrowmere", "FAMILY"), FOUND[1], ("Sunday", "DAY")]
    assert doc.ents[0].kb_id_ == "Q1"
    blocked = nlp.make_doc(TEXT)
    blocked.set_ents([], blocked=[blocked[6:7]], default="unmodified")
    assert entities(nlp(blocked)) == FOUND[:1]


def test_docs_may_have_vocabularies_of_their_own(nlp):
    docs = [spacy.blank("xx")(text) for text in ("xyzzy", TEXT)]
    assert list(map(entities, nlp.pipe(docs))) == [[], FOUND]


def test_tags_and_chunks(tmp_path):
    penn = trained(tmp_path / "penn", ["DT", "NN", "VBZ"])
    universal = trained(tmp_path / "universal", ["DET", "NOUN", "VERB"])
    chunker = trained(tmp_path / "chunker", ["B-NP", "I-NP", "B-VP"], pos=[["DT", "NN", "VBZ"]] * 20)
    for doc in pipeline(penn, universal, chunker).pipe(["The  dog barks"] * 2):
        assert [token.tag_ for token in doc] == ["DT", "_SP", "NN", "VBZ"]
        assert [token.pos_ for token in doc] == ["DET", "SPACE", "NOUN", "VERB"]
        assert [(span.text, span.label_) for span in doc.spans["chunks"]] == [("The  dog", "NP"), ("barks", "VP")]
        assert not doc.ents
    with pytest.raises(tagger.TaggerError, match="input column 'pos'"):
        pipeline(chunker)("The dog barks")


def test_a_saved_pipeline_needs_no_model_file(ner_file, tmp_path):
    path = shutil.copy(ner_file, tmp_path / "gone.model")
    nlp = pipeline(path)
    path.unlink()
    nlp.to_disk(tmp_path / "nlp")
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in spacy.load(tmp_path / "nlp"), rebuilt, pickle.loads(pickle.dumps(nlp)):
        assert entities(copy(TEXT)) == FOUND
    with pytest.raises(tagger.TaggerError, match=r"gone\.model: no such file"):
        pipeline(path)(TEXT)


def test_spacy_finds_the_component_and_loads_no_numba_for_it():
    script = "import spacy, sys; spacy.blank('xx').add_pipe('seqtagger'); assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_entities_are_found_in_the_tokens_that_the_model_cuts(tmp_path):
    pairs = [(["We", "met", "Ana-Li", "today"], ["O", "O", "B-PER", "O"]), (["Ana", "-", "Li"], ["O"] * 3)] * 5
    model = tagger.train(pairs)
    model.save(tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("seqtagger", config={"model": str(tmp_path / "model")})
    texts = ["We met Ana-Li today", "", "\n", "Ana - Li", "  We met\nAna-Li"]
    found = [[(each.start_char, each.end_char) for each in doc.ents] for doc in nlp.pipe(texts)]
    assert found == [[(each.start, each.end) for each in model.annotate(text).entities] for text in texts]
    assert found[0] == [(7, 13)]
    assert not nlp("\n").ents
