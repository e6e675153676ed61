import io
import random

import numpy as np
import pytest

from tagger.corpora import Corpus, read, write
from tagger.corpora.corpus import batch_of
from tagger.corpora.registry import Options, format_named
from tagger.corpora.source import Source
from tagger.support.errors import TaggerError

STREAMED = ["conll", "conllu", "csv", "tsv", "opennlp", "word_tag"]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr("tagger.corpora.source.CHUNK_BYTES", 211)
    monkeypatch.setattr("tagger.corpora.tables.rows.LEADING_LINES", 40)


def streamed(text, format):
    return [p.corpus for p in format_named(format).stream(Source(io.BytesIO(text.encode())), Options(context_tokens=9))]


def contexts(corpus):
    return batch_of(corpus).with_context_cut(9).document_offsets.tolist()


@pytest.mark.parametrize("format", STREAMED)
@pytest.mark.parametrize("sizes", [[2, 300], [1, 1, 5, 90, 1, 1, 1, 40, 1], [1] * 200])
def test_pieces_are_small_and_cut_where_the_model_cuts_context(format, sizes):
    lengths = random.Random(0)
    documents = [[(["Ana"] * (n := lengths.randint(1, 6)), ["B-X"] * n) for _ in range(size)] for size in sizes]
    write(Corpus.from_documents(documents), text := io.StringIO(), format)
    whole, pieces = read(io.BytesIO(text.getvalue().encode()), format=format), streamed(text.getvalue(), format)
    joined = Corpus.concatenate(pieces)
    assert max(len(piece.words) for piece in pieces) < 300
    assert joined.sentence_offsets.tolist() == whole.sentence_offsets.tolist()
    assert contexts(joined) == contexts(whole)


@pytest.mark.parametrize(("before", "documents"), [(3, 2), (12, 2), (100, 101)])
def test_a_first_mark_means_the_same_to_read_and_to_a_stream(before, documents):
    text = "Something O\nelse O\n\n" * before + "-DOCSTART- O\n\n" + "Ana B-X\n\n" * 50
    whole = read(io.BytesIO(text.encode()))
    assert whole.document_count == documents
    assert contexts(Corpus.concatenate(streamed(text, "conll"))) == contexts(whole)


def test_a_file_without_breaks_is_taken_in_parts(monkeypatch):
    monkeypatch.setattr("tagger.corpora.tables.pieces.SENTENCE_PART", 100)
    sizes = np.array([len(piece.words) for piece in streamed("Ana O\n" * 1000, "conll")])
    assert sizes.sum() == 1000
    assert sizes.max() <= 200


def test_documents_of_one_sentence_stay_parted(ner, tagged):
    text = tagged([ner], "-DOCSTART- O\n\nwe O\n\n" * 100, format="conll", to="opennlp")
    assert text == "\n".join(["we\n"] * 100)


def test_files_of_a_folder_do_not_run_together(ner, tagged, tmp_path):
    for name in ("a.conll", "b.conll"):
        (tmp_path / name).write_text("we O")
    assert tagged([ner], tmp_path) == "we O O\n\nwe O O\n"


def test_a_token_with_a_space_does_not_make_columns_look_like_text(ner, tagged, tmp_path):
    (path := tmp_path / "a.txt").write_text("500 000\tNUM\nwe\tPRON\n")
    assert [line.split("\t")[0] for line in tagged([ner], path).splitlines()] == ["500 000", "we"]


def test_a_lone_end_mark_is_an_error(ner, tagged, tmp_path):
    (path := tmp_path / "a.txt").write_text("Ana <END> left\n")
    with pytest.raises(TaggerError, match="closes no span"):
        tagged([ner], path)
