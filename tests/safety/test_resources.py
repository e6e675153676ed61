"""Memory stays flat, abandoned work ends, and no argument is taken for what it is not."""

import threading
import tracemalloc
from concurrent.futures import CancelledError

import pytest

import tagger
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.engine.workspace import Workspace
from tagger.support.threads import map_in_threads


@pytest.mark.parametrize("as_corpus", [False, True])
def test_long_distinct_tokens_do_not_pile_up(monkeypatch, as_corpus):
    monkeypatch.setattr("tagger.engine.decoder._LEXICON_CHARACTERS", 1 << 20)
    model = tagger.train(sample()[0], iterations=1)
    sentences = [[f"{number}" + "aB" * 5000] for number in range(1500)]
    if as_corpus:
        model.predict(tagger.Corpus.of([(tokens, None) for tokens in sentences]), threads=1)
    else:
        model.tag_many(sentences, threads=1)
    assert len(model.linear.decoder.borrow(1).workspace.lexicon.entries.chars) < 10_000_000  # The text has 15 million.


@pytest.mark.parametrize("huge", [["Ada", "left"] * 100_000, ["ada", "left"] * 100_000, ["aB" * 1_000_000]], ids=len)
@pytest.mark.parametrize("call", ["tag", "spans"])
def test_memory_comes_back_after_one_huge_input(monkeypatch, call, huge):
    monkeypatch.setattr("tagger.engine.decoder._LEXICON_CHARACTERS", 1 << 18)
    model = tagger.train(sample()[0], iterations=1)
    model.spans(["Ada", "left"])
    tracemalloc.start()
    try:
        getattr(model, call)(huge)
        kept, most = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 1_000_000 < most / 10


@pytest.mark.parametrize("as_corpus", [False, True])
def test_a_run_of_long_tokens_among_short_ones_is_taken_in_small_batches(monkeypatch, as_corpus):
    model = tagger.train(sample()[0], iterations=1)
    sentences = [["Ada"], *([f"{number}" + "aB" * 1000] for number in range(50)), *[["Ada", "left"]] * 5000]
    expected, sizes, load = model.tag_many(sentences), [], Workspace.load
    monkeypatch.setattr("tagger.engine.decoder._BATCH_CHARACTERS", 5000)
    monkeypatch.setattr(Workspace, "load", lambda it, batch: sizes.append(len(batch.words.joined())) or load(it, batch))
    if as_corpus:
        predicted = model.predict(tagger.Corpus.of([(tokens, None) for tokens in sentences]), threads=1)
        assert [list(labels) for _, labels in predicted] == expected
    else:
        assert model.tag_many(sentences, threads=1) == expected
    assert 2000 < max(sizes) <= 10_000


def test_an_interruption_waits_for_no_job_and_each_then_stops():
    begun, released, stopped = threading.Event(), threading.Event(), threading.Event()

    def work(job):
        if job == 0:
            begun.wait(30)
            raise KeyboardInterrupt
        begun.set()
        released.wait(30)
        try:
            tagger.train(sample()[0], threads=1)
        except CancelledError:
            stopped.set()

    with pytest.raises(KeyboardInterrupt):
        map_in_threads(work, [0, 1], 2)
    assert not stopped.is_set()
    released.set()
    assert stopped.wait(120)


@pytest.mark.parametrize("line", ["--clusters a b train.conll", "--gazetteer a b -o m train.conll", "c --dev a b"])
def test_a_second_file_after_an_option_is_not_data(capsys, line):
    assert run(["train", *line.split(), "-o", "m"]) == 2
    assert "before b too" in capsys.readouterr().err
