"""Column files as other programs write them: each is read rightly, or refused with a remedy that works."""

import io

import pytest

from tagger import TaggerError, read, write
from tagger.corpora.tasks import UNKNOWN

ENTITIES = [(["Mira", "left", "Oslo"], ["B-PER", "O", "B-LOC"])]
TAGS = [(["Der", "Hund", "bellt"], ["ART", "NN", "VVFIN"])]
ROWS = "Mira\tB-PER\nleft\tO\nOslo\tB-LOC\n"


def conllu(*rows):
    return "".join(f"{id}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t{misc}\n" for id, word, tag, misc in rows)


def with_misc(*misc):
    return conllu(*zip([1, 2, 3], ENTITIES[0][0], "XXX", misc, strict=True))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Mira PER\nleft O\nOslo LOC\n", {}),
        ("Mira B-PER\nleft _\nOslo B-LOC\n", {}),
        ("Mira B-PER\nleft 0\nOslo B-LOC\n", {"label_names": "0=O"}),
        ("Mira PER\nleft OTHER\nOslo LOC\n", {"label_names": ["OTHER=O"]}),
        ("Mira/B-PER left/O Oslo/B-LOC\n", {}),
        ("Mira|B-PER left|O Oslo|B-LOC\n", {}),
        ("Mira|NNP|B-PER left|VBD|O Oslo|NNP|B-LOC\n", {}),
        ("Mira|B-PER\nleft|O\nOslo|B-LOC\n", {}),
        ("Satz|Wort|Klasse\n1|Mira|B-PER\n1|left|O\n1|Oslo|B-LOC\n", {}),
        ("#\texample.org\t[2010-07-04]\t\n1\tMira\tB-PER\n2\tleft\tO\n3\tOslo\tB-LOC\n", {}),
        ("#\texample.org\t[2010-07-04]\t\n" + ROWS, {}),
        ("# id 5a1f\tdomain=en\nMira _ _ B-PER\nleft _ _ O\nOslo _ _ B-LOC\n", {}),
        ("TOKEN\tNE-COARSE\tMISC\n" + ROWS.replace("\n", "\t_\n"), {}),
        ("MOT\tNE-COARSE\tMISC\n" + ROWS.replace("\n", "\t_\n"), {"columns": "word,label,_"}),
        ("Mira B-PER O\nleft O O\nOslo B-LOC B-ORG\n", {"columns": "word,label,_"}),
        ("Mira O B-PER\nleft O O\nOslo B-ORG B-LOC\n", {"predicted": True}),
        (with_misc("name=B-PER", "SpaceAfter=No|name=O", "name=B-LOC"), {"task": "ner"}),
        (with_misc("ner=B-PER", "_", "Gloss=O|ner=B-LOC"), {"task": "ner"}),
        (with_misc("B-PER", "O", "B-LOC|SpaceAfter=No"), {"task": "ner"}),
    ],
)
def test_entities_are_read(file, text, options):
    assert list(read(file(text), **options)) == ENTITIES


@pytest.mark.parametrize("header", ["", "Wort,Wortart\n", "MOT,CATÉGORIE\n", "单词,词性\n"])
def test_a_header_in_another_language_is_no_token(file, header):
    assert list(read(file(header + "Der,ART\nHund,NN\nbellt,VVFIN\n", "a.csv"))) == TAGS


@pytest.mark.parametrize(
    ("text", "words", "labels"),
    [
        ("a\tB-X\n \tI-X\nb\tO\n", ["a", " ", "b"], ["B-X", "I-X", "O"]),
        ("sentence_id\tword\ttag\n1\ta\tB-X\n1\t \tO\n", ["a", " "], ["B-X", "O"]),
        ("-DOCSTART- -X- O\nchief -X- _ B-Job Title\nleft -X- _ O\n", ["chief", "left"], ["B-Job Title", "O"]),
        ("1/2/CD cup/NN //SYM\n", ["1/2", "cup", "/"], ["CD", "NN", "SYM"]),
        (conllu((1, "a", "X", "_"), (2, "b", "_", "_")), ["a", "b"], ["X", UNKNOWN]),
    ],
)
def test_odd_tokens_and_labels(file, text, words, labels):
    assert list(read(file(text))) == [(words, labels)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\tSV\tB-ORG\tO\n2\tKiel\tI-ORG\tB-LOC\n", "columns 3 and 4 .*--columns _,word,label,_"),
        ("The DT DT\ndog NN NN\nbarks VBZ NN\n", "columns 2 and 3"),
        ("word,gold,prediction\nMira,B-PER,B-PER\nleft,O,O\n", "columns 2 and 3"),
        ("Mira B-PER\nbor 0\n", ":2: '0' .*--label-names 0=O"),
        ("Mira B-PER\nbor OTHER\ni OTHER\nby OTHER\n", "--label-names OTHER=O"),
        ("Mira BPER\nleft O\nAna B-PER\n", ":1: 'BPER'"),
        ("sentence_id,word,tag\n1,a,O\n2,b,O\n1,c,B-X\n", ":4: the sentence id '1' comes back"),
        ('<?xml version="1.0"?>\n<a>b c</a>\n', "XML"),
        ("<doc>\n<s>Mira left</s>\n</doc>\n", "XML"),
        ('["Mira", "left"]\n', "JSON"),
        ('{"rows": {"a": 1}}\n', "JSON of an unknown shape"),
        ('word,label\nMira,"{""a"": 1}"\n', "hold JSON"),
        (conllu(("1-2", "du", "_", "_"), (1, "de", "X", "_")) + "\n" + conllu((1, "a", "X", "_")), ":1: the range"),
    ],
)
def test_what_is_unsettled_is_refused(file, text, message):
    with pytest.raises(TaggerError, match=message):
        read(file(text))


def test_sentence_ids_may_start_again_in_each_document(file):
    assert len(read(file("doc_id,sentence_id,word,tag\n1,1,a,O\n1,2,b,O\n2,1,c,B-X\n"))) == 3


def test_an_unknown_tag_goes_back_to_conllu_as_it_came(file):
    text, written = conllu((1, "a", "X", "_"), (2, "b", "_", "_")) + "\n", io.StringIO()
    write(read(file(text)), written, "conllu")
    assert written.getvalue() == text
