import csv
import datetime
import decimal
import io
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import tagger
from tagger import TaggerError
from tagger.cli.app import run
from tagger.streaming import tag_stream

TEXTS = ["Hi, (Marta Okafor) left. She saw Lisbon.", "", '👍 "Marta Okafor"\r\n\r\n  flew;\tto Lisbon ', "=1+1", "NA"]
pieces = st.sampled_from(
    ["Marta Okafor", " met ", "Lisbon", '"', ",", ";", "\n", "\r\n", "\r", " ", "é", "😀", "=", "'"]
)


@pytest.fixture
def output(ner, tmp_path):
    def tag(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return b"".join(tag_stream(tagger.Pipeline([ner]), tmp_path / name, **options))

    return tag


def spans_of(model, text):
    found = model.annotate(text).entities
    return [each.as_dict() | {"confidence": pytest.approx(each.confidence, abs=1e-4)} for each in found]


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def table(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def parquet(columns, **options):
    pq.write_table(pa.table(columns), sink := io.BytesIO(), **options)
    return sink.getvalue()


def records_in(data, format, delimiter=","):
    if format == "parquet":
        return pq.read_table(io.BytesIO(data)).to_pylist()
    if format == "jsonl":
        return [json.loads(line) for line in data.splitlines()]
    rows = csv.DictReader(io.StringIO(data.decode(), newline=""), delimiter="\t" if format == "tsv" else delimiter)
    return [row | {name: json.loads(row[name]) for name in row if name.endswith("spans")} for row in rows]


FILES = {
    "jsonl": jsonl({"id": f"0{at}", "text": text} for at, text in enumerate(TEXTS)),
    "csv": table([("id", "text"), *((f"0{at}", text) for at, text in enumerate(TEXTS))]),
    "parquet": parquet({"id": [f"0{at}" for at in range(len(TEXTS))], "text": TEXTS}, row_group_size=2),
}


@pytest.mark.parametrize("to", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize("format", FILES)
def test_each_record_comes_back_with_the_spans_of_annotate(ner, output, format, to):
    expected = [{"id": f"0{at}", "text": text, "spans": spans_of(ner, text)} for at, text in enumerate(TEXTS)]
    if to == "csv" != format:
        expected[3]["text"] = "'=1+1"
    assert expected[0]["spans"]
    assert records_in(output(f"a.{format}", FILES[format], to=to), to) == expected


@pytest.mark.parametrize("format", FILES)
def test_a_pipe_gives_what_a_file_does(ner, output, format):
    data = FILES[format] if format == "parquet" else FILES[format].encode()
    assert b"".join(tag_stream(tagger.Pipeline([ner]), io.BytesIO(data))) == output(f"a.{format}", data)


@pytest.mark.parametrize("delimiter", ",;\t|")
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.tuples(*[st.lists(pieces, max_size=6).map("".join)] * 2), max_size=8), size=st.integers(12, 99))
def test_any_table_comes_back_however_it_arrives(ner, output, monkeypatch, delimiter, rows, size):
    monkeypatch.setattr("tagger.corpora.source.CHUNK_BYTES", size)
    name = "a.tsv" if delimiter == "\t" else "a.csv"
    found = records_in(output(name, table([("note", "text"), *rows], delimiter), text="text"), name[2:], delimiter)
    assert found == [{"note": note, "text": text, "spans": spans_of(ner, text)} for note, text in rows]


@pytest.mark.parametrize("size", [7, 50, 1 << 20])
@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_gives_lines_however_it_arrives(output, monkeypatch, size, indent):
    rows = [{"text": text, "deep": {"a": [1, {"b": None}]}} for text in TEXTS]
    expected = records_in(output("a.jsonl", jsonl(rows)), "jsonl")
    monkeypatch.setattr("tagger.corpora.source.CHUNK_BYTES", size)
    assert records_in(output("a.json", json.dumps(rows, indent=indent), format="jsonl"), "jsonl") == expected


def test_json_keeps_its_spelling_and_odd_records_end_nothing(output):
    lines = [
        '{"id":123456789012345678901234567890,"x":1.10,"label":"spam","text":null}',
        '{"text": "half \\ud83d", "tokens": 3, "answer": "reject"}',
        '{"text": 12}',
        '{"text": NaN}',
        '{"id": 2}',
    ]
    found = output("a.jsonl", "\n".join([*lines, "{}"])).decode().splitlines()
    assert found == [*(line[:-1] + ', "spans": []}' for line in lines), '{"spans": []}']


def test_parquet_keeps_its_types(output):
    columns = {
        "when": pa.array([datetime.datetime(2024, 1, 2)] * 2, pa.timestamp("ns", "UTC")),
        "price": [decimal.Decimal("1.10"), None],
        "kind": pa.array(["a", "a"]).dictionary_encode(),
        "text": pa.array([None, "it rains"], pa.large_string()),
    }
    for to in (None, "redacted"):
        found = pq.read_table(io.BytesIO(output("a.parquet", parquet(columns), to=to)))
        assert found.select(list(columns)).equals(pa.table(columns))
    assert records_in(output("a.parquet", parquet(columns), to="jsonl"), "jsonl")[0]["price"] == "1.10"


def test_a_field_of_the_users_is_not_overwritten(ner, output, caplog):
    (found,) = records_in(output("a.jsonl", jsonl([{"text": TEXTS[0], "spans": 1}])), "jsonl")
    assert found == {"text": TEXTS[0], "spans": 1, "predicted_spans": spans_of(ner, TEXTS[0])}
    assert "predicted_spans" in caplog.text


def test_a_late_clash_or_a_late_column_is_an_error(output, monkeypatch):
    monkeypatch.setattr("tagger.corpora.source.CHUNK_BYTES", 64)
    rows = [{"text": "it rains"}] * 20
    with pytest.raises(TaggerError, match=r"a.jsonl:21: .*would be overwritten"):
        output("a.jsonl", jsonl([*rows, {"text": "", "spans": 1}]))
    with pytest.raises(TaggerError, match=r"a.jsonl:21: .*no field 'late'"):
        output("a.jsonl", jsonl([*rows, {"text": "", "late": 1}]), to="csv")


@pytest.mark.parametrize("to", ["jsonl", "parquet"])
@pytest.mark.parametrize("format", FILES)
def test_a_row_for_each_entity(ner, output, format, to):
    expected = [{"id": f"0{at}", **span} for at, text in enumerate(TEXTS) for span in spans_of(ner, text)]
    assert records_in(output(f"a.{format}", FILES[format], to=f"spans.{to}"), to) == expected


def test_entities_of_plain_text_have_their_file_and_their_place_in_it(ner, output, tmp_path):
    text = "\r\n\r\n".join(TEXTS)
    found = records_in(output("a.txt", text, to="spans"), "jsonl")
    assert found == [{"file": str(tmp_path / "a.txt"), **span} for span in spans_of(ner, text)]


def test_redaction_changes_nothing_else(ner, output):
    text = "\ufeff" + "\r\n\r\n".join(TEXTS)
    assert output("a.txt", text, to="redacted").decode() == ner.annotate(text).redact() != text
    expected = [{"id": f"0{at}", "text": ner.annotate(text).redact()} for at, text in enumerate(TEXTS)]
    for format, content in FILES.items():
        assert records_in(output(f"a.{format}", content, to="redacted"), format) == expected


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.csv", "id,company\n1,Marta Okafor flew\n", "company"),
        ("a.csv", "id,company\n1,Marta Okafor flew\n", None),
        ("a.csv", "Marta Okafor flew,it did not rain\n", "1"),
        ("a.csv", "sep=;\nNews of May\n\nid;Body\n1;Marta Okafor flew\n\n", None),
        ("a.tsv", "id;text\n1;Marta Okafor flew\n", None),
        ("a.csv", "text,words\rMarta Okafor flew,3\r", None),
        ("a.txt", "id\tWhat did you see?\n1\tMarta Okafor flew\n", "What did you see?"),
        ("a.tsv", 'ham\tMarta Okafor flew\nham\t"it rains" he said\n', None),
        ("a.jsonl", '{"text": "no", "user": {"bio": "Marta Okafor flew"}}', "user.bio"),
        ("a.json", '[{"id": 1, "data": {"text": "Marta Okafor flew"}}]', None),
    ],
)
def test_the_text_is_found_or_named(ner, output, name, content, text):
    found = records_in(output(name, content, text=text, to="jsonl"), "jsonl")
    assert found[0]["spans"] == spans_of(ner, "Marta Okafor flew") != []


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "id,company\n1,Acme Corp\n2,IBM\n", {}, "--text from id, company"),
        ("a.csv", "id,company\n1,Acme\n2,IBM\n", {}, "--text from id, company"),
        ("a.csv", "id,text\n1,a b\n", {"text": "body"}, "no field 'body'"),
        ("a.csv", 'id,text\n1,a b\n2,"open\n3,c\n', {}, ":3: a quoted cell is not closed"),
        ("a.csv", 'id,text\n1,"a\nb c"\n2,one, two\n', {}, ":4: expected 2 columns"),
        ("a.jsonl", '{"text": "a"}\n{"text": ["a"]}', {}, ":2: the field text holds"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', {}, ":2: this record is not valid JSON"),
        ("a.parquet", FILES["parquet"][:-9], {}, "not a whole Parquet file"),
        ("a.conll", "Ana B-PER\nleft O\n", {"to": "spans"}, "--format text"),
        ("a.txt", "It rains.", {"text": "body"}, "--text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_doubt_is_an_error(output, name, content, options, message):
    with pytest.raises(TaggerError, match=message):
        output(name, content, **options)


def test_a_record_is_answered_before_the_next_comes(ner):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, ThreadPoolExecutor() as pool, os.fdopen(writing, "wb", 0) as sink:
        sink.write(b'{"id": 1, "text": "it rains"}\n')
        first = pool.submit(lambda: next(filter(None, tag_stream(tagger.Pipeline([ner]), source))))
        assert json.loads(first.result(timeout=60))["id"] == 1


def test_the_outputs_name_gives_its_format(ner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ner.save("m")
    for name in "a.csv", "b.csv":
        (tmp_path / name).write_bytes(FILES["csv"].encode())
    assert run(["tag", "m", "-i", "a.csv", "-i", "b.csv", "-o", "both.csv"]) == 0
    assert [row["text"] for row in records_in((tmp_path / "both.csv").read_bytes(), "csv")] == TEXTS * 2
    assert run(["tag", "m", "-i", "a.csv", "--to", "spans", "-o", "spans.parquet"]) == 0
    assert pq.read_table("spans.parquet").column_names == ["id", "start", "end", "label", "text", "confidence"]
