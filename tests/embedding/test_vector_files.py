import gzip
import json
import struct

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.corpora import source
from tagger.embedding.vectors import Vectors

ROWS = "the 0.5 -1e-2 3\n12 1 2 .25\n. . . -0.0 +4 1.5E+1\n1\xa01/2 0 0 1\n"
WORDS = ["the", "12", ". . .", "1\xa01/2"]
MATRIX = np.array([[0.5, -0.01, 3], [1, 2, 0.25], [0, 4, 15], [0, 0, 1]], np.float32)


def read(tmp_path, content, **options):
    (tmp_path / "v.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    return tagger.read_vectors(tmp_path / "v.txt", **options)


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        "4 3\n" + ROWS.replace("\n", " \n"),
        "\ufeff\r\n4 3 \r\n" + ROWS.replace("\n", "\r\n\r\n"),
        ROWS.rstrip(),
        ROWS.replace("the 0.5 -1e-2 3", "  the\t0.5\t-1e-2  3"),
        ROWS.replace("12 ", "the 9 9 9\n 7 7 7\n12 "),
        gzip.compress(ROWS.encode()),
    ],
)
@pytest.mark.parametrize("chunk", [40, 1 << 20])
def test_every_dialect_gives_the_same_vectors(tmp_path, monkeypatch, content, chunk):
    monkeypatch.setattr(source, "CHUNK_BYTES", chunk)
    vectors = read(tmp_path, content)
    assert vectors.words == WORDS
    assert np.array_equal(vectors.matrix[vectors.rows], MATRIX)


@pytest.mark.parametrize("style", ["%r", "%.5f", "%.18e", "%.6G"])
def test_numbers_are_read_as_python_reads_them(tmp_path, style):
    random = np.random.default_rng(0)
    numbers = random.normal(size=(200, 20)) * 10.0 ** random.integers(-30, 30, (200, 20))
    texts = [[style % number for number in row] for row in numbers.tolist()]
    vectors = read(tmp_path, "".join(f"w{n} {' '.join(row)}\n" for n, row in enumerate(texts)))
    assert np.array_equal(vectors.matrix, np.array([list(map(float, row)) for row in texts], np.float32))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ROWS + "a 1 2\n", "v.txt:5: .* found 2"),
        ("4 3\n" + ROWS + "a 1 2 3 4\n", "v.txt:6: .* found 4"),
        ("a 1 2\n" + ROWS, "v.txt:1: .* found 2"),
        (ROWS + "a 1 nan 3\n", "v.txt:5: .* nan is no number"),
        (ROWS + "a 1 2 3e\n", "v.txt:5: .* 3e is no number"),
        (ROWS + "a 0,5 2 3\n", "v.txt:5: .* 0,5 is no number"),
        (ROWS + "a 1 1e99 3\n", "v.txt:5: a number is too large"),
        ("4 999999999\n" + ROWS, "v.txt:2: .* found 3"),
        ("Ada B-PER\nleft O\n", "v.txt:1: .* B-PER is no number"),
        ("", "no word vectors"),
        ("4 3\n", "no word vectors"),
        (b"1 3\nthe " + struct.pack("<3f", 0.1, -0.2, 0.3), "word2vec's binary format"),
        (struct.pack("<2i", 793712314, 12), "binary fastText"),
    ],
)
def test_a_fault_is_named(tmp_path, content, message):
    with pytest.raises(TaggerError, match=message):
        read(tmp_path, content)


def test_a_file_cut_short_is_an_error_whose_remedy_works(tmp_path):
    with pytest.raises(TaggerError, match=r"only 4 of the 9 words.*remove that line"):
        read(tmp_path, "9 3\n" + ROWS)
    assert read(tmp_path, ROWS).words == WORDS


@pytest.mark.parametrize("name", ["v.vec", "v.vec.gz"])
def test_gensim_reads_what_we_save_and_finds_the_same_neighbours(tmp_path, name):
    keyed = pytest.importorskip("gensim.models").KeyedVectors
    matrix = np.random.default_rng(0).normal(size=(30, 5)).astype(np.float32)
    ours = Vectors([f"é{n}" for n in range(30)], np.arange(30, dtype=np.int32)[::-1], matrix)
    ours.save(tmp_path / name)
    theirs = keyed.load_word2vec_format(str(tmp_path / name))
    assert dict(ours.neighbours("é7", 5)) == pytest.approx(dict(theirs.most_similar("é7", topn=5)), abs=1e-5)
    theirs.save_word2vec_format(str(tmp_path / name))
    assert np.array_equal(tagger.read_vectors(tmp_path / name).matrix, theirs.vectors)


def test_neighbours_fall_back_on_other_spellings():
    vectors = Vectors(["a00", "b", "zero"], np.arange(3, dtype=np.int32), np.array([[1, 0], [1, 1], [0, 0]], "f4"))
    assert vectors.neighbours("A17") == [("b", pytest.approx(0.5**0.5)), ("zero", 0)]
    with pytest.raises(TaggerError, match="'c' has no vector"):
        vectors.neighbours("c")


@pytest.fixture
def package(tmp_path):
    """A spaCy model as it is installed, whose code must not run."""
    vocab = pytest.importorskip("spacy.vocab").Vocab()
    vocab.reset_vectors(shape=(3, 2))
    for word, row in [("the", 2), ("PERSON", 0), ("The", 2), ("\n", 1)]:  # PERSON's key is no hash.
        vocab.vectors.add(vocab.strings.add(word), vector=np.array([row, 1], "f4"), row=row)
    (tmp_path / "xx_tiny/xx_tiny-1.0").mkdir(parents=True)
    (tmp_path / "xx_tiny/__init__.py").write_text("raise SystemExit")
    vocab.to_disk(tmp_path / "xx_tiny/xx_tiny-1.0/vocab")
    return tmp_path / "xx_tiny"


def test_a_spacy_model_is_read_by_name_or_folder_in_the_order_of_its_keys(package, monkeypatch):
    monkeypatch.syspath_prepend(package.parent)
    for name in "xx_tiny", package, package / "xx_tiny-1.0", package / "xx_tiny-1.0/vocab":
        vectors = tagger.read_vectors(name)
        assert vectors.words == ["the", "PERSON", "The"]
        assert vectors.matrix[vectors.rows].tolist() == [[2, 1], [0, 1], [2, 1]]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("vectors.cfg", json.dumps({"mode": "floret"}).encode(), "floret"),
        ("key2row", b"\x80", "has no word vectors"),
        ("key2row", b"\x85", "Install it again"),
        ("vectors", b"", "Install it again"),
    ],
)
def test_a_spacy_model_without_usable_vectors_is_refused(package, file, content, message):
    (package / "xx_tiny-1.0/vocab" / file).write_bytes(content)
    with pytest.raises(TaggerError, match=message):
        tagger.read_vectors(package)


def test_a_name_or_folder_that_is_no_model_is_refused(tmp_path):
    for name, message in ("xx_absent", "no installed spaCy model"), (tmp_path, "no spaCy"), ("a.vec", "cannot read"):
        with pytest.raises(TaggerError, match=message):
            tagger.read_vectors(name)


def test_a_word_that_ends_in_a_number_reads_back(tmp_path):
    words, matrix = ["route 66", "0 000", "a b", "7"], np.arange(8, dtype=np.float32).reshape(4, 2)
    Vectors(words, np.arange(4), matrix).save(tmp_path / "a.vec")
    again = tagger.read_vectors(tmp_path / "a.vec")
    assert (list(again.words), again.matrix.tolist()) == (words, matrix.tolist())
