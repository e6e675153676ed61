"""Training on texts with character spans, and scoring them as they are served."""

import json
import pickle
import zipfile

import numpy as np
import pytest

import tagger
from tagger import Corpus, TaggerError
from tagger.corpora.sample import sample
from tagger.evaluation import score
from tagger.tasks.segments.segments import Segments
from tagger.text import Cutter
from tools.benchmark.generated import KINDS, records

WEIGHTS = [(f"It weighs {n}kg now", [(10, 12, "NUMBER"), (12, 14, "UNIT")]) for n in range(10, 40)]


def by_annotate(model, pairs):
    """Gold, predicted and correct spans, and the visible gold characters and those covered, by sets."""
    counts = np.zeros(5, int)
    for text, gold in pairs:
        found = {(each.start, each.end, each.label) for each in model.annotate(text).entities}
        wanted, covered = (
            {at for a, b, _ in spans for at in range(a, b) if text[at].strip()} for spans in (gold, found)
        )
        counts += len(gold), len(found), len(found & set(gold)), len(wanted), len(wanted & covered)
    return counts.tolist()


def counts_of(scores):
    return [scores.gold, scores.predicted, scores.correct, scores.characters, scores.covered_characters]


@pytest.mark.parametrize("kind", KINDS)
def test_the_defaults_learn_raw_records(kind):
    assert tagger.train(records(kind, 300, 0)).evaluate(records(kind, 100, 1)).f1 >= 0.97


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "options", [{}, {"tokenizer": "rules", "sentences": "lines"}, {"tokenizer": "whitespace"}, {"tokenizer": r"\w+"}]
)
def test_every_score_is_that_of_annotate(kind, options):
    test = [*records(kind, 30, 1), ("", []), (" \n", [])]
    model, gold = tagger.train(records(kind, 12, 0), dev=test, iterations=2, **options), Corpus.of(test)
    scores, report = model.evaluate(test), tagger.report(model, gold)
    assert counts_of(scores) == counts_of(score(gold, model.predict(gold))) == by_annotate(model, test)
    assert model.record["dev"] == scores.f1
    assert (len(report.matching.predicted), report.matching.is_right.sum()) == (scores.predicted, scores.correct)
    assert "Predictions of any type cover" in report.html()


def test_a_span_that_the_model_cannot_cut_is_a_miss(caplog):
    model = tagger.train(WEIGHTS, tokenizer="rules")
    assert "60 of 60 spans start or end inside a token" in caplog.text
    assert (model.evaluate(WEIGHTS).f1, model.evaluate(WEIGHTS).coverage) == (0, 1)
    assert tagger.cross_validate(WEIGHTS, folds=2, tokenizer="rules").mean == 0
    assert tagger.cross_validate(WEIGHTS, folds=2).mean == 1
    assert tagger.tune(WEIGHTS, folds=2, grid={"l2": [0.1]}, sentences="lines").model.cutter.sentences == "lines"


def test_a_fold_learns_no_cut_from_its_own_spans():
    spaced = [(f"It weighs {n} kg now", [(10, 12, "NUMBER"), (13, 15, "UNIT")]) for n in range(10, 40)]
    assert tagger.cross_validate(WEIGHTS + spaced, folds=2).folds[0].correct == 0


def test_the_tokens_that_a_record_brings_do_not_help_its_score(tmp_path):
    path = tmp_path / "prodigy.jsonl"
    lines = (
        json.dumps({"text": text, "spans": spans, "tokens": ["It", "weighs", text[10:12], "kg", "now"]})
        for text, spans in WEIGHTS
    )
    path.write_text("\n".join(lines))
    corpus = tagger.read(path)
    assert tagger.train(corpus).evaluate(corpus).f1 == 1
    assert tagger.train(list(corpus)).evaluate(corpus).f1 == 0


def test_scripts_without_spaces():
    for opening, names in ("我住在", ["北京", "上海", "南京"]), ("ฉนอยใน", ["ลาว", "ไทย", "พมา"]):
        pairs = [(f"{opening}{name}{opening}", [(len(opening), len(opening) + len(name), "LOC")]) for name in names]
        assert by_annotate(tagger.train(pairs * 5), pairs)[:3] == [3, 3, 3]


def test_a_slip_in_prose_does_not_cut_every_word():
    pairs = [("Then Paris was seen by them. We left.", [(5, 10 - (n < 3), "LOC")]) for n in range(100)]
    assert tagger.train(pairs).cutter.is_plain


def test_the_cutter_is_kept(tmp_path):
    model = tagger.train(records("Receipts", 30, 0) + WEIGHTS)
    assert (model.cutter.cuts, model.cutter.sentences) == (("0a",), "record")
    model.save(tmp_path / "m")
    assert json.loads(zipfile.ZipFile(tmp_path / "m").read("manifest.json"))["format"] == 2
    further = tagger.train(sample()[0], start=model, iterations=1)
    for each in tagger.load(tmp_path / "m"), pickle.loads(pickle.dumps(model)), tagger.prune(model, "1MB"), further:
        assert each.cutter == model.cutter
    assert tagger.train(WEIGHTS, start=model, tokenizer="characters").cutter == Cutter(
        model.conventions, "characters", (), "record"
    )


def test_a_trained_tokenizer_is_saved_in_the_model(tmp_path):
    cut = Segments.of([(text, [(0, 2), (3, 9), (10, 12), (12, 14), (15, 18)]) for text, _ in WEIGHTS])
    tagger.train(cut, task="tokenize").save(path := tmp_path / "token.model")
    tagger.train(WEIGHTS, tokenizer=str(path)).save(tmp_path / "m")
    path.unlink()
    assert [each.text for each in tagger.load(tmp_path / "m").annotate("It weighs 77kg now").entities] == ["77", "kg"]


def test_the_forms_of_a_record():
    spacy = pytest.importorskip("spacy")
    doc = spacy.blank("en")("Hi Ada Lee")
    doc.ents = [doc.char_span(3, 10, "PER")]
    spans = [(np.int64(3), 10, "PER")], {"entities": [[3, 10, "PER"]]}, [{"start": 3, "end": 10, "label": "PER"}]
    for record in [doc, *((doc.text, each) for each in (*spans, doc.ents))]:
        assert list(Corpus.of([record])) == [(["Hi", "Ada", "Lee"], ["O", "B-PER", "I-PER"])]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([("Ada", [(0, 9, "PER")])], {}, "record:1: the offsets 0-9 run past"),
        ([("Ada", [(0, 3)])], {}, "a span must be"),
        ([("Ada", {"ents": []})], {}, '"entities"'),
        ([*WEIGHTS, (None, [])], {}, "record:31: expected a text"),
        (WEIGHTS, {"tokenizer": "chars"}, "unknown --tokenizer"),
        (WEIGHTS, {"tokenizer": "("}, "not a regular expression"),
        (WEIGHTS, {"tokenizer": "#+"}, "finds no token"),
        (WEIGHTS, {"tokenizer": "absent.model"}, "cannot read the model"),
        (WEIGHTS, {"tokenizer": 3}, "cannot be 3"),
        (WEIGHTS, {"sentences": "line"}, "unknown --sentences"),
        (WEIGHTS, {"tokeniser": "rules"}, "unknown option 'tokeniser'"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(TaggerError, match=message):
        tagger.train(data, **options)


def test_evaluate_refuses_an_unknown_keyword():
    model = tagger.train(WEIGHTS)
    for data in WEIGHTS, Corpus.of(WEIGHTS), list(Corpus.of(WEIGHTS)):
        with pytest.raises(TaggerError, match="treshold"):
            model.evaluate(data, treshold=0.9)


def test_a_selection_keeps_its_texts():
    corpus = Corpus.of([(" Ada left.  Bo came. ", [(1, 4, "PER"), (12, 14, "PER")]), ("Hi,  Cy!\n", [(5, 7, "PER")])])
    assert corpus.select_documents([1, 0]).texts.strings == ["Hi,  Cy!\n", " Ada left.  Bo came. "]
    assert corpus[1:].texts.strings == ["Bo came. ", "Hi,  Cy!\n"]
    assert corpus[1:].texts.starts.tolist() == [0, 3, 7, 0, 2, 5, 7]
    assert corpus[:0].texts.strings == []


def test_work_on_unlabelled_text_cuts_by_the_model():
    pool = Corpus.of([("It weighs 7kg now", [])])
    model = tagger.self_train(WEIGHTS, pool, dev=WEIGHTS, rounds=1)
    assert model.record["self_training"]["dev"] == [1, 1]
    assert tagger.suggest(model, pool, 1)[0][0] == ["It", "weighs", "7", "kg", "now"]
