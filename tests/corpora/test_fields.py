import io
import json

import pytest

import tagger
from tagger.corpora import read, write

RECORDS = [
    {"id": 7, "text": "Hi,  Ana left. Bo came.", "label": [[5, 8, "PER"]], "meta": {"from": "é\ud83d"}},
    {"id": 9, "text": "", "label": [], "meta": None},
    {"id": "x", "text": "Rome.", "label": [[0, 4, "LOC"]], "meta": [1]},
]
TREEBANK = """\
# newdoc id = a
# a remark
# sent_id = 1
# text = Au Caire.
1-2 Au _ _ _ _ _ _ _ _
1 À à ADP P _ 3 case _ NER=O
2 le le DET D Definite=Def 3 det _ NER=O
3 Caire Caire PROPN N _ 0 root _ NER=B-LOC|SpaceAfter=No
3.1 va aller VERB V _ _ _ 0:root _

# sent_id = 2
1 Oui oui INTJ I _ 0 root _ NER=O

# newdoc id = b
# sent_id = 3
1 Non non INTJ I _ 0 root _ NER=O

"""
TREEBANK = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in TREEBANK.splitlines(True))


def parsed(text, **options):
    return read(io.BytesIO(text.encode()), **options)


def written(corpus, format):
    write(corpus, stream := io.StringIO(), format)
    return stream.getvalue()


def records(corpus, format="doccano"):
    return list(map(json.loads, written(corpus, format).splitlines()))


@pytest.fixture
def texts():
    return parsed("\n".join(map(json.dumps, RECORDS)))


@pytest.mark.parametrize("format", ["doccano", "prodigy", "label_studio"])
def test_records_come_back_whole(texts, format, caplog):
    again = records(parsed(written(texts, format)))
    assert [{key: record[key] for key in RECORDS[0]} for record in again] == RECORDS
    assert "left out" not in caplog.text


def test_each_sentence_has_the_fields_of_its_text(texts):
    sentences = records(texts, "jsonl")
    expected = [(7, "Hi,  Ana left."), (7, "Bo came."), (9, ""), ("x", "Rome.")]
    assert [(record["id"], record["text"]) for record in sentences] == expected
    assert records(parsed(written(texts, "jsonl")), "jsonl")[3]["meta"] == [1]
    assert "# id = 7\n" in written(texts, "conllu")


def test_fields_follow_slicing_joining_and_tagging(texts):
    model = tagger.train([(["Rome", "."], ["B-X", "O"])] * 3)
    found = records(model.predict(texts[[2]] + texts[[1]]))
    assert [(record["id"], record["text"]) for record in found] == [("x", "Rome."), (7, "Bo came.")]
    assert found[0]["label"] == [[0, 4, "X"]]


def test_a_notice_names_what_is_left_out(texts, caplog):
    written(texts, "conll")
    assert "conll has no place for them: id, meta" in caplog.text
    written(parsed(TREEBANK), "jsonl")
    assert "jsonl has no place for them: ranges, empty nodes, free comments" in caplog.text


@pytest.mark.parametrize("options", [{}, {"label": "xpos"}, {"task": "ner"}])
def test_conllu_comes_back_whole(options, caplog):
    assert written(parsed(TREEBANK, **options), "conllu") == TREEBANK
    assert "left out" not in caplog.text


def test_conllu_keeps_its_lines_around_new_labels():
    model = tagger.train([(["Oui"], ["ADV"]), (["Non"], ["PART"])] * 3)
    expected = TREEBANK[TREEBANK.index("# sent_id = 2") :].replace("INTJ", "ADV", 1).replace("INTJ", "PART")
    assert written(model.predict(parsed(TREEBANK)[1:]), "conllu") == expected


def test_a_selection_of_conllu_keeps_its_documents():
    assert parsed(written(parsed(TREEBANK)[[2, 1]], "conllu")).document_offsets.tolist() == [0, 1, 2]


def test_lemmas_and_heads_survive_json():
    again = written(parsed(written(parsed(TREEBANK), "jsonl")), "conllu")
    assert "# sent_id = 2\n1\tOui\toui\tINTJ\tI\t_\t0\troot\t_\tNER=O\n" in again


def test_brat_keeps_its_names(tmp_path):
    for name in ("in/b/one.v2", "in/two"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.txt").write_text("Ana left.")
        (tmp_path / f"{name}.ann").write_text("T1\tPER 0 3\tAna\n")
    write(parsed(written(read(tmp_path / "in"), "doccano")), tmp_path / "out", "brat")
    assert (tmp_path / "out/b/one.v2.ann").read_text() == (tmp_path / "out/two.ann").read_text() == "T1\tPER 0 3\tAna\n"


@pytest.mark.parametrize("name", ["../a.txt", "/a.txt", ".a.txt", "a.exe", 3])
def test_a_file_name_cannot_lead_out_of_a_brat_folder(tmp_path, name, caplog):
    write(parsed(json.dumps({"text": "Ana", "label": [[0, 3, "X"]], "file": name})), tmp_path / "out", "brat")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["1.ann", "1.txt", "out"]
    assert "no place for them: file" in caplog.text
