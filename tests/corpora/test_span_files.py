import csv
import io
import json
import zipfile
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tagger
from tagger.corpora import Corpus, read, write
from tagger.corpora.tasks import UNKNOWN
from tagger.streaming.tagging import tag_stream
from tagger.support.errors import TaggerError
from tagger.tasks.pipeline.model import Pipeline

TEXT, WORDS = "Mira Holm left Oslo.", ["Mira", "Holm", "left", "Oslo", "."]
LABELS = ["B-PER", "I-PER", "O", "B-LOC", "O"]
SPANS = [[0, 9, "PER"], [15, 19, "LOC"]]
OBJECTS = [{"start": start, "end": end, "label": label} for start, end, label in SPANS]
REGIONS = [{"start": start, "end": end, "text": TEXT[start:end], "labels": [label]} for start, end, label in SPANS]
PAIR = [TEXT, {"entities": SPANS}]
WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value

#Text=Mira Holm left Oslo.
1-1\t0-4\tMira\tNNP\t*[1]\tPER[1]\t
1-2\t5-9\tHolm\tNNP\t*[1]\tPER[1]\t
1-3\t10-14\tleft\tVBD\t_\t_\t
1-4\t15-19\tOslo\tNNP\t*\tLOC\t
1-5\t19-20\t.\t.\t_\t_\t
"""


def table(*rows, delimiter=","):
    csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows(rows)
    return stream.getvalue()


def parquet(row, **features):
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(pa.Table.from_pylist([row]).replace_schema_metadata(metadata), stream := io.BytesIO())
    return stream.getvalue()


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def found(corpus):
    return [(" ".join(corpus.words.tolist()[span.start : span.end]), span.label) for span in corpus.spans()]


NAMES = {"feature": {"names": ["O", "B-PER", "I-PER", "B-LOC"], "_type": "ClassLabel"}, "_type": "Sequence"}
FILES = {
    "pairs.json": json.dumps([PAIR], indent=1),
    "pairs.jsonl": lines(PAIR),
    "annotator.json": json.dumps({"classes": ["PER", "LOC"], "annotations": [None, PAIR]}),
    "webanno.tsv": WEBANNO,
    "pubtator.txt": "7|t|Mira Holm\n7|a|left Oslo.\n7\t0\t9\tMira Holm\tPER\t-\n7\t15\t19\tOslo\tLOC\n7\tCID\ta\tb\n",
    "studio.csv": table(["annotation_id", "id", "label", "text"], [1, 1, json.dumps(REGIONS), TEXT]),
    "tagged.tsv": table(["body", "spans"], [TEXT, json.dumps(OBJECTS)], delimiter="\t"),
    "pandas.csv": table(["", "text", "entities"], [0, TEXT, list(map(tuple, SPANS))]),
    "tags.parquet": parquet({"tokens": WORDS, "ner_tags": [1, 2, 0, 3, 0]}, ner_tags=NAMES),
    "spans.parquet": parquet({"text": TEXT, "spans": OBJECTS}),
    "lists.parquet": parquet({"text": TEXT, "entities": {"start": [0, 15], "end": [9, 19], "label": ["PER", "LOC"]}}),
    "doccano.zip": zipped({"admin.jsonl": lines({"text": TEXT, "label": SPANS}), "__MACOSX/._admin.jsonl": "\0"}),
    "brat.zip": zipped({"a/1.txt": TEXT, "a/1.ann": "T1\tPER 0 9\tMira Holm\nT2\tLOC 15 19\tOslo\n"}),
}


@pytest.fixture(scope="module")
def model():
    return tagger.train([(WORDS, LABELS)] * 5, threads=1)


@pytest.mark.parametrize("name", FILES)
def test_every_file_gives_the_same_corpus_and_can_be_tagged(file, model, name):
    path = file(FILES[name], name)
    assert list(read(path)) == [(WORDS, LABELS)]
    assert b"Oslo B-LOC" in b"".join(tag_stream(Pipeline([model]), path, to="conll")).replace(b"\t", b" ")


def test_docs_of_spacy(file):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    tags, vocab = ["NNP", "NNP", "VBD", "NNP", "."], Vocab()
    docs = [Doc(vocab, WORDS, tags=tags, ents=ents) for ents in (LABELS, [*LABELS[:3], None, "O"])]
    packed = DocBin(docs=docs).to_bytes()
    path = file(packed, "train.spacy")
    assert list(read(path)) == [(WORDS, LABELS), (WORDS, [*LABELS[:3], UNKNOWN, "O"])]
    assert read(path, task="pos")[0] == (WORDS, tags)
    with pytest.raises(TaggerError, match="not a whole"):
        read(file(packed[:-20], "cut.spacy"))
    with pytest.raises(TaggerError, match="the limit"):
        read(file(zlib.compress(bytes(40 << 20)), "large.spacy"))


def test_webanno_layers_escapes_and_parts_of_tokens(file):
    assert read(file(WEBANNO), task="pos")[0][1] == ["NNP", "NNP", "VBD", "NNP", "."]
    path = file(
        "#FORMAT=WebAnno TSV 3.2\n#T_SP=webanno.custom.A|kind\n#T_SP=webanno.custom.B|\n\n#Text=😀Osloer \\_\n"
        "1-1\t0-8\t😀Osloer\tA\\_B[1]\t_\n1-1.1\t2-6\tOslo\tA\\_B[1]\t_\n1-2\t9-10\t\\_\t_\t*\n"
    )
    with pytest.raises(TaggerError, match=r"--label from A\.kind, B"):
        read(path)
    assert found(read(path, label="kind")) == [("Oslo", "A_B")]
    assert found(read(path, label="B")) == [("_", "B")]


def test_parquet_is_written(tmp_path):
    write(Corpus.of([(WORDS, LABELS)]), path := tmp_path / "out.parquet")
    assert pq.read_table(path).to_pylist() == [{"tokens": WORDS, "labels": LABELS}]
    assert list(read(io.BytesIO(path.read_bytes()))) == [(WORDS, LABELS)]


def test_offsets_are_settled_by_the_whole_file(file, tmp_path):
    doubtful = {"text": "👍🏽👍🏽 met Ana and Bob", "label": [[13, 16, "PER"]]}
    path = file(lines(doubtful))
    with pytest.raises(TaggerError, match="--offsets utf-16"):
        read(path)
    assert found(read(path, offsets="characters")) == [("and", "PER")]
    write(read(path, offsets="utf-16"), out := tmp_path / "out.jsonl", "doccano")
    assert json.loads(out.read_text("utf-8"))["label"] == [[13, 16, "PER"]]
    assert found(read(out)) == [("Ana", "PER")]
    for start, word in ((3, "Ana"), (2, "and")):
        other = {"text": "😀 Mira left", "label": [[start, start + 4, "PER"]]}
        assert found(read(file(lines(doubtful, other)))) == [(word, "PER"), ("Mira", "PER")]


@pytest.mark.parametrize("view", [{}, {"_view_id": "ner"}])
def test_answers_of_ner_teach_are_one_text(file, view):
    answers = ({"text": TEXT, "spans": [span], "answer": "accept", "_input_hash": 5, **view} for span in OBJECTS)
    assert list(read(file(lines(*answers)))) == [(WORDS, ["B-PER", "I-PER", UNKNOWN, "B-LOC", UNKNOWN])]


def test_predictions_must_be_asked_for(file):
    path = file(lines({"data": {"text": TEXT}, "predictions": [{"result": [{"value": each} for each in REGIONS]}]}))
    with pytest.raises(TaggerError, match="--label predictions"):
        read(path)
    assert list(read(path, label="predictions")) == [(WORDS, LABELS)]


@pytest.mark.parametrize(
    "records",
    [
        [{"text": TEXT, "spans": OBJECTS, "answer": "accept"}, {"text": "Ana left.", "answer": "ignore"}],
        [
            {"data": {"text": TEXT}, "annotations": [{"result": [{"value": REGIONS[0]}]}]},
            {"data": {"text": "Ana left."}, "annotations": [{"result": [], "was_cancelled": True}]},
            {"data": {"text": "Bob left."}, "annotations": []},
        ],
    ],
)
def test_skipped_tasks_are_not_suggested_again(file, model, records):
    pool = file("Ana left.\n\nBob left.\n", "pool.txt")
    chosen = tagger.suggest(model, pool, 5, exclude=read(file(lines(*records))))
    assert [words for words, _ in chosen] == [["Bob", "left", "."]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0", "a binary file"),
        ("a.txt", "Ana B-PER\n".encode("utf-16"), "--encoding"),
        ("a.zip", FILES["brat.zip"][:-30], "cannot unpack"),
        ("a.txt", FILES["pubtator.txt"].replace("7\t15", "8\t15"), "a.txt:4: .* the article above"),
        ("a.json", json.dumps([PAIR, [TEXT, {"cats": {}}]]), "item 2: expected"),
        ("a.csv", table(["text", "a", "b"], [TEXT, SPANS, SPANS]), "--label from a, b"),
    ],
    ids=range(6),
)
def test_errors_name_the_cause(file, name, content, cause):
    with pytest.raises(TaggerError, match=cause):
        read(file(content, name))


def test_a_zip_past_the_limit_is_refused(file):
    with pytest.raises(TaggerError, match="the limit"):
        read(file(zipped({"a.txt": bytes(40 << 20)}), "a.zip"))


def test_data_without_a_span_trains_nothing(file):
    with pytest.raises(TaggerError, match="no span at all"):
        tagger.train(read(file(lines({"text": TEXT, "label": []}))))


@pytest.mark.parametrize("to", ["jsonl", "csv"])
@pytest.mark.parametrize("key", ["label", "spans"])
def test_spans_that_tag_added_are_not_gold(file, model, key, to):
    path = file(lines({"text": TEXT, key: [[10, 14, "X"]]}), "gold.jsonl")
    tagged = file(b"".join(tag_stream(Pipeline([model]), path, to=to)), f"tagged.{to}")
    assert found(read(tagged)) == [("left", "X")]
    assert list(read(tagged, predicted=True)) == [(WORDS, LABELS)]


def test_a_text_guarded_against_spreadsheets_keeps_its_offsets(file):
    spans = [{"start": 1, "end": 5, "label": "PER", "text": "Mira"}]
    path = file(table(["text", "spans"], ["'@Mira left", json.dumps(spans)]), "a.csv")
    assert found(read(path)) == [("Mira", "PER")]
