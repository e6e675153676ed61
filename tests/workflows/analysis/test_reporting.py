import html
import json
import os
import re
import subprocess
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import tagger
from tagger.cli.app import run
from tagger.corpora import Column, spans_of
from tagger.workflows.analysis.matching import Matching
from tagger.workflows.analysis.statistics import Calibration, bootstrap

SCRIPT = "<script>document.title='ran'</script>"
LABEL = st.sampled_from(["O", "B-A", "I-A", "B-B", "I-B"])

# Holds the report in a frame, clicks each filter, and writes down what the browser then shows.
VIEWER = """<meta charset="utf-8"><pre></pre><iframe srcdoc="%s"></iframe><script>onload = () => {
  const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)], shown = {};
  for (const label of all("label")) {
    label.click();
    shown[label.innerText] = all("li").filter(item => item.offsetHeight).map(item => item.className);
  }
  all("label")[0].click();
  document.querySelector("pre").textContent = JSON.stringify({
    shown, title: page.title, text: page.body.innerText, foreign: all("script, img, link, [src], [href]").length,
    dots: all("svg circle").filter(dot => dot.getBoundingClientRect().width).length,
  });
}</script>"""


@given(st.lists(st.tuples(LABEL, LABEL), min_size=1, max_size=12))
def test_errors_and_confusions_follow_their_definitions(pairs):
    sides = [list(side) for side in zip(*pairs, strict=True)]
    matching = Matching.of(*map(Column.of, sides), np.array([0, len(pairs)]), has_spans=True)
    gold, predicted = ({(span.start, span.end): span.label for span in spans_of(side)} for side in sides)

    def touches(span, others):
        return any(set(range(*span)) & set(range(*other)) for other in others)

    assert {kind: [(span.start, span.end) for span in spans] for kind, spans in matching.errors().items()} == {
        "missed": [span for span in gold if not touches(span, predicted)],
        "spurious": [span for span in predicted if not touches(span, gold)],
        "boundary": [span for span in gold if span not in predicted and touches(span, predicted)],
        "type": [span for span in gold if predicted.get(span, gold[span]) != gold[span]],
    }
    names, counts = [*matching.gold.types, None], matching.confusions()
    found = {(names[row], names[column]): counts[row, column] for row, column in np.argwhere(counts)}
    assert found == Counter((gold.get(span), predicted.get(span)) for span in gold | predicted)


def test_intervals_are_binomial_and_widen_when_errors_come_together():
    matching = Matching.of(Column.of(["A"] * 400), Column.of(["A"] * 300 + ["B"] * 100), np.arange(401), False)
    for size in (1, 10):
        units = 400 // size
        expected = np.array(binom.interval(0.95, units, 0.75)) / units
        intervals = bootstrap(matching, np.arange(0, 401, size))
        assert intervals[0, 1] == pytest.approx(expected, abs=0.01 + 1 / units)
        assert intervals[0, 0].tolist() == [1, 1]


def test_calibration_error():
    calibration = Calibration.of(np.array([1, 0.9, 0.95, 0.25]), np.array([True, True, False, False]))
    assert calibration.error == pytest.approx(0.75 * (0.95 - 2 / 3) + 0.25 * 0.25)


def test_seen_by_the_training_data_or_by_the_model():
    training = tagger.Corpus.of([(["Ann", "Lee", "met", "Bob"], ["B-PER", "I-PER", "O", "B-PER"])] * 5)
    test = tagger.Corpus.of(
        [(["Bob", "met", "Lee", "met", "Ann", "Zed"], ["B-PER", "O", "B-PER", "O", "B-PER", "I-PER"])]
    )
    model = tagger.train(training)
    for train, seen, words in [(training, 1, "the training data has"), (None, 2, "judged from the model")]:
        report = tagger.report(model, test, train=train)
        assert [counts.gold for counts in report.familiarity.values()] == [seen, 3 - seen]
        assert sum(counts.correct for counts in report.familiarity.values()) == model.evaluate(test).correct
        assert words in report.html()
    assert (
        "no features for whole words"
        in tagger.report(tagger.train(training, features=tagger.features.Shape()), test).html()
    )


def test_tags(pos):
    report = tagger.report(
        pos,
        tagger.Corpus.of([(["the", "dog", "runs"], ["DT", "NN", "NN"]), (["a", "hen", "sits"], ["DT", "NN", "VB"])]),
    )
    assert {kind: list(spans) for kind, spans in report.errors.items()} == {"type": [tagger.Span(2, 3, "NN")]}
    assert (report.familiarity["unseen"].gold, sum(each.size for each in report.calibration.bins)) == (1, 6)
    assert "Accuracy <b>83.33" in report.html()


def test_no_entities_at_all(ner):
    assert "predicted no" in tagger.report(ner, tagger.Corpus.of([(["so"], ["O"])], task="ner")).html()


def test_the_command_spares_its_inputs(ner_file, training, tmp_path, capsys):
    tagger.write(training, path := tmp_path / "data.conll")
    before = path.read_bytes()
    assert run(["evaluate", ner_file, str(path), "--html", str(path)]) == 1
    assert run(["evaluate", ner_file, str(path), "--train", str(path)]) == 1
    assert (path.read_bytes(), capsys.readouterr().out) == (before, "")


def test_the_page_in_a_browser(chromium, tmp_path):
    words, kind = ["Ann", "Lee", "met", SCRIPT], "<img/src=x>"
    tagger.train([(words, ["B-PER", "I-PER", "O", "O"])] * 5).save(tmp_path / "model")
    golds = [f"B-PER I-PER O B-{kind}", "O O O O", "B-PER O O O", "B-LOC I-LOC O O", "B-LOC I-LOC O O"]
    tagger.write(tagger.Corpus.of([(words, gold.split()) for gold in golds]), tmp_path / "gold.jsonl")
    model, gold, page, viewer = (tmp_path / name for name in ("model", "gold.jsonl", "page.html", "viewer.html"))
    assert run(["evaluate", str(model), str(gold), "--html", str(page), "--train", str(gold)]) == 0

    viewer.write_text(VIEWER % html.escape(page.read_text(encoding="utf-8")), encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [chromium, *flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", viewer.as_uri()]
    document = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", document)[1]))

    assert seen["shown"] == {
        "all (5)": ["missed", "spurious", "boundary", "type", "type"],
        "missed (1)": ["missed"],
        "spurious (1)": ["spurious"],
        "boundary (1)": ["boundary"],
        "type (2)": ["type", "type"],
    }
    assert (seen["text"].count(SCRIPT), kind in seen["text"]) == (10, True)
    assert (seen["foreign"], seen["title"], seen["dots"]) == (0, "model on gold.jsonl", 1)
