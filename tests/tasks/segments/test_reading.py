from io import BytesIO

import pytest

from tagger import TaggerError, read_segments


def row(number, form, misc="_"):
    return f"{number}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"


CONLLU = "".join(
    [
        "# newdoc id = a\n# text = I don't.\n",
        *(row(1, "I"), row("2-3", "don't", "SpaceAfter=No"), row(2, "do"), row(3, "n't"), row("3.1", "go")),
        *(row(4, ".", "SpaceAfter=No"), "\n"),
        *(row("1-2", "Du"), row(1, "De"), row(2, "le"), row(3, "50 000", "A=B|SpaceAfter=No"), row(4, "!"), "\n"),
        *("# newpar\n# text = Yes\n", row(1, "Yes")),
    ]
)


def read(text, task, **options):
    return read_segments(BytesIO(text.encode()), task, **options)


@pytest.mark.parametrize("text", [CONLLU, "\ufeff" + CONLLU.replace("\n", "\r\n") + "\r\n\r\n"])
def test_conllu(text):
    paragraphs = read(text, "sentences")
    assert paragraphs.tolist() == [["I don't.", "Du 50 000!"], ["Yes"]]
    assert paragraphs.texts.tolist()[0].strip() == "I don't.Du 50 000!"
    assert read(text, "sentences", sentences_per_text=3).texts.tolist() == ["I don't. Du 50 000! Yes"]
    assert read(text, "tokenize").tolist() == [["I", "do", "n't", "."], ["Du", "50 000", "!"], ["Yes"]]
    assert read(text, "tokenize", split_multiwords=False).tolist()[0] == ["I", "don't", "."]


def test_opennlp_formats():
    assert read(" One.\nTwo<LF>lines.\n \n\nThree.", "sentences").tolist() == [["One.", "Two\nlines."], ["Three."]]
    tokens = read("Hi<SPLIT>,  you<SPLIT>!\n\nBye", "tokenize")
    assert tokens.tolist() == [["Hi", ",", "you", "!"], ["Bye"]]
    assert tokens.texts.tolist()[0].strip() == "Hi, you!"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONLLU.replace("= I don't", "= I won't"), ':4: .*"won\'t."'),
        (CONLLU.replace("= Yes", "= Yes sir"), "tokens end"),
        (CONLLU + "2\tword\n", ":19: a CoNLL-U row"),
        ("Ada\tB-PER\nran\tO\n", "looks like columns"),
        ("\n", "no text"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(TaggerError, match=message):
        read(text, "tokenize")
