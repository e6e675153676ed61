import pytest

from tagger.corpora import read
from tagger.support.errors import TaggerError

CLEAN = "Ana B-PER\nLópez I-PER\nleft O\n\nRome B-LOC\n\n"
SENTENCES = [(["Ana", "López", "left"], ["B-PER", "I-PER", "O"]), (["Rome"], ["B-LOC"])]
FOUR = "EU NNP I-NP I-ORG\nrejects VBZ I-VP O\n"


def conllu(*rows):
    return "".join("\t".join([*row.split("|"), *"_" * 10][:10]) + "\n" if "|" in row else row + "\n" for row in rows)


@pytest.mark.parametrize("separator", [" ", "\t", "  ", " \t "])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("\n\n", "\n\t\n\n\n"),
        CLEAN.rstrip(),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN,
        "-DOCSTART- -X- -X- O\n" + CLEAN,
        "Token Label\n" + CLEAN,
        "lemma word tag\nana Ana B-PER\nlópez López I-PER\nleave left O\n\nrome Rome B-LOC\n",
        "Ana B-PER Kim\nLópez I-PER Kim\nleft O Kim\n\nRome B-LOC Bo\n",
        "My own data\n\nword tag\n" + CLEAN,
        "B-PER Ana\nI-PER López\nO left\n\nB-LOC Rome\n",
        "1 Ana B-PER -\n2 López I-PER -\n3 left O -\n\n1 Rome B-LOC kim\n",
        "s1 Ana B-PER\ns1 López I-PER\ns1 left O\n\ns2 Rome B-LOC\n",
    ],
)
def test_same_as_the_clean_file(file, text, separator, any_chunk_size):
    assert list(read(file(text.replace(" ", separator)))) == SENTENCES


@pytest.mark.parametrize("token", ["#launch", "#", '"', "a\xa0b", "a\x85b", "a\u2028b", "e\u0301", "\ufeff", "<START>"])
@pytest.mark.parametrize("separator", " \t")
def test_odd_tokens(file, token, separator):
    assert read(file(f"a{separator}O\n\n{token}{separator}B-x\n"))[1] == ([token], ["B-x"])


def test_a_file_with_every_field_quoted(file):
    assert list(read(file('"word"\t"tag"\n"-DOCSTART-"\t"O"\n"Ana"\t"B-PER"\n""""\t"O"\n'))) == [
        (["Ana", '"'], ["B-PER", "O"])
    ]


def test_spaces_in_tokens_and_comments(file):
    assert list(read(file("# a comment\n500 000\tNUM\nans\tNOUN\n"))) == [(["500 000", "ans"], ["NUM", "NOUN"])]
    assert read(file("# id = 1\n" + FOUR + "# # O O\n")).words.tolist() == ["EU", "rejects", "#"]


def test_long_tokens_with_one_beginning_differ(file):
    words = ["abcdefg", "abcdefgh", "abcdefghi", "abcdefghj", "abcdefghi", "abcdefgé"]
    assert read(file("".join(f"{word} O\n" for word in words))).words.ids.tolist() == [0, 1, 2, 3, 2, 4]


def test_documents_and_places(file, any_chunk_size):
    first = file(f"-DOCSTART- O\n\n{CLEAN}-DOCSTART- O\n{CLEAN}" * 3, "a")
    corpus = read([first, file(CLEAN, "b")])
    assert corpus.document_offsets.tolist() == [0, 2, 4, 6, 8, 10, 12, 13, 14]
    assert corpus.place(23) == f"{first}:44"
    assert corpus[-1:].place(0).endswith("b:5")


@pytest.mark.parametrize(
    ("options", "labels", "inputs"),
    [
        ({}, ["B-ORG", "O"], ["pos"]),
        ({"task": "chunk"}, ["B-NP", "B-VP"], ["pos"]),
        ({"task": "pos"}, ["NNP", "VBZ"], []),
        ({"columns": "word,_,chunk,label"}, ["B-ORG", "O"], ["chunk"]),
    ],
)
def test_choice_of_label_column(file, options, labels, inputs):
    corpus = read(file(FOUR), **options)
    assert (corpus.labels.tolist(), list(corpus.columns)) == (labels, inputs)


def test_repairs_are_counted_once_and_strict_drops(file, caplog):
    path = file("a B-X\nb O\nc I-X\n\nd I-Y\n")
    assert read(path).labels.tolist() == ["B-X", "O", "B-X", "B-Y"]
    (notice,) = caplog.messages
    assert ":3:" in notice and "repaired 2" in notice
    assert read(path, strict=True).labels.tolist() == ["B-X", "O", "O", "O"]
    assert read(file("a I-X\n"), strict=True).labels.tolist() == ["O"]
    assert read(file("a I-X\n"), strict=True, scheme="IOB1").labels.tolist() == ["B-X"]


@pytest.mark.parametrize(
    ("text", "notice"),
    [("a O\n" * 300, "no sentence breaks"), ("a B-PER\nb B-PER\nc B-PRE\n", ":3: the span type PRE")],
)
def test_notices(file, caplog, text, notice):
    read(file(text))
    assert notice in caplog.text


def test_bare_types_are_spans_only_on_request(file):
    path = file("Ana PERSON\nLi PERSON\nleft O\n")
    assert read(path).labels.tolist() == ["PERSON", "PERSON", "O"]
    assert read(path, task="ner").labels.tolist() == ["B-PERSON", "I-PERSON", "O"]


def test_conllu(file):
    path = file(conllu("# newdoc", "1-2|du", "1|de|_|ADP|P", "2|# 1|_|DET|D", "2.1|x", "", "1|oui|_|INTJ|I"))
    assert list(read(path)) == [(["de", "# 1"], ["ADP", "DET"]), (["oui"], ["INTJ"])]
    assert read(path, label="xpos").labels.tolist() == ["P", "D", "I"]
    assert read(path).document_count == 1


def test_sentence_per_line_formats(file, any_chunk_size):
    corpus = read(file("\n<START:PER> Ana López <END> left\n<START:LOC> Rome <END>\n\n\nso  it\tis\n"))
    assert list(corpus) == [*SENTENCES, (["so", "it", "is"], ["O"] * 3)]
    assert corpus.document_offsets.tolist() == [0, 2, 3]
    assert list(read(file("a_b_NN __SYM\nis_VBZ\n"))) == [(["a_b", "_"], ["NN", "SYM"]), (["is"], ["VBZ"])]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_other_encodings(file, encoding, any_chunk_size):
    path = file(CLEAN.encode(encoding))
    with pytest.raises(TaggerError, match=r"data.txt:[12]: .*--encoding"):
        read(path)
    assert list(read(path, encoding=encoding)) == SENTENCES


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN * 20 + "New York B-LOC\n", {}, ":121: .* 3 columns, but other rows have 2"),
        ((CLEAN * 20).encode() + b"\xe9 O\n", {}, ":121: .*--encoding"),
        (CLEAN + "#launch\n", {}, ":7: .* 1 columns"),
        (CLEAN + "Kim b-per\n", {}, ":7: 'b-per' and 'B-PER'"),
        (CLEAN + "Kim I-per\n", {}, ":7: 'I-per' and 'I-PER'"),
        (CLEAN + "Kim I-loc\n", {}, ":7: 'I-loc' and 'B-LOC'"),
        (CLEAN + "Kim 0\n", {}, ":7: '0' is not a span label"),
        ("Ana B-X B-Y -\n", {}, "columns 2 and 3 .*--columns word,label,_,_"),
        (CLEAN, {"task": "pos"}, "no column holds pos labels"),
        (CLEAN, {"task": "chunk"}, "no column holds chunk labels"),
        (CLEAN, {"columns": "word,pos,label"}, "2 columns, but"),
        (CLEAN, {"label": "xpos"}, "--label does not apply"),
        (CLEAN, {"format": "xml"}, "unknown format"),
        (CLEAN, {"encoding": "klingon"}, "unknown encoding"),
        ("", {}, "no tokens"),
        ("\n-DOCSTART- O\n", {}, "no tokens"),
        (b"PK\x03\x04\x14\x00", {}, "a model"),
        (conllu("1|a|_|X") + "2\tb\n", {}, ":2: this row has 2 columns"),
        (conllu("1|a|_|X"), {"label": "xpos"}, "no word has XPOS"),
        ("a\n<START:per>Ana <END>\n", {}, ":2: '<START:per>Ana' is not a mark"),
        ("<START:per> Ana <END>, left\n", {}, ":1: '<END>,' is not a mark"),
        ("<START:per> Ana\nleft <END>\n", {}, ":1: .*missing <END>"),
        ("<START:a> x <START:b> y <END> <END>\n", {}, ":1: .*inside another"),
        ("<START:a> x <END> <END>\n", {}, ":1: .*closes no span"),
        ("<START:a> <END> x\n", {}, ":1: .*empty span"),
        ("a_DT b_NN\nc_NN d\n", {}, ":2: 'd' is not word_TAG"),
    ],
)
def test_errors_give_place_and_cause(file, content, options, message, any_chunk_size):
    with pytest.raises(TaggerError, match=message):
        read(file(content), **options)


def test_missing_file(tmp_path):
    with pytest.raises(TaggerError, match="none: cannot read"):
        read(tmp_path / "none")


@pytest.mark.parametrize(
    ("name", "sentences", "tokens", "task", "scheme"),
    [
        ("conll2000/train.txt", 8936, 211727, "chunk", "IOB2"),
        ("conll2002/esp.train", 8323, 264715, "ner", "IOB2"),
        ("conll2002/ned.train", 15806, 202644, "ner", "IOB2"),
        ("conll2003/eng.train", 14041, 203621, "ner", "IOB1"),
        ("wnut17/wnut17train.conll", 3394, 62730, "ner", "IOB2"),
        ("ud-en-ewt/en_ewt-ud-train.conllu", 12544, 204577, "pos", None),
        ("ud-fr-sequoia/fr_sequoia-ud-train.conllu", 2231, 50502, "pos", None),
        ("ud-tr-imst/tr_imst-ud-train.conllu", 3435, 37522, "pos", None),
        ("uner-en-ewt/en_ewt-ud-dev.iob2", 2001, 25149, "ner", "IOB2"),
        ("ncbi-disease/train.tsv", 5424, 135701, "ner", "IOB2"),
        ("bc5cdr/train.tsv", 4560, 118170, "ner", "BIOES"),
    ],
)
def test_published_counts(data, name, sentences, tokens, task, scheme):
    corpus = read(data / name)
    assert (len(corpus), len(corpus.words), corpus.task, corpus.scheme) == (sentences, tokens, task, scheme)


@pytest.mark.parametrize("name", ["conll2003/eng.train", "conll2002/esp.train"])
def test_fields_equal_a_plain_split(data, name):
    rows = [
        line.split(" ") for line in (data / name).read_text("utf-8").split("\n") if line and "-DOCSTART-" not in line
    ]
    corpus = read(data / name, task="pos")
    assert corpus.words.tolist() == [row[0] for row in rows]
    assert corpus.labels.tolist() == [row[1] for row in rows]
