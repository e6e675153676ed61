import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.corpora import Corpus, read, write
from tagger.support.errors import TaggerError
from tagger.support.files import atomic_write

FORMATS = ["conll", "conllu", "opennlp", "word_tag"]
ODD = ["#", "# a", "# a = b", "-DOCSTART-", "<END>", "a_b", "_", "1", "O", "B-X", "NN", "word", "\ufeffa", "a b", ""]
TOKENS = st.sampled_from(ODD) | st.text("abé#_\xa0\x85", min_size=1, max_size=12)
LABELS = st.sampled_from(["O", "B-X", "I-X", "B-a-b"])
SENTENCES = st.lists(st.tuples(TOKENS, LABELS), min_size=1, max_size=3).map(lambda pairs: [*zip(*pairs, strict=True)])
DOCUMENTS = [[(["Ana", "Li", "Bo"], ["B-PER", "I-PER", "B-PER"]), (["left"], ["O"])], [(["Rome"], ["B-LOC"])]]


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=150)
@given(samples=st.lists(SENTENCES, min_size=1, max_size=3))
def test_what_is_written_reads_back(format, samples):
    corpus, stream = Corpus.of(samples), io.StringIO()
    try:
        write(corpus, stream, format)
    except TaggerError:
        assert not stream.getvalue()
        assert set(corpus.words.vocabulary) & set(ODD)
    else:
        assert list(read(io.BytesIO(stream.getvalue().encode()), format=format)) == list(corpus)


@pytest.mark.parametrize("format", FORMATS)
def test_documents_survive_and_the_format_is_recognised(tmp_path, format):
    corpus = Corpus.from_documents(DOCUMENTS)
    write(corpus, tmp_path / "out", format)
    again = read(tmp_path / "out")
    assert (list(again), again.document_offsets.tolist()) == (list(corpus), [0, 2, 3])


def test_words_that_look_like_ids_or_headings_read_back(tmp_path):
    for corpus in (Corpus.of([(["1"], ["O"])], pos=[["num"]]), Corpus.of([(["word"], ["POS"])])):
        write(corpus, tmp_path / "out")
        assert list(read(tmp_path / "out")) == list(corpus)


def test_schemes(tmp_path):
    corpus, path = Corpus.of(DOCUMENTS[0]), tmp_path / "out"
    write(corpus, path, scheme="bilou")
    with pytest.raises(TaggerError, match="token 3: IO would join"):
        write(corpus, path, scheme="IO")
    assert path.read_text() == "Ana\tB-PER\nLi\tL-PER\nBo\tU-PER\n\nleft\tO\n\n"


def test_an_interrupted_write_leaves_the_old_file_alone(file):
    path = file("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path, "wb") as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


def test_an_unwritable_path(tmp_path):
    with pytest.raises(TaggerError, match="cannot write"), atomic_write(tmp_path / "none" / "out"):
        pass


@pytest.mark.parametrize("name", ["out.xlsx", "out.XML", "out.spacy", "out.docx.gz"])
@pytest.mark.parametrize("format", [None, "conll"])
def test_the_name_of_a_foreign_format_is_refused(tmp_path, name, format):
    with pytest.raises(TaggerError, match=r"cannot write \."):
        write(Corpus.of(DOCUMENTS[0]), tmp_path / name, format)
    assert not list(tmp_path.iterdir())


def test_only_an_earlier_pair_of_files_is_replaced(tmp_path):
    (labels := tmp_path / "out.labels").write_text("PER\nLOC\n")
    with pytest.raises(TaggerError, match="would be replaced"):
        write(Corpus.of(DOCUMENTS[0]), tmp_path / "out.words")
    assert (labels.read_text(), list(tmp_path.iterdir())) == ("PER\nLOC\n", [labels])
    labels.unlink()
    for document in DOCUMENTS:
        write(Corpus.of(document), tmp_path / "out.words")
    assert labels.read_text() == "B-LOC\n"


@pytest.mark.parametrize("is_there", [False, True])
@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_a_brat_folder_is_written_whole_or_not_at_all(tmp_path, monkeypatch, is_there, step):
    folder, real = tmp_path / "out", getattr(Path, step)
    if is_there:
        folder.mkdir()

    def failing(path, argument):
        if path.name in ("2.ann", ".out.unfinished"):
            with pytest.raises(TaggerError):  # As a kill would leave it.
                read(folder)
            raise OSError(28, "No space left on device")
        return real(path, argument)

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(TaggerError, match="No space left"):
        write(Corpus.from_documents(DOCUMENTS), folder, "brat")
    assert list(tmp_path.rglob("*")) == [folder] * is_there
