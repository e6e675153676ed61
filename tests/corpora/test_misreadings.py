"""Files that look like something else, and the names that messages give them."""

import tempfile
import zipfile

import pytest

import tagger
from tagger import TaggerError
from tagger.corpora import read_pieces


@pytest.mark.parametrize("filler", ["EN", "news", "X"])
def test_a_constant_column_is_no_input(file, filler):
    rows = f"Ana {filler} B-PER\nleft {filler} O\nfor {filler} O\nRome {filler} B-LOC\n\n" * 10
    assert not tagger.read(file(rows)).columns
    assert not next(read_pieces(file(rows))).corpus.columns
    assert list(tagger.read(file(rows), columns="word,pos,label").columns) == ["pos"]


def test_tags_after_a_constant_column_are_the_input(file):
    corpus = tagger.read(file("Ana EN NNP B-PER\nleft EN VBD O\n"))
    assert corpus.columns["pos"].tolist() == ["NNP", "VBD"]


@pytest.mark.parametrize(("name", "gap"), [("a.csv", ","), ("a.tsv", "\t")])
def test_one_word_documents_are_not_tokens(file, name, gap):
    path = file("text,label\ngreat,good\nawful,bad\nfine,good\n".replace(",", gap), name)
    with pytest.raises(TaggerError, match="--task categorize"):
        tagger.read(path)
    assert len(tagger.read(path, task="pos").words) == len(tagger.read_documents(path)) == 3
    assert tagger.read(file("text,label\nAna,B-PER\nleft,O\n".replace(",", gap), name)).task == "ner"


@pytest.mark.parametrize("header", ["", "text,label\n", "text,spans\n"])
@pytest.mark.parametrize("cell", ["[[0, 3, PER]", "[[0 3", '[{""start"" 0', '[0, 3, ""PER""]]', "[{start: 0"])
def test_broken_json_cells_are_not_labels(file, header, cell):
    with pytest.raises(TaggerError, match="JSON"):
        tagger.read(file(f'{header}Ana,"{cell}"\nBob,"{cell}"\n', "a.csv"))


@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_brat_offsets_may_count_utf16_units(file, bom):
    file(f"{bom}😀 Ana met 😀Bo\nLee", "a.txt")
    path = file("T1\tPER 3 6\tAna\nT2\tPER 11 15;16 19\t😀Bo Lee\n", "a.ann")
    corpus = tagger.read(path, offsets="utf-16")
    words = corpus.words.tolist()
    assert ["".join(words[span.start : span.end]) for span in corpus.spans()] == ["Ana", "😀BoLee"]
    with pytest.raises(TaggerError, match="offsets"):
        tagger.read(path, offsets="characters")


@pytest.mark.parametrize(
    ("members", "named"),
    [
        ({"a.conll": "Ana B-PER\nleft O\nnow O O\n", "README": ""}, "data.zip/a.conll:3"),
        ({"a.txt": "Ana", "a.ann": "T1\tPER 0 2\tAna\n"}, "data.zip/a.ann:1"),
        ({"a.ann": ""}, "data.zip/a.ann:"),
        ({"README": ""}, "data.zip:"),
    ],
)
def test_messages_name_the_zip_and_not_where_it_was_unpacked(tmp_path, monkeypatch, caplog, members, named):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("data.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    with pytest.raises(TaggerError, match=f"^{named}"):
        tagger.read("data.zip")
    assert not [message for message in caplog.messages if tempfile.gettempdir() in message]


def test_many_likely_typos_take_few_lines(caplog):
    tagger.Corpus.of([(["a"], [f"B-CODE{letter}"]) for letter in "AABCDEFGHIJ"])
    assert len(caplog.messages) == 4 and caplog.messages[-1].startswith("9 span types")
