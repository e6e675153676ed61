import io
import json

import pytest

import tagger

TEXT = "Marta Okafor flew  to Lisbon. She left.\n\nThe World Bank said no.\n"


@pytest.mark.parametrize("to", ["csv", "doccano", "prodigy", "label_studio"])
def test_several_inputs_read_back_as_one_corpus(ner, tagged, tmp_path, to):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text(TEXT)
    output = tagged([ner], tmp_path, to=to).replace('"predictions"', '"annotations"')
    corpus, sentences = tagger.read(io.BytesIO(output.encode()), format=to), ner.annotate(TEXT).sentences
    assert list(corpus) == [([t.text for t in s.tokens], [t.label for t in s.tokens]) for s in sentences] * 2
    assert corpus.document_offsets.tolist() == [0, 2, 3, 5, 6]


def test_each_line_is_a_text_as_it_was_typed(ner, tagged):
    records = map(json.loads, tagged([ner], TEXT, format="lines", to="doccano").splitlines())
    assert [record["text"] for record in records] == TEXT.splitlines()


@pytest.mark.parametrize(("text", "format"), [("=1+1 - a", "tokens"), ("=1+1\n-\na\n", "conll")])
def test_tsv_holds_no_formula_and_reads_back(pos, tagged, tmp_path, text, format):
    (path := tmp_path / "out.tsv").write_text(tagged([pos], text, format=format, to="tsv"))
    assert path.read_text().split()[::2] == ["'=1+1", "-", "a"]
    assert tagger.read(path).words.tolist() == ["=1+1", "-", "a"]


def test_a_token_that_looks_like_a_mark_does_not_end_the_run(ner, tagged):
    output = tagged([ner], "a <END> b\nc\n", format="tokens")
    corpus = tagger.read(io.BytesIO(output.encode()), format="opennlp")
    assert [tokens for tokens, _ in corpus] == [["a", "&lt;END>", "b"], ["c"]]
