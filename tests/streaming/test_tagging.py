import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger import TaggerError
from tagger.corpora import labels_of

TEXT = 'Marta Okafor flew to "Lisbon" \\ é€😀. She met\nDaniel Reyes.\n\n\nThe World Bank said no.\n'
WORDS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters=" \t\r\n\0\ufeff"), min_size=1)
CONLLU = "# text = x\n" + "".join(f"{n}\t{w}" + "\t_" * 8 + "\n" for n, w in enumerate(["The", "dog", "barks"], 1))


@pytest.mark.parametrize("to", ["conll", "conllu", "opennlp", "word_tag"])
def test_output_reads_back_as_what_annotate_gives(ner, tagged, to):
    corpus = tagger.read(io.BytesIO(tagged([ner], TEXT, to=to).encode()), format=to)
    sentences = ner.annotate(TEXT).sentences
    assert list(corpus) == [([t.text for t in s.tokens], [t.label for t in s.tokens]) for s in sentences]
    assert len(corpus.spans()) >= 3


@pytest.mark.parametrize("format", ["text", "lines", "tokens"])
def test_jsonl_offsets_index_the_input(ner, tagged, format):
    records = list(map(json.loads, tagged([ner], TEXT, format=format, to="jsonl").splitlines()))
    for record in records:
        assert TEXT[record["start"] :].startswith(record["text"])
        assert [record["text"][s["start"] : s["end"]] for s in record["spans"]] == [s["text"] for s in record["spans"]]
        assert [s["label"] for s in record["spans"]] == [label[2:] for label in record["labels"] if label[0] == "B"]
    confidences = [span.pop("confidence") for record in records for span in record["spans"]]
    assert all(0 < confidence <= 1 for confidence in confidences)
    assert records[0]["spans"][0] == {"start": 0, "end": 12, "label": "PER", "text": "Marta Okafor"}
    assert format == "text" or [record["text"] for record in records] == TEXT.splitlines()


@given(sentences=st.lists(st.lists(WORDS, max_size=5), max_size=4))
def test_jsonl_holds_any_token(ner, tagged, sentences):
    text = "".join(" ".join(tokens) + "\n" for tokens in sentences)
    records = list(map(json.loads, tagged([ner], text, format="tokens", to="jsonl").split("\n")[:-1]))
    assert [record["tokens"] for record in records] == sentences
    assert [record["labels"] for record in records] == ner.tag_many(sentences)


def test_a_scheme_is_written_in_columns(ner, tagged):
    tokens = ["Marta", "Okafor", "flew", "to", "Lisbon", "."]
    output = tagged([ner], " ".join(tokens), format="tokens", scheme="BILOU")
    assert output.split()[1::2] == labels_of(ner.spans(tokens), len(tokens), "BILOU")
    assert "L-PER" in output


def test_tags_feed_a_later_model(pos, chunker, tagged):
    assert tagged([pos, chunker], "The dog barks") == "The\tDET\tB-NP\ndog\tNOUN\tI-NP\nbarks\tVERB\tB-VP\n\n"
    pipeline, expected = tagger.Pipeline([pos, chunker]), [["DET", "NOUN", "VERB"], ["B-NP", "I-NP", "B-VP"]]
    assert pipeline.tag(["The", "dog", "barks"]) == expected
    assert [found.labels.tolist() for found in pipeline.annotate("The dog barks")] == expected
    assert (pipeline.inputs, tagger.Pipeline([chunker, pos]).inputs) == ((), ("pos",))


def test_a_column_file_comes_back_whole(pos, chunker, tagged):
    text = "-DOCSTART- x\n\n# note = kept\nThe a\ndog b\nbarks c\n"
    expected = "-DOCSTART- x O O\n\n# note = kept\nThe a DET B-NP\ndog b NOUN I-NP\nbarks c VERB B-VP\n"
    assert tagged([pos, chunker], text, columns="word,_") == expected


def test_conllu_gets_each_prediction_in_its_field(pos, chunker, tagged):
    lines = tagged([pos, chunker], CONLLU, format="conllu").splitlines()
    assert lines[:2] == ["# text = x", "1\tThe\t_\tDET\t_\t_\t_\t_\t_\tChunk=B-NP"]


def test_columns_as_jsonl(chunker, tagged):
    record = json.loads(tagged([chunker], "The DET\ndog NOUN\nbarks VERB\n", format="conll", to="jsonl"))
    assert record["text"] == "The dog barks"
    assert [(span["start"], span["end"]) for span in record["spans"]] == [(0, 7), (8, 13)]


@pytest.mark.parametrize("to", [None, "jsonl", "opennlp"])
@pytest.mark.parametrize("format", ["text", "lines", "tokens", "conll", "conllu"])
def test_no_input_gives_no_output(ner, tagged, format, to):
    assert tagged([ner], "", format=format, to=to) == ""


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("Ana B-PER\nleft O\n", "conll"),
        ("Ana\tNNP\nleft\tVBD\n", "conll"),
        ("token label\nAna B-PER\n", "conll"),
        ("Ana\nleft\n\nGo\n", "conll"),
        (CONLLU, "conllu"),
        ("Ana <START:x> left <END>\n", "opennlp"),
        ("Ana lives here.\nTom works there.\n", "text"),
        ("I like Paris.\nI like Rome.\n", "text"),
        ("OIL PRICES FALL.\nGOLD PRICES RISE.\n", "text"),
        ("1\tAna lives here.\n2\tTom works there.\n", "text"),
        ("我住在北京。他不在。\n今天天气很好。\n", "text"),
        ("Hello.", "text"),
    ],
)
def test_a_files_format_follows_from_the_file(ner, tagged, tmp_path, text, format):
    (tmp_path / "input").write_text(text, encoding="utf-8")
    assert tagged([ner], tmp_path / "input") == tagged([ner], text, format=format)


@pytest.mark.parametrize(
    ("models", "text", "options", "message"),
    [
        (["chunker"], "a", {}, "needs the input column 'pos'"),
        (["pos"], "a", {"to": "opennlp"}, "holds spans"),
        (["pos"], "a", {"scheme": "BILOU"}, "scheme for spans"),
        (["ner", "ner"], "a", {"to": "opennlp"}, "one model"),
        (["ner"], "a", {"to": "xml"}, "Choose --to from"),
        (["ner"], "a", {"format": "xml"}, "text, lines, tokens"),
        (["ner"], "a", {"format": "lines", "documents": True}, "--documents"),
        (["ner"], "a\nb <END>\n", {"format": "tokens", "to": "opennlp"}, ":2: '<END>'"),
        (["ner"], "New York\tO\n", {"format": "conll", "to": "opennlp"}, ":1: 'New York'"),
        (["ner"], "a\n\0", {}, ":2: a zero byte"),
    ],
)
def test_mistakes_are_named(request, tagged, models, text, options, message):
    with pytest.raises(TaggerError, match=message):
        tagged(map(request.getfixturevalue, models), text, **options)


def test_conllu_from_text_is_what_filling_in_an_empty_file_gives(ner, pos, chunker, tagged):
    models = [pos, chunker, ner]
    output = tagged(models, "\nThe dog barks\n\n", format="lines", to="conllu")
    assert output.startswith(
        "# newdoc\n# sent_id = 1\n# text = The dog barks\n1\tThe\t_\tDET\t_\t_\t_\t_\t_\tChunk=B-NP|NER=O\n2\tdog\t"
    )
    rows = output.partition("barks\n")[2]
    assert f"# text = x\n{rows}" == tagged(models, CONLLU + "\n", format="conllu")
    assert tagged(models, "\n\n", format="lines", to="conllu") == ""
    with pytest.raises(TaggerError, match="one field for two"):
        tagged([pos, pos], "The dog", to="conllu")


@pytest.mark.parametrize("to", ["conll", "conllu", "opennlp", "word_tag"])
@pytest.mark.parametrize("token", ["a\tb", "a\nb", "a\rb"])
def test_a_token_that_would_break_its_row_is_refused(ner, tagged, to, token):
    record = json.dumps({"tokens": [token], "labels": ["O"]})
    with pytest.raises(TaggerError, match=f"could not be read back from the {to} format"):
        tagged([ner], record, format="jsonl", to=to)
    assert json.loads(tagged([ner], record, format="jsonl", to="jsonl"))["tokens"] == [token]


def test_conllu_keeps_the_documents_and_the_spacing_of_raw_text(ner, tagged):
    output = tagged([ner], TEXT, to="conllu")
    corpus = tagger.read(io.BytesIO(output.encode()), format="conllu")
    assert corpus.document_offsets.tolist() == [0, 2, 3]
    rows = [line.split("\t") for line in output.splitlines() if "\t" in line]
    assert "".join(row[1] + " " * ("SpaceAfter=No" not in row[9]) for row in rows).split() == TEXT.split()
    again = tagged([ner], tagged([ner], TEXT, to="opennlp"), format="opennlp", to="conllu")
    assert tagger.read(io.BytesIO(again.encode()), format="conllu").document_offsets.tolist() == [0, 2, 3]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,"Marta Okafor flew, she said."\n2,"They met\nin Lisbon."\n'),
        ("a.csv", 'sep=,\nNews of May\nid,text\n1,"Marta Okafor flew, she said."\n2,They met in Lisbon.\n'),
        ("a.tsv", "Marta Okafor flew, she said.\tpos\nThey met in Lisbon.\tneg\n"),
        ("a.tsv", 'id\ttext\n1\t"Marta Okafor flew,\nshe said."\n2\tThey met in Lisbon.\n'),
        ("a.csv", 'x,text\nsent from a phone today,"Marta Okafor flew, she said."\nby the web,They met in Lisbon.\n'),
        ("a.tsv", "ham\tMarta Okafor flew, she said.\nham\tThey met in Lisbon.\n"),
    ],
)
def test_a_table_of_texts_is_tagged_as_raw_text(ner, tagged, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    lines = "Marta Okafor flew, she said.\nThey met in Lisbon.\n"
    assert tagged([ner], tmp_path / name, to="opennlp") == tagged([ner], lines, format="lines")


def test_lines_that_come_in_sequences_stay_tokens(pos, tagged, tmp_path):
    (tmp_path / "a.tsv").write_text("Dear Ms Okafor\tOPEN\nI write to you\tBODY\n\n" * 4)
    assert tagged([pos], tmp_path / "a.tsv").startswith("Dear Ms Okafor\tOPEN\t")


def test_a_repeated_sentence_beside_tokens_is_not_a_text_to_tag(pos, tagged, tmp_path):
    (tmp_path / "a.csv").write_text("sentence,tok\n" + "".join(f"The dog barks,{w}\n" for w in ("The", "dog", "barks")))
    assert tagged([pos], tmp_path / "a.csv").splitlines()[-1].startswith("The dog barks,barks,")


def test_a_table_may_hold_a_long_text(pos, tagged, tmp_path):
    (tmp_path / "a.csv").write_text(f'text\n"{"the dog " * 20_000}"\n')
    assert len(tagged([pos], tmp_path / "a.csv", to="word_tag").split()) == 40_000


@pytest.mark.parametrize("text", ["The dog barks", "北京是中华人民共和国的首都"])
def test_a_column_headed_as_text_may_repeat(pos, tagged, tmp_path, text):
    (tmp_path / "a.csv").write_text("id,text\n" + f"1,{text}\n" * 3, "utf-8")
    assert tagged([pos], tmp_path / "a.csv", to="word_tag") == tagged([pos], f"{text}\n" * 3, format="lines")


def test_lines_with_commas_lose_no_half(pos, tagged, tmp_path):
    (tmp_path / "a.csv").write_text("On the first day, the dog barks\nOn the next day, cats chase it\n")
    with pytest.raises(TaggerError, match="the fields 1, 2 could each hold the texts"):
        tagged([pos], tmp_path / "a.csv")
