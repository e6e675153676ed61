import pytest

from tagger.corpora import Column, Corpus, read, read_pieces


def tagged(path, predict, **options):
    pieces = read_pieces(path, **options)
    return b"".join(piece.render(piece.corpus.words.map(predict)) for piece in pieces).decode()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("é\nb\n\n# a note\nc", "é\tÉ\nb\tB\n\n# a note\nc\tC\n"),
        ("-DOCSTART- -X- O\n\na DT O \r\n\n\n", "-DOCSTART- -X- O O\n\na DT O A \n\n\n"),
        ("1\ta b\tO\n2\t#\tB-X\n", "1\ta b\tO\tA B\n2\t#\tB-X\t#\n"),
        ("# a = 1\n", "# a = 1\n"),
        ("", ""),
    ],
)
def test_the_prediction_is_a_last_column(file, text, expected):
    assert tagged(file(text), str.upper) == expected


@pytest.mark.parametrize(
    ("prediction", "options", "fields"),
    [
        ("NOUN", {}, "NOUN\tx\t_\t_\t_\t_\tA=1"),
        ("NN", {}, "X\tNN\t_\t_\t_\t_\tA=1"),
        ("NOUN", {"label": "xpos"}, "X\tNOUN\t_\t_\t_\t_\tA=1"),
        ("B-PER", {}, "X\tx\t_\t_\t_\t_\tA=1|NER=B-PER"),
    ],
)
def test_conllu_changes_one_field_of_word_rows(file, prediction, options, fields):
    blank = "\t_" * 8
    text = f"# text = du\n1-1\tdu{blank}\n1\tde\t_\t{{}}\n1.1\tx{blank}\n\n".format
    assert tagged(file(text("X\tx\t_\t_\t_\t_\tA=1")), lambda word: prediction, **options) == text(fields)


@pytest.mark.parametrize("mark", ["", "-DOCSTART- -X- O\n\n", "# newdoc\n"])
def test_pieces_are_whole_documents(file, monkeypatch, mark):
    monkeypatch.setattr("tagger.corpora.source.CHUNK_BYTES", 97)
    monkeypatch.setattr("tagger.corpora.tables.rows.LEADING_LINES", 20)
    path = file("".join(mark + "a DT O\nb NN B-X\n\n" * (size % 11 + 1) for size in range(40)))
    pieces = [piece.corpus for piece in read_pieces(path)]
    whole, joined = read(path), Corpus.concatenate(pieces)
    assert len(pieces) > 10
    assert joined.document_offsets.tolist() == whole.document_offsets.tolist()
    assert joined.sentence_offsets.tolist() == whole.sentence_offsets.tolist()
    assert joined.origins.lines.tolist() == whole.origins.lines.tolist()
    assert joined.columns["pos"].tolist() == whole.columns["pos"].tolist()


def test_a_treebank_with_its_own_tags_comes_back_unchanged(data):
    path = data / "ud-en-ewt/en_ewt-ud-dev.conllu"
    tags = iter(read(path).labels.tolist())
    rendered = [p.render(Column.of([next(tags) for _ in p.corpus.words.ids])) for p in read_pieces(path)]
    assert b"".join(rendered) == path.read_bytes()
