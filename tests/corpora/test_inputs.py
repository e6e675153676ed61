import gzip
import io

import pytest

from tagger.corpora import Corpus, read, write
from tagger.support.errors import TaggerError

PAIRS = [(["Ana", "left"], ["B-PER", "O"]), (["Go"], ["O"])]


@pytest.mark.parametrize("name", ["a.conll.gz", "a.csv.gz", "a.tsv.gz", "a.conllu.gz", "a.words.gz"])
def test_gzip_and_the_format_follow_from_the_name(tmp_path, name):
    write(Corpus.of(PAIRS), tmp_path / name)
    assert (b"," in gzip.decompress((tmp_path / name).read_bytes())) == ("csv" in name)
    assert list(read(tmp_path / name)) == list(read(tmp_path)) == PAIRS


def test_a_gzip_stream_is_unpacked_and_a_cut_one_is_an_error():
    data = gzip.compress(b"Ana B-PER\nleft O\n\nGo O\n")
    assert list(read(io.BytesIO(data))) == PAIRS
    with pytest.raises(TaggerError, match="cut short"):
        read(io.BytesIO(data[:-9]))


def test_a_folder_is_its_data_files_by_name(tmp_path, file):
    with pytest.raises(TaggerError, match="no data files"):
        read(tmp_path)
    (tmp_path / "b").mkdir()
    (
        file("Go O", "b/1.conll"),
        file("Ana B-PER\nleft O", "a.txt"),
        file("Some notes", "README"),
        file(b"\0", ".DS_Store"),
    )
    assert list(read(tmp_path)) == PAIRS


@pytest.mark.parametrize(
    "names", [("seq.in", "seq.out"), ("a.words.txt", "a.tags.txt"), ("text_a.txt", "labels_a.txt")]
)
@pytest.mark.parametrize("texts", [("Ana left\nGo\n", "B-PER O\nO"), ("Ana\nleft\n\nGo\n", "B-PER\nO\n\nO\n")])
def test_parallel_files_find_each_other(tmp_path, file, names, texts):
    paths = list(map(file, texts, names))
    for source in (*paths, paths, tmp_path):
        assert list(read(source)) == PAIRS


@pytest.mark.parametrize(
    ("labels", "message"),
    [("B-PER\nO O\n", "a:1: 2 words, but .*b:1 has 1 labels"), ("B-PER O\n", "a:2: .*b has ended")],
)
def test_parallel_files_that_differ_are_an_error(file, labels, message):
    with pytest.raises(TaggerError, match=message):
        read([file("Ana left\nGo\n", "a"), file(labels, "b")], format="parallel")


@pytest.mark.parametrize(
    "text",
    [
        "(TOP (S (NP (PRP It)) (VP (VBZ works))))\n(TOP (NP (NN Yes)))\n",
        "\n( (S\n    (NP-SBJ (PRP It) )\n    (VP (VBZ works) )))\n",
        "*x*  Copyright  *x*\n\n((S (NP (PRP It))))\n",
    ],
)
def test_trees_are_not_taken_for_columns(file, text):
    with pytest.raises(TaggerError, match=r"holds bracketed trees.*--task parse.*read_trees"):
        read(file(text))


def test_columns_may_open_with_brackets(file):
    assert list(read(file("( O\n(a) O\n) O\n"))) == [(["(", "(a)", ")"], ["O", "O", "O"])]


def test_a_brat_folder_names_the_data_files_that_it_hides(tmp_path, file, caplog):
    write(Corpus.of(PAIRS), tmp_path, "brat")
    file("Some notes", "README")
    file("[entities]", "annotation.conf")
    read(tmp_path)
    assert "leaves out" not in caplog.text
    file("Bo B-PER", "more.conll")
    assert list(read(tmp_path)) == PAIRS
    assert caplog.text.count("read as brat, which leaves out more.conll.") == 1
