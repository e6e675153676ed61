from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger import TaggerError
from tagger.streaming.text import TextReader
from tagger.text import LONGEST_SENTENCE, Cutter

CUTTERS = [
    Cutter(tokenizer=tokenizer, cuts=cuts, sentences=sentences)
    for tokenizer, cuts in [
        ("rules", ()),
        ("rules", ("0a", "0:0", "a. ", "a-a")),
        ("characters", ()),
        ("whitespace", ()),
        (r"^\d|[a-z]+ ?|\s", ()),
    ]
    for sentences in ("rules", "lines", "record")
]
BITS = [
    "15kg",
    "Mr.",
    "No.",
    "1:2",
    "a-b",
    "Go",
    ". ",
    " ",
    "\n",
    "\r",
    "\n\n",
    "e\u0301",
    "👍🏽",
    "\ufeff",
    "北京",
    '"',
]
TEXTS = st.lists(st.sampled_from(BITS), max_size=12).map("".join)


def documents_of(batch, base=0, first=0, end=1 << 30):
    """The offsets of the tokens from `first` to `end`, by document and sentence."""
    tokens = list(zip((batch.words.starts - base).tolist(), (batch.words.ends - base).tolist(), strict=True))
    sentences = [tokens[a:b] if first <= a < end else None for a, b in pairwise(batch.sentence_offsets)]
    return [sentences[a:b] for a, b in pairwise(batch.document_offsets) if any(sentences[a:b])]


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({"cuts": ("0a",)}, "15kg 3.5µg B12", "15 kg 3.5 µg B12"),
        ({"cuts": ("0:0",)}, "10.0.0.1:80 http://a.b", "10.0.0.1 : 80 http://a.b"),
        ({"cuts": ("a. ", " #a")}, "5 oz. #a.b", "5 oz . # a . b"),
        ({"cuts": ("aA", "a_a")}, "getName_of", "get Name _ of"),
        ({"tokenizer": "characters"}, "ae\u0301 1👍🏽", "a e\u0301 1 👍🏽"),
        ({"tokenizer": "whitespace"}, "(a),\tb.", "(a), b."),
        ({"tokenizer": r"\d+|[a-z]+"}, "15kg, x", "15 kg x"),
    ],
)
def test_tokens(options, text, expected):
    assert Cutter(**options).cut(text).words.tolist() == expected.split(" ")


@pytest.mark.parametrize(("mode", "offsets"), [("rules", [0, 2, 7, 8]), ("lines", [0, 4, 7, 8]), ("record", [0, 8])])
def test_sentences(mode, offsets):
    assert Cutter(sentences=mode).cut("Go. Run to\nthe end.\n\nNow").sentence_offsets.tolist() == offsets


def test_a_long_record_is_parted_between_sentences():
    offsets = Cutter(sentences="record").cut("We go. " * 500).sentence_offsets.tolist()
    assert offsets == [0, LONGEST_SENTENCE // 3 * 3, 1500]


@settings(max_examples=300, deadline=None)
@given(st.sampled_from(CUTTERS), st.lists(TEXTS, max_size=4))
def test_many_texts_are_cut_as_each_is_alone(cutter, texts):
    batch, offsets, bases = cutter.cut_many(texts)
    for text, base, (first, end) in zip(texts, bases, pairwise(offsets), strict=True):
        alone = cutter.cut(text)
        assert documents_of(batch, base, first, end) == documents_of(alone)
        assert all(word and word == word.strip() for word in alone.words.tolist())
        assert (alone.words.starts[1:] >= alone.words.ends[:-1]).all()


@settings(max_examples=200, deadline=None)
@given(st.sampled_from(CUTTERS), TEXTS.map(lambda text: text.replace("\r", "")))
def test_a_stream_is_cut_as_the_whole_text_is(cutter, text):
    passages = [job() for job in TextReader("test", "text", False, cutter).passages(text)]
    streamed = [each for batch, passage in passages for each in documents_of(batch, -passage.start)]
    assert streamed == documents_of(cutter.cut(text))
    assert len(cutter.cut(text + "\n", by_line=True).document_offsets) == text.count("\n") + 2


def test_a_slow_pattern_is_stopped():
    with pytest.raises(TaggerError, match="took over"):
        Cutter(tokenizer=r"(a|aa)+$").cut("a" * 80 + "b")
