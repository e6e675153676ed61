import json
import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import tagger
from tagger import Corpus, Pool, TaggerError
from tagger.cli.app import run
from tagger.corpora.tasks import UNKNOWN
from tagger.corpora.writing import HOLD_UNKNOWNS
from tagger.engine.linear import CONTEXT_TOKENS
from tagger.streaming.text import TextReader
from tagger.workflows.labelling import pool
from tagger.workflows.labelling.uncertainty import STRATEGIES, Uncertainties

SENTENCES = ["Zoë  Quill met\tAda Lovelace (in 😀 Paris).", "It rained.", "Then Xanthe Corp. hired Mr. Yew."]
TEXT = f"\n{SENTENCES[0]} {SENTENCES[1]}\n\n\nIt rained.   {SENTENCES[2]}\n"


def words_of(corpus):
    return [tuple(tokens) for tokens, _ in corpus]


def order_of(*sentences):
    """Each sentence is a list of (word, doubt)."""
    words, amounts = map(np.array, zip(*(token for sentence in sentences for token in sentence), strict=True))
    offsets = np.cumsum([0, *map(len, sentences)])
    return list(Uncertainties(amounts, words, offsets, np.arange(len(sentences))).best_first())


@pytest.mark.parametrize(
    ("name", "expected"),
    [("least-confidence", 0.5), ("margin", 0.8), ("entropy", -sum(p * math.log2(p) for p in (0.2, 0.5, 0.3)))],
)
def test_strategies(name, expected):
    assert STRATEGIES[name](np.array([[0.2, 0.5, 0.3], [0, 0, 1]])) == pytest.approx([expected, 0])


def test_one_unknown_name_does_not_fill_the_list():
    same_name = [[(1, 0.9), (10 + number, 0.0)] for number in range(20)]
    assert order_of(*same_name, [(2, 0.5), (3, 0.0)], [(4, 0.4), (3, 0.0)])[:3] == [0, 20, 21]


def test_neither_length_nor_shortness_wins_alone():
    long, fragment, dense = [(n, 0.05) for n in range(100)], [(200, 0.7)], [(300 + n, 0.4) for n in range(8)]
    assert order_of(long, fragment, dense)[0] == 2


def test_suggestions_hold_more_mistakes_than_the_pool(model, gold):
    truth = {tuple(tokens): labels for tokens, labels in gold}
    wrong = [labels != truth[tuple(tokens)] for tokens, labels in tagger.suggest(model, gold, 15)]
    overall = [labels != truth[tuple(tokens)] for tokens, labels in model.predict(gold)]
    assert np.mean(wrong) > np.mean(overall)


def test_all_that_is_left_comes_once_with_the_models_labels(model, gold):
    chosen = tagger.suggest(model, gold + gold, 10**6, exclude=gold[:40])
    assert sorted(words_of(chosen)) == sorted(set(words_of(gold)) - set(words_of(gold[:40])))
    predicted = {(tuple(tokens), tuple(labels)) for tokens, labels in model.predict(gold)}
    assert {(tuple(tokens), tuple(labels)) for tokens, labels in chosen} <= predicted


def test_exclusion_survives_other_tokens_but_not_mere_context(model):
    text = Corpus.of([(["Anglo-French", "talks"], None), (["Ada", "left"], None)])
    done = [(["Anglo", "-", "French", "talks"], ["B-LOC", "O", "B-LOC", "O"]), (["Ada", "left"], [None, None])]
    assert words_of(tagger.suggest(model, text, 2, exclude=done)) == [("Ada", "left")]


def test_a_pool_of_many_stretches(model, gold, folder, monkeypatch):
    (folder / "pool.txt").write_text("".join(f"{' '.join(tokens)}\n\n" for tokens, _ in gold) * 2, "utf-8")
    text = Pool("pool.txt", format="tokens")
    at_once = words_of(tagger.suggest(model, text, 4))
    monkeypatch.setattr(pool, "TextReader", partial(TextReader, window=400))
    one, two = (words_of(tagger.suggest(model, text, 4, threads=threads)) for threads in (1, 2))
    assert one == two
    assert len(set(one)) == 4
    assert one[0] == at_once[0]


@pytest.mark.parametrize("options", [{"algorithm": "maxent"}, {"features": "opennlp", "algorithm": "perceptron"}])
@pytest.mark.parametrize("task", ["pos", "chunk"])
def test_other_models(gold, task, options):
    tagged = [(tokens, ["NNP" if word.istitle() else "NN" for word in tokens]) for tokens, _ in gold[:30]]
    data = Corpus.of(tagged) if task == "pos" else Corpus.of(gold[:30], task=task, pos=[tags for _, tags in tagged])
    model = tagger.train(data[:10], iterations=2, **options)
    chosen = tagger.suggest(model, data, 5)
    assert (len(chosen), chosen.task, tuple(chosen.columns)) == (5, task, model.inputs)
    assert list(chosen) == list(model.predict(chosen))
    if task == "chunk":
        with pytest.raises(TaggerError, match="input column 'pos'"):
            tagger.suggest(model, replace(data, columns={}), 5)


@pytest.mark.parametrize("source", ["text", "doccano"])
@pytest.mark.parametrize("to", ["doccano", "prodigy", "label_studio", "brat"])
def test_the_original_text_and_offsets_are_written(model, folder, source, to):
    (folder / "pool").write_text(TEXT if source == "text" else json.dumps({"text": TEXT}), "utf-8")
    assert run(["suggest", "ner.model", "pool", "--to", to, "-o", "out"]) == 0
    back = tagger.read("out", label="predictions" if to == "label_studio" else None)
    assert sorted(text.rstrip("\n") for text in back.texts.strings) == sorted(SENTENCES)
    assert len(back.spans())
    assert list(back) == list(tagger.suggest(model, "pool", 3))
    assert run(["suggest", "ner.model", "pool", "--exclude", "out"]) == 1


def test_suggestions_are_not_written_as_finished_work(model, gold, folder):
    chosen = tagger.suggest(model, gold, 1)
    tagger.write(chosen, "tasks.json", "label_studio")
    tagger.write(chosen, "tasks.jsonl", "prodigy")
    assert json.loads((folder / "tasks.json").read_text("utf-8"))[0].keys() == {"id", "data", "predictions"}
    assert "answer" not in json.loads((folder / "tasks.jsonl").read_text("utf-8"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pool.txt --strategy best", "unknown strategy"),
        ("pool.txt --to conll -o pool.txt", "also an input"),
        ("pool.txt -o next", "Choose --to"),
        ("blank.txt --format tokens", "the pool is empty"),
    ],
)
def test_mistakes(folder, capsys, arguments, message):
    (folder / "pool.txt").write_text(TEXT, "utf-8")
    (folder / "blank.txt").write_text("\n \n", "utf-8")
    assert run(["suggest", "ner.model", *arguments.split()]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("to", ["conll", "jsonl", "csv", "tsv"])
def test_sentences_go_back_into_their_documents(folder, to):
    (folder / "pool.txt").write_text("It rained. Ada-Li left.\n\nNo one came.\n\nBo sang. Ada-Li left. So.", "utf-8")
    ada = (["Ada", "-", "Li", "left", "."], ["B-PER", "O", "B-PER", "O", "O"])
    bo, other = (["Bo", "sang", "."], ["B-PER", "O", "O"]), (["Elsewhere"], ["O"])
    tagger.write(Corpus.of([bo, other, ada]), "done.conll")
    assert run(["in-context", "done.conll", "--unlabelled", "pool.txt", "-o", f"train.{to}"]) == 0
    result = tagger.read(f"train.{to}", partial=True)
    rained, again, so = ((s.split(), [UNKNOWN] * len(s.split())) for s in ("It rained .", "Ada-Li left .", "So ."))
    assert list(result) == [other, rained, ada, bo, again, so]
    assert result.document_offsets.tolist() == [0, 1, 3, 6]


def test_no_more_context_is_kept_than_a_model_reads():
    ada = (["Ada", "left"], ["B-PER", "O"])
    filler = [(["It", "rained"], None)] * CONTEXT_TOKENS
    result = tagger.in_context([ada], Corpus.from_documents([[*filler, (ada[0], None), *filler]]))
    assert ada in list(result)
    assert (len(result.words), result.document_count) == (CONTEXT_TOKENS, 1)


def test_sentences_that_have_a_document_stay_in_it(gold):
    data = Corpus.from_documents([list(gold[:3])])
    result = tagger.in_context(data, gold)
    assert (list(result), result.document_count) == (list(data), 1)


def test_a_bad_number_of_threads_is_named(folder):
    (folder / "pool.txt").write_text(TEXT, "utf-8")
    with pytest.raises(tagger.TaggerError, match="threads must be"):
        tagger.suggest(tagger.load("ner.model"), "pool.txt", 1, threads=-1)


@pytest.mark.parametrize("to", HOLD_UNKNOWNS)
def test_mostly_unknown_labels_read_back(folder, to):
    data = Corpus.of([(["Ada", "left"], ["B-PER", "O"]), (["It", "rained", "all", "day"], [None] * 4)])
    tagger.write(data, name := "a.words.txt" if to == "parallel" else f"a.{to}", to)
    assert list(tagger.read(name, task="ner", format=to)) == list(data)


def test_partly_labelled_data_is_checked_converted_and_trained_on(folder, capsys):
    rows = "Jan N B-PER\nging V O\n\nnaar Prep {0}\nGent N {0}\nen Conj {0}\n"
    (folder / "a.conll").write_text(rows.format("_"))
    assert tagger.read("a.conll", unknown_label="_").task == "ner"
    (folder / "a.conll").write_text(rows.format("?"))
    report = tagger.check("a.conll")
    assert report.ok and report.summaries["data"].labels == {"PER": 1}
    assert "Tokens whose label is unknown: 3" in str(report)
    assert run(["convert", "a.conll", "-o", "a.jsonl"]) == 0
    assert tagger.read("a.jsonl").labels.tolist() == ["B-PER", "O", *[UNKNOWN] * 3]
    assert run(["convert", "a.conll", "--to", "doccano"]) == 1
    assert "doccano cannot hold unknown labels" in capsys.readouterr().err


def test_a_chunkers_tags_are_never_dropped_in_silence(folder):
    (folder / "old.conll").write_text("The DT B-NP\ncat NN I-NP\n")
    (folder / "new.conll").write_text("Dogs B-NP\nbark B-VP\n")
    with pytest.raises(TaggerError, match=r"new.conll:1 has no POS column"):
        tagger.read(["old.conll", "new.conll"])
    (folder / "pool.txt").write_text(TEXT, "utf-8")
    assert run(["suggest", "ner.model", "pool.txt", "--exclude", "old.conll", "--exclude", "new.conll"]) == 0
    text = Corpus.of([(["Dogs", "bark"], None)], pos=[["NNS", "VBP"]])
    assert tagger.in_context(tagger.read("new.conll"), text).columns["pos"].tolist() == ["NNS", "VBP"]


@pytest.mark.parametrize(
    "line", ["suggest ner.model pool.txt --exclude a.conll b.conll", "train c.conll --dev=a.conll b.conll -o m"]
)
def test_a_second_file_after_an_option_does_not_join_the_data(folder, capsys, line):
    assert run(line.split()) == 2
    assert "takes one file" in capsys.readouterr().err


def test_a_typo_beside_an_unknown_label_is_found(folder):
    (folder / "a.conll").write_text("Ada B-PER\nleft ?\nx B-PRE\n\nBob B-PER\nran O\n\nBob ?\nran O\n")
    report = tagger.check("a.conll")
    assert (report["likely_typos"].count, report["conflicts"].count) == (1, 0)
