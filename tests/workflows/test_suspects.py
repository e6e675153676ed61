"""Out-of-fold predictions, and the label errors that they show."""

import json

import numpy as np
import pytest

import tagger
from tagger import Corpus, TaggerError
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.corpora.tasks import UNKNOWN
from tagger.workflows.tuning.validation import document_folds

GOOD = "Ada B-PER\nLovelace I-PER\nsaw O\nRome B-LOC\n\n"
TEXTS = [(f"Ada saw {number} cats. Then Bo left.", [(0, 3, "PER")]) for number in range(20)]


@pytest.mark.parametrize(
    ("bad", "line", "text", "given", "better"),
    [
        (GOOD.replace("PER", "LOC"), 1, "Ada Lovelace", "B-LOC I-LOC", "B-PER I-PER"),
        (GOOD.replace("B-LOC", "O"), 4, "Rome", "O", "B-LOC"),
        (GOOD.replace("I-PER", "O"), 1, "Ada Lovelace", "B-PER O", "B-PER I-PER"),
        (GOOD.replace("saw O", "saw B-ONCE"), 3, "saw", "B-ONCE", "O"),
    ],
)
def test_the_command_names_the_file_the_line_and_both_labels(tmp_path, capsys, bad, line, text, given, better):
    (first := tmp_path / "a.conll").write_text(GOOD * 30)
    (second := tmp_path / "b.conll").write_text(GOOD * 2 + bad + GOOD * 9)
    run(["check", str(first), str(second), "--suspects", "5", "--json"])
    [found] = json.loads(capsys.readouterr().out)["suspects"]
    assert (found["file"], found["line"], found["sentence"], found["text"]) == (str(second), 10 + line, 32, text)
    assert (found["given"], found["better"]) == (given.split(), better.split())
    assert f"b.conll:{10 + line}: {given} -> {better}: " in str(tagger.check([first, second], suspects=1))


def test_tags_are_ranked_and_unknown_ones_are_no_suspects():
    rows = [(["the", "dog"], ["DT", "NN"])] * 75
    rows[2::5] = [(["a", "run"], ["DT", tag]) for tag in ["NN", "NN", "VB"] * 5]
    rows[8], rows[40] = (["the", "dog"], ["DT", UNKNOWN]), (["the", "dog"], ["NN", "NN"])
    corpus = Corpus.from_documents([rows], task="pos")  # Too few documents for the folds.
    found = tagger.check(corpus, suspects=3).suspects
    assert [(each.text, each.better) for each in found] == [("the", ["DT"]), ("run", ["NN"]), ("run", ["NN"])]
    assert (found[0].file, found[0].sentence, found[0].start, found[0].end) == (None, 40, 0, 1)


def test_a_suspect_in_raw_text_has_the_line_of_its_record(tmp_path):
    records = [{"text": text, "label": [] if at == 11 else spans} for at, (text, spans) in enumerate(TEXTS)]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert [(each.line, each.text) for each in tagger.check(path, suspects=9).suspects] == [(12, "Ada")]


def test_a_span_that_only_one_fold_has_is_a_suspect():
    corpus = Corpus.of([(["Ada", "left"], ["B-PER", "O"])] + [(["it", "left"], ["O", "O"])] * 9)
    assert [each.text for each in tagger.check(corpus, suspects=3).suspects] == ["Ada"]


def test_a_type_that_recurs_in_one_fold_alone_is_no_suspect():
    corpus = Corpus.of([(["Rome", "fell"], ["B-LOC", "O"])] * 3 + [(["Ada", "left"], ["B-PER", "O"])] * 17)
    assert tagger.check(corpus, suspects=3).suspects == []


def test_suspects_need_enough_sound_data(tmp_path):
    (path := tmp_path / "a.conll").write_text(GOOD)
    with pytest.raises(TaggerError, match="5 sentences or more"):
        tagger.check(path, suspects=1)
    with pytest.raises(TaggerError, match="suspects must be"):
        tagger.check(path, suspects=0)
    path.write_text(GOOD * 9 + "alone\n")
    report = tagger.check(path, suspects=1)
    assert (report.ok, report.suspects) == (False, None)


def test_predictions_are_those_of_a_model_of_the_other_folds():
    corpus = sample()[0]
    predictions, folds = tagger.cross_validate(corpus, folds=3).predictions, document_folds(corpus, 3)
    assert predictions.words.tolist() == corpus.words.tolist()
    assert np.array_equal(predictions.document_offsets, corpus.document_offsets)
    alone = tagger.train(corpus.select_documents(folds != 1)).predict(corpus.select_documents(folds == 1))
    assert list(predictions.select_documents(folds == 1)) == list(alone)


@pytest.mark.parametrize("options", [{}, {"tokenizer": r"\w+"}, {"sentences": "record"}])
def test_predictions_keep_raw_texts_in_order(options):
    texts = [*TEXTS[:4], ("...", []), *TEXTS[4:]]
    predictions = tagger.cross_validate(texts, folds=3, **options).predictions
    assert [text for text in predictions.texts.strings if text != "..."] == [text for text, _ in TEXTS]
    assert [predictions.words[span.start] for span in predictions.spans()] == ["Ada"] * len(TEXTS)


def test_predictions_of_a_categorizer_are_in_the_order_of_the_data():
    truth = [(f"{label} thing {number}", label) for number in range(12) for label in ("good", "bad")]
    given = [*truth[:5], (truth[5][0], "good"), *truth[6:]]
    assert list(tagger.cross_validate(given, task="categorize", folds=3).predictions) == truth
