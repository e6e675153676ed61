import json
import pickle
import subprocess
import sys
from io import BytesIO

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import tagger
from tagger.opennlp import sentences, tokens
from tagger.opennlp.params import Params
from tagger.streaming import tag_stream
from tagger.streaming.text import TextReader
from tagger.tasks.segments.scoring import score_segments
from tagger.tasks.segments.segments import Segments
from tagger.text import LONGEST_SENTENCE, Cutter

TEXT = "We go\nnow; They stay now.\n\n\nIt is (Ada) now!\n"


@pytest.fixture(scope="module")
def pipelines(files, native):
    detector, tokenizer = (
        module.from_container(module.train(tagger.read_segments(files[task], task), Params(iterations=20), "en"))
        for module, task in ((sentences, "sentences"), (tokens, "tokenize"))
    )
    pairs = [
        (first, second)
        for first in (None, native["sentences"], detector)
        for second in (None, native["tokenize"], tokenizer)
    ]
    return [tagger.Pipeline(filter(None, pair)) for pair in pairs[1:]]


def streamed(models, text, **options):
    return b"".join(tag_stream(tagger.Pipeline(models), BytesIO(text.encode()), **options)).decode()


def test_they_learn_what_the_rules_do_not_know(native, held_out, tmp_path):
    texts, words = held_out
    for task, model in native.items():
        model.save(tmp_path / task)
    detector, tokenizer = (pickle.loads(pickle.dumps(tagger.load(tmp_path / task))) for task in native)
    assert any(text.endswith(";") for text in texts)
    assert detector.split(" ".join(texts)) == texts
    assert tokenizer.split_many(texts).tolist() == words


@given(st.text(st.sampled_from([*"We now.!;( \n\n\r\t\x85\ufeff\u200b\u0301😀𝐀\ud83d中。"]), max_size=40))
@example("")
def test_every_character_is_in_one_token(pipelines, text):
    def solid(string):
        return "".join(string.replace("\ufeff", "").split())

    for pipeline in pipelines:
        (found,) = pipeline.annotate(text)
        assert solid("".join(token.text for token in found.tokens)) == solid(text)
        assert all(token.start < token.end for token in found.tokens)
        assert [token for sentence in found.sentences for token in sentence.tokens] == found.tokens


def test_endless_sentences_and_words(pipelines):
    for pipeline in pipelines:
        (found,) = pipeline.annotate("the " * 2500 + "of" * 10_000)
        assert max(len(sentence.tokens) for sentence in found.sentences) <= LONGEST_SENTENCE
        assert found.tokens[-1].end == 30_000


def test_output_of_segmenters_alone(native):
    assert streamed([native["sentences"]], TEXT) == "We go now;\nThey stay now.\n\nIt is (Ada) now!\n"
    assert streamed(native.values(), TEXT) == "We go now ;\nThey stay now .\n\nIt is ( Ada ) now !\n"
    assert streamed(native.values(), "We go now!\n\nIt is\n", format="lines") == "We go now !\n\n\nIt is\n\n"
    for record in map(json.loads, streamed(native.values(), TEXT, to="jsonl").splitlines()):
        assert TEXT[record["start"] :].startswith(record["text"])


def test_with_taggers(native):
    pos = tagger.train([(["We", "go", "now", ";"], ["PRP", "VB", "RB", "P"])] * 9)
    assert streamed([*native.values(), pos], "We go now; We go now;") == "We_PRP go_VB now_RB ;_P\n" * 2
    with pytest.raises(tagger.TaggerError, match="already cut"):
        streamed([*native.values(), pos], "We go", format="tokens")
    with pytest.raises(tagger.TaggerError, match="only once"):
        tagger.Pipeline([native["tokenize"]] * 2)


def test_a_long_paragraph_is_streamed_in_parts(native, held_out):
    reader = TextReader("test", "text", False, Cutter(segmenters=native), 400, 20)
    passages = [job() for job in reader.passages([" ".join(held_out[0])])]
    assert len(passages) > 3
    assert [word for each in passages for word in each.batch.words.tolist()] == [w for ws in held_out[1] for w in ws]


def test_scores_need_both_ends():
    gold, found = (Segments.of([("abcd", bounds)]) for bounds in ([(0, 1), (1, 2), (2, 4)], [(0, 2), (2, 4)]))
    scores = score_segments(gold, found)
    assert (scores.precision, scores.recall) == (1 / 2, 1 / 3)


def test_data_without_a_cut_is_refused():
    with pytest.raises(tagger.TaggerError, match="only places to go on"):
        tagger.train(tagger.read_segments(BytesIO(b"We go now ."), "tokenize"), task="tokenize")


def test_commands(files, tmp_path):
    def run(*arguments):
        return subprocess.run([sys.executable, "-m", "tagger", *arguments], capture_output=True, check=True).stdout

    run("train", files["tokenize"], "--task", "tokenize", "--dev", files["tokenize"], "-o", tmp_path / "model")
    scores = json.loads(run("evaluate", tmp_path / "model", files["tokenize"], "--json"))
    assert scores["correct"] == len(files["tokenize"].read_text("utf-8").replace("<SPLIT>", " ").split())
