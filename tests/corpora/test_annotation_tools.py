import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger import check
from tagger.corpora import Corpus, read, write
from tagger.support.errors import TaggerError

SPAN_FORMATS = ["doccano", "prodigy", "label_studio", "brat"]
TEXT = "Ana López left."
EXPECTED = [(["Ana", "López", "left", "."], ["B-PER", "I-PER", "O", "O"])]
VALUE = {"start": 0, "end": 9, "text": "Ana López", "labels": ["PER"]}
seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def annotation(*values, **fields):
    return {"result": [{"type": "labels", "value": value} for value in values], **fields}


def task(*annotations, **fields):
    return {"data": {"body": TEXT, "source": "x"}, "annotations": annotations, **fields}


def contents(corpus):
    return list(corpus), corpus.document_offsets.tolist()


@pytest.mark.parametrize(
    "dress", [lines, lambda r: f"\ufeff\r\n{json.dumps(r)}\r\n\r\n", lambda r: json.dumps([r], indent=1)]
)
@pytest.mark.parametrize(
    "record",
    [
        {"tokens": EXPECTED[0][0], "labels": ["B-PER", "L-PER", "O", "O"]},
        {
            "text": TEXT,
            "tokens": EXPECTED[0][0],
            "labels": EXPECTED[0][1],
            "spans": [{"start": 0, "end": 9, "label": "PER"}],
        },
        {"text": TEXT, "label": [[0, 9, "PER"]]},
        {"text": TEXT, "label": [["0", 9.0, "PER"]]},
        {"data": TEXT, "labels": [[0, 10, "PER"], [0, 9, "PER"]]},
        {"text": TEXT, "entities": [{"label": "PER", "start_offset": 0, "end_offset": 9}], "relations": []},
        {"text": TEXT, "spans": [{"start": 0, "end": 9, "label": "PER"}], "answer": "accept"},
        task(annotation(VALUE), annotation(was_cancelled=True), predictions=[7]),
        task(annotation(), annotation(VALUE, ground_truth=True)),
        {"text": TEXT, "id": 1, "label": [VALUE], "annotation_id": 3},
        {"text": TEXT, "ner": [VALUE]},
    ],
)
def test_every_export_gives_the_same_corpus(file, record, dress):
    assert list(read(file(dress(record)))) == EXPECTED


def test_numbered_labels_take_their_names(file):
    path = file(lines({"tokens": ["Ana", "left"], "pos_tags": [1, 0], "ner_tags": [1, 0]}))
    with pytest.raises(TaggerError, match=r":1: .*--label-names.*dataset_info"):
        read(path)
    assert read(path, label_names="O,B-X")[0][1] == ["B-X", "O"]
    features = {"ner_tags": {"feature": {"names": ["O", "B-PER"]}}, "pos_tags": [{"names": ["VBD", "NNP"]}]}
    file(json.dumps({"features": features}), "dataset_info.json")
    assert read(path)[0][1] == ["B-PER", "O"]
    assert read(path).columns["pos"].tolist() == read(path, task="pos")[0][1] == ["NNP", "VBD"]
    assert list(read(path.parent)) == list(read(path))


def test_spans_split_tokens_and_join_sentences(file, caplog):
    corpus = read(
        file(lines({"text": "Londoners saw Help! The End today. Yes", "label": [[0, 6, "A"], [13, 28, "B"]]}))
    )
    assert corpus[0] == (
        ["London", "ers", "saw", "Help", "!", "The", "End", "today", "."],
        ["B-A", "O", "O", "B-B", "I-B", "I-B", "I-B", "O", "O"],
    )
    assert "edge: 1" in caplog.text


def test_overlaps_need_a_policy(file):
    path = file(lines({"text": "a b c d", "label": [[0, 3, "X"], [2, 7, "Y"]]}))
    with pytest.raises(TaggerError, match=r":1: Y 'b c d' at 2-7 overlaps X 'a b' at 0-3"):
        read(path)
    assert read(path, overlaps="longest")[0][1] == ["O", "B-Y", "I-Y", "I-Y"]
    assert read(path, overlaps="first")[0][1] == ["B-X", "I-X", "O", "O"]


def test_unanswered_texts_are_not_examples(file):
    accepted = {"text": TEXT, "spans": [{"start": 0, "end": 9, "label": "PER"}], "answer": "accept"}
    assert list(read(file(lines({**accepted, "answer": "reject"}, accepted)))) == EXPECTED
    assert list(read(file(lines(task(), task(annotation(VALUE)))))) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines({"text": "a\r\nAna left", "label": [[2, 5, "X"]]}), "CRLF"),
        (lines({"text": "a", "label": [[0, 10**30, "X"]]}), "run past"),
        (lines({"text": "a", "label": [[0.5, 1, "X"]]}), "whole number"),
        (lines({"text": "a \ud83d", "label": []}), "surrogate"),
        (lines({"tokens": ["a"], "labels": ["O", "O"]}), "one for each"),
        (lines(task(annotation(), annotation(VALUE))), "differ"),
        ('{"text": ' + "[" * 200_000, "nested"),
        ('{"text": "a", "label": [[0, 1', "not valid JSON"),
        ('[{"text": "a"},', "cut short"),
        ('```json\n{"text": "a"}\n```', "not valid JSON"),
    ],
    ids=lambda value: value[:14],
)
def test_errors_give_place_and_cause(file, content, cause):
    with pytest.raises(TaggerError, match=rf"data.txt:1.*{cause}"):
        read(file(content))


def test_brat(file):
    file("\ufeffAna\r\nLópez left.", "a.txt")
    path = file("T1\tPER 0 3;5 10\tAna López\r\n#1\tAnnotatorNotes T1\tnote\r\n", "a.ann")
    assert list(read(path.parent)) == list(read(path.with_suffix(".txt"))) == EXPECTED
    file("Ana and López", "a.txt")
    file("\nT1\tPER 0 3;8 13\tAna López\n", "a.ann")
    with pytest.raises(TaggerError, match=r"a.ann:2: .*gap"):
        read(path)
    assert read(path, overlaps="longest")[0][1] == ["O", "O", "B-PER"]


words = st.sampled_from(
    ["a", "U.S.", ".", "it's", "500 000", "😀", '"', "\\n", "é", "\ufeffx", "a\u2028b", "[", "\u200b"]
)
sentences = st.lists(st.tuples(words, st.sampled_from(["O", "B-X", "I-X", "B-a-b"])), min_size=1, max_size=5)


@pytest.mark.parametrize("format", ["jsonl", *SPAN_FORMATS])
@seeded
@given(st.lists(st.lists(sentences, min_size=1, max_size=3), min_size=1, max_size=3))
def test_what_is_written_reads_back(format, documents):
    corpus = Corpus.from_documents([[tuple(zip(*sentence, strict=True)) for sentence in d] for d in documents])
    with tempfile.TemporaryDirectory() as folder:
        write(corpus, Path(folder, "out"), format)
        assert contents(read(Path(folder, "out"))) == contents(corpus)


@seeded
@given(st.text("ab .\n\r\t😀", max_size=12), st.text("ab .\n😀", max_size=6), st.permutations(SPAN_FORMATS))
def test_converting_keeps_text_and_offsets(before, inner, order):
    quote = f"A{inner}z"
    text, span = f"{before}{quote}s  ", [len(before), len(before) + len(quote), "X"]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "in")).write_text(lines({"text": text, "label": [[*span, quote]]}))
        for number, format in enumerate([*order, "doccano"]):
            write(read(path), path := Path(folder, str(number)), format)
        record = json.loads(path.read_text())
    units = [len(text[:at].encode("utf-16-le")) // 2 for at in span[:2]]
    assert (record["text"], record["label"]) == (text, [[*units, "X"]])


KEYS = "text data tokens labels label spans annotations result value start end id document sentence_starts pos"
keys = st.sampled_from(KEYS.split())
values = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 1.5, 10**30, "", "a", "O", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize("format", ["jsonl", "doccano", "label_studio"])
@settings(seeded, max_examples=100)
@given(st.dictionaries(keys, values, max_size=2))
def test_wrong_types_are_read_or_refused(format, changes):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "in")).write_text(lines({"text": "a", "tokens": ["a"], **changes}))
        try:
            corpus = read(path, format=format)
        except TaggerError as error:
            assert str(path) in str(error)
        else:
            assert len(corpus.words) == 1


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ({"tokens": ["a"], "labels": ["O"]}, {"tokens": ["a"], "labels": []}),
        ({"text": "a", "label": []}, {"text": "a", "label": [[0, 5, "X"]]}),
        (task(annotation(VALUE)), task(annotation(VALUE), annotation())),
    ],
)
def test_check_lists_every_faulty_record(file, good, bad):
    report = str(check(file(lines(good, bad, good, bad))))
    assert "data.txt:2: " in report
    assert "data.txt:4: " in report


def prodigy_task(text, offsets, spelled=int, **fields):
    tokens = [{"text": text[start:end], "start": spelled(start), "end": spelled(end)} for start, end in offsets]
    return {"text": text, "tokens": tokens, "spans": [{"start": 0, "end": 9, "label": "PER"}], **fields}


@pytest.mark.parametrize(("spelled", "answer"), [(float, "accept"), (str, "accept"), (int, " Accept")])
def test_prodigy_tasks_as_a_data_frame_leaves_them(file, spelled, answer):
    offsets = [(0, 3), (4, 9), (9, 10), (10, 14), (14, 15)]  # The third is a space.
    assert list(read(file(lines(prodigy_task(TEXT, offsets, spelled, answer=answer))))) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Ana Lo\u0301pez", "the text's accents were decomposed"), ("Ana 😀", "the tool counts"), ("Ané", "the text was")],
)
def test_tokens_that_do_not_fit_name_the_likely_cause(file, text, cause):
    record = prodigy_task(TEXT, [(0, 3), (4, 9)], answer="accept") | {"text": text}
    with pytest.raises(TaggerError, match=f"Likely cause: {cause}"):
        read(file(lines(record)))
