import csv
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.corpora import Corpus, read, read_pieces, write
from tagger.corpora.tables.grid import Slices
from tagger.support.errors import TaggerError

SENTENCES = [
    (["NA", "null", '"', ",", "Ana"], ["O", "O", "O", "O", "B-PER"]),
    (["500 000", ";", "#a", "left"], ["B-NUM", "O", "O", "O"]),
]


def table(delimiter, ids, top=(), quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerows(top)
    for number, sentence in enumerate(SENTENCES, 1):
        for at, row in enumerate(zip(*sentence, strict=True)):
            writer.writerow([f"Sentence: {number}" if ids == "all" or not at else "", *row] if ids else row)
        writer.writerows([["", ""]] * (not ids))
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    ("ids", "top"),
    [
        ("first", [["Sentence #", "Word", "Tag"]]),
        ("all", [["Export of May", "", ""], [], ["sentence_id", "token", "label"]]),
        ("first", []),
        ("all", []),
        (None, [["Word", "NER tag"]]),
    ],
)
def test_tables_as_spreadsheets_save_them(file, delimiter, quoting, ids, top):
    assert list(read(file(table(delimiter, ids, top, quoting)))) == SENTENCES


def test_bare_quotes_are_tokens(file):
    corpus = read(file('sentence\tword\tpos\ttag\n1\t"\t"\tO\n\tAna\tNNP\tB-X\n\t"\t"\tO\n'))
    assert corpus.words.tolist() == ['"', "Ana", '"']
    assert corpus.columns["pos"].tolist() == ['"', "NNP", '"']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,label\nAna,B-X\n1,000,O\nb,O\n", ":3: .* has 3 columns, but other rows have 2"),
        ("word,label\nAna,B-X\nleft,\n", ":3: the label cell is empty"),
        ("word,label\nAna,B-X\n,O\n", ":3: the word cell is empty"),
        ("word,label\n", "no tokens"),
    ],
)
def test_errors_are_located(file, text, message):
    with pytest.raises(TaggerError, match=message):
        read(file(text, "a.csv"))


@pytest.mark.parametrize(("format", "delimiter"), [("csv", ","), ("tsv", "\t")])
@settings(derandomize=True, max_examples=80, deadline=None)
@given(words=st.lists(st.text("=+-@'\",;a1", min_size=1, max_size=4), min_size=1, max_size=5))
def test_written_text_is_no_formula_and_reads_back(format, delimiter, words):
    corpus = Corpus.from_documents([[(words, ["B-X"] * len(words))] * 2] * 2)
    write(corpus, text := io.StringIO(), format)
    rows = list(csv.reader(io.StringIO(text.getvalue()), delimiter=delimiter))
    assert {len(row) for row in rows} == {4}
    assert not any(len(cell) > 1 and cell[0] in "=+-@" for row in rows for cell in row)
    found = read(io.BytesIO(text.getvalue().encode()))
    assert list(found) == list(corpus)
    assert found.document_offsets.tolist() == [0, 2, 4]


def test_a_tagged_table_comes_back_whole_and_reads_as_its_prediction(file):
    text = 'My data\nSentence #;Word;Tag;Note\n1;"a;b";O;x y\n;c;B-X;\n;;;\n2;d;O;\n'
    (piece,) = read_pieces(file(text))
    labels = piece.corpus.words.map(lambda word: "B-Y")
    tagged = piece.render(piece.corpus.words, labels).decode()
    assert tagged == (
        'My data\nSentence #;Word;Tag;Note;prediction;prediction_2\n1;"a;b";O;x y;"a;b";B-Y\n'
        ";c;B-X;;c;B-Y\n;;;;;\n2;d;O;;d;B-Y\n"
    )
    assert list(read(file(tagged), predicted=True)) == [(["a;b", "c"], ["B-Y", "B-Y"]), (["d"], ["B-Y"])]


def test_joined_tables_may_repeat_their_header(file):
    assert list(read(file("sentence,word,tag\n1,a,B-X\n" * 2))) == [(["a"], ["B-X"])] * 2


@pytest.mark.parametrize(
    "text", ["sentence,word,tag\n1,a,B-X\n,,\n,b,I-X\n2,c,O\n", "id,word,tag\n1,a,B-X\n2,b,I-X\n1,c,O\n"]
)
def test_ids_decide_where_sentences_start(file, text):
    assert list(read(file(text))) == [(["a", "b"], ["B-X", "I-X"]), (["c"], ["O"])]


def test_a_lone_column_may_have_a_header(file):
    assert list(read(file("Word\na\nword\n", "a.csv"))) == [(["a", "word"], None)]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    parts=st.lists(
        st.sampled_from([*',,;\t\n\n" 1aO', "word", "tag", "sentence", "doc", "B-X", "-DOCSTART-"]), max_size=25
    ),
    format=st.sampled_from(["csv", None]),
)
def test_any_text_is_read_or_refused(parts, format):
    data = "".join(parts).encode()
    with suppress(TaggerError):
        assert all(read(io.BytesIO(data), format=format).words.vocabulary)
    with suppress(TaggerError):
        for piece in read_pieces(io.BytesIO(data), format="csv"):
            assert piece.render(piece.corpus.words.map(lambda word: "@@")).count(b"@@") == len(piece.corpus.words)


@pytest.mark.parametrize("text", ["a\0b a ab\0 é😀 😀é a\nlong-long-word long-long-word \0", "plain words, plain"])
def test_slices_of_a_text_are_its_substrings(text):
    bounds = [(start, end) for start in range(len(text) + 1) for end in range(start, len(text) + 1)]
    column = Slices(text, *np.array(bounds).T).column(np.arange(len(bounds)))
    assert column.tolist() == [text[start:end] for start, end in bounds]
    assert len(set(column.vocabulary)) == len(column.vocabulary)


def test_a_row_without_its_token_says_so(tmp_path):
    (path := tmp_path / "a.conll").write_text("Ana\tB-PER\n \tO\n\tO\nleft\tO\n")
    with pytest.raises(TaggerError, match=":3: the first cell is empty"):
        read(path)
