from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tagger.corpora.registry import writer_named
from tagger.corpora.sample import sample
from tagger.corpora.writers.passage import Layer
from tagger.streaming.text import TextReader

MODES = [("text", False), ("lines", False), ("tokens", False), ("tokens", True)]
BITS = ["Ana Reyes", "left", "Paris", ". ", " ", " ", "\n", "\n\n", " " * 30, "é😀", "x" * 30, "\ufeff", "\xa0", "\t"]
TEXTS = st.lists(st.sampled_from(BITS), max_size=40).map("".join)


def written(model, chunks, mode, window, to):
    passages = (job() for job in TextReader("test", *mode, model.cutter, window).passages(chunks))
    tagged = (replace(p, layers=[Layer(model.task, *model.linear.label_and_find(batch))]) for batch, p in passages)
    return b"".join(writer_named(to).write(tagged)).decode()


@pytest.mark.parametrize("to", ["conll", "opennlp", "jsonl", "csv"])
@pytest.mark.parametrize("mode", MODES)
@given(text=TEXTS, cuts=st.sets(st.integers(0, 200)), window=st.sampled_from([24, 60, 10_000]))
def test_output_does_not_depend_on_how_the_input_arrives(ner, mode, to, text, cuts, window):
    chunks = [text[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert written(ner, chunks, mode, window, to) == written(ner, [text], mode, window, to)


@pytest.mark.parametrize("mode", MODES[1:])
@given(text=TEXTS, window=st.sampled_from([24, 60, 10_000]))
@example(text="a\n" + " " * 30 + "b", window=24)
def test_a_line_in_is_a_line_out_however_long(ner, mode, text, window):
    def visible(line):
        return "".join(line.replace("\ufeff", "").split())

    lines = written(ner, [text + "\n"], mode, window, "word_tag").split("\n")
    words = ["".join(item.rpartition("_")[0] for item in line.split(" ")) for line in lines]
    assert list(map(visible, words)) == list(map(visible, (text + "\n").split("\n")))


@pytest.mark.parametrize(("mode", "separator"), [(MODES[0], "\n"), (MODES[1], " "), (MODES[3], "\n")])
def test_a_document_longer_than_the_window_gets_the_labels_of_the_whole(ner, mode, separator):
    text = separator.join([" ".join(tokens) for tokens, _ in sample()[1]] * 60)
    window = len(text) // 3
    assert len(list(TextReader("test", *mode, ner.cutter, window).passages([text]))) > 3
    assert written(ner, [text], mode, window, "opennlp") == written(ner, [text], mode, 2 * len(text), "opennlp")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("chunk", ["word ", "x", " "])
def test_an_endless_line_is_not_held(ner, mode, chunk):
    chunks = iter([chunk * 50] * 100)
    next(TextReader("test", *mode, ner.cutter, 200).passages(chunks))
    assert len(list(chunks)) >= 95


@pytest.mark.parametrize("token", ["500\xa0000", "500\u202f000", "a\x85b"])
def test_only_spaces_and_tabs_part_given_tokens(ner, tagged, token):
    lines = tagged([ner], f"we paid {token}\n", format="tokens", to="conll").split("\n")
    assert [line.split("\t")[0] for line in lines if line] == ["we", "paid", token]
