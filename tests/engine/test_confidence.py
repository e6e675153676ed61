"""Probabilities, n-best, pins and the bias, against a sum over every labelling."""

from dataclasses import astuple, replace
from itertools import product

import numpy as np
import pytest
from scipy.special import softmax

from tagger import Corpus, Model, TaggerError
from tagger.corpora import spans_of
from tagger.engine.decoder import Quirks
from tagger.engine.labels import LabelSet
from tagger.engine.linear import LinearModel
from tagger.features.templates import OUTCOME, WORD
from tagger.tasks.trained import with_linear
from tests.engine.interpreter import features_at
from tests.engine.test_search import ADAPTIVE, HISTORY, Oracle

SPANS = {
    "bioes": LabelSet(("B-X", "I-X", "E-X", "S-X", "O"), "bioes"),
    "iob2": LabelSet(("O", "B-X", "I-X", "B-Y", "I-Y"), "iob2"),
    "opennlp": LabelSet(("X-start", "other", "X-cont"), "opennlp"),
    "bilou": LabelSet(("other", "X-unit", "X-start", "X-cont", "X-last"), "opennlp-bilou"),
}
TAGS = LabelSet(("a", "b", "c"))
WIDE = LabelSet(("O", *(f"{role}-{kind}" for kind in range(17) for role in "BIES")), "bioes")


class Case:
    """A random model, and all the labellings of a sentence with their scores."""

    def __init__(self, labels, seed, scale=1.0, dtype=np.float64, beam=0):
        features = HISTORY if beam else ADAPTIVE
        self.oracle = oracle = Oracle(features, labels, seed)
        self.labels, self.words, self.scale = labels, oracle.words, scale
        self.transitions = np.random.default_rng(seed).normal(size=(len(labels), len(labels))) * scale * (not beam)
        values, transitions = (oracle.weights.values * scale).astype(dtype), None if beam else self.transitions
        weights = replace(oracle.weights, values=values, transitions=transitions)
        self.model = Model("ner", LinearModel(features, labels, weights, beam, temperature=1.7))

    def table(self, document, keep=lambda labels: True):
        """For the last sentence, whose features read the outcomes that the document holds. Best first."""
        length, count = len(document[-1][WORD]), len(self.labels)
        names = (features_at(self.oracle.templates, document, len(document) - 1, t) for t in range(length))
        scores = np.array([sum(self.oracle.rows.get(name, np.zeros(count)) for name in each) for each in names])
        paths = np.array(list(product(range(count), repeat=length)))
        legal = self.labels.legal
        paths = paths[legal[-2, paths[:, 0]] & legal[paths[:, :-1], paths[:, 1:]].all(1) & legal[-1, paths[:, -1]]]
        paths = paths[[keep(labels) for labels in self.labels.public[paths].tolist()]]
        totals = self.scale * scores[range(length), paths].sum(1) + self.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        order = np.argsort(-totals)
        chances = softmax(totals[order] / self.model.temperature) if len(paths) else []
        return list(zip(self.labels.public[paths[order]].tolist(), chances, strict=True))

    def alone(self, words, keep=lambda labels: True):
        return self.table([{WORD: words, OUTCOME: [self.labels.outcomes[0]] * len(words)}], keep)


def chance_of(span, table, shift=0):
    wanted = replace(span, start=span.start - shift, end=span.end - shift)
    opens = f"B-{span.label}"
    return sum(chance for labels, chance in table if labels[wanted.start] == opens and wanted in spans_of(labels))


def marginals_of(table, names):
    return [[sum(p for labels, p in table if labels[t] == name) for name in names] for t in range(len(table[0][0]))]


@pytest.mark.parametrize("scheme", SPANS)
@pytest.mark.parametrize("seed", range(2))
def test_probabilities_in_a_document_are_given_the_chosen_outcomes(scheme, seed):
    case = Case(SPANS[scheme], seed)
    corpus = Corpus.from_documents([[(words, ["O"] * len(words)) for words in case.words]], task="ner")
    found, marginals = list(case.model.find(corpus)), case.model.marginal_table(corpus)
    assert found == list(case.model.predict(corpus).spans()) != []
    chosen = np.array(case.labels.outcomes)[case.model.linear.decoder.decode(case.model._batch(corpus))].tolist()
    document = []
    for words, start in zip(case.words, corpus.sentence_offsets.tolist(), strict=False):
        end = start + len(words)
        document.append({WORD: words, OUTCOME: chosen[start:end]})
        table = case.table(document)
        np.testing.assert_allclose(marginals[start:end], marginals_of(table, case.model.labels), atol=1e-6)
        for span in (span for span in found if start <= span.start < end):
            assert span.confidence == pytest.approx(chance_of(span, table, start), abs=1e-6)


@pytest.mark.parametrize("scheme", SPANS)
def test_a_beam_gives_probabilities_after_the_labels_it_chose(scheme):
    case = Case(labels := SPANS[scheme], 0, beam=3)
    oracle, model, checked = case.oracle, case.model, 0

    def following(path, length):
        is_legal = [oracle.is_legal([*path, label], length) for label in range(len(labels))]
        return softmax(np.where(is_legal, oracle.after(path), -np.inf) / model.temperature)

    for words in case.words:
        oracle.document, length = [{WORD: words}], len(words)
        chosen = oracle.beam(length, 3)
        for t, row in enumerate(model.marginals(words)):
            chances = following(chosen[:t], length)
            assert row == pytest.approx({name: chances[labels.public == name].sum() for name in row})
        for span in model.spans(words):
            endings = product(range(len(labels)), repeat=length - span.start)
            paths = [path for ending in endings if oracle.is_legal(path := [*chosen[: span.start], *ending], length)]
            steps = [[following(path[:t], length)[path[t]] for t in range(span.start, length)] for path in paths]
            table = zip(labels.public[paths].tolist(), np.prod(steps, axis=1), strict=True)
            assert span.confidence == pytest.approx(chance_of(span, table))
            checked += 1
    assert checked


@pytest.mark.parametrize("scheme", ["bioes", "iob2"])
@pytest.mark.parametrize("offset", [0, 500, -500])
@pytest.mark.parametrize("scale", [1, 30, 3000])
def test_huge_weights_in_single_precision(scheme, offset, scale):
    case = Case(SPANS[scheme], 3, scale, np.float32)
    # The same amount on every transition changes no probability, but is more than exp can take.
    model = with_linear(case.model, weights=replace(case.model.linear.weights, transitions=case.transitions + offset))
    found = [(span, case.alone(words)) for words in case.words for span in model.spans(words, bias=2)]
    assert found
    for span, table in found:
        assert span.confidence == pytest.approx(chance_of(span, table), abs=1e-3)


@pytest.mark.parametrize("labels", [*SPANS.values(), TAGS], ids=[*SPANS, "tags"])
def test_nbest_is_the_top_of_all_labellings(labels):
    case = Case(labels, 4)
    for words, n in product(case.words, (1, 5, 1000)):
        best, table = case.model.nbest(words, n), case.alone(words)[:n]
        assert best[0][0] == case.model.tag(words)
        assert [p for _, p in best] == pytest.approx([p for _, p in table], abs=1e-7)
        assert {tuple(each): p for each, p in best} == pytest.approx({tuple(each): p for each, p in table}, abs=1e-7)


@pytest.mark.parametrize("labels", [SPANS["bioes"], SPANS["iob2"], TAGS, WIDE], ids=["bioes", "iob2", "tags", "wide"])
def test_pins_give_the_best_labelling_that_obeys_them(labels):
    case, random, refused = Case(labels, 5), np.random.default_rng(0), 0
    model, words = case.model, case.words[0][: 2 if labels is WIDE else 4]
    for _ in range(20):
        (here, there), (wanted, banned) = random.integers(len(words), size=2), random.choice(model.labels, 2)
        options = {"pin": {here: wanted}, "forbid": {there: [banned]}}
        table = case.alone(words, lambda labels: labels[here] == wanted and labels[there] != banned)  # noqa: B023
        if not table:
            refused += 1
            with pytest.raises(TaggerError, match="leave no label"):
                model.tag(words, **options)
            continue
        assert model.tag(words, **options) == table[0][0]
        assert [p for _, p in model.nbest(words, 3, **options)] == pytest.approx([p for _, p in table[:3]])
        rows = [list(row.values()) for row in model.marginals(words, **options)]
        np.testing.assert_allclose(rows, marginals_of(table, model.labels), atol=1e-6)
        for span in model.spans(words, **options) if labels is not TAGS else ():
            assert span.confidence == pytest.approx(chance_of(span, table), abs=1e-6)
    assert 0 < refused < 20


@pytest.mark.parametrize("label", ["I-X", "B-X", "O"])
def test_a_beam_obeys_pins_and_a_wide_one_exactly(label):
    case = Case(SPANS["bioes"], 6, beam=100)
    oracle, words, is_legal = case.oracle, case.words[0], case.oracle.is_legal
    oracle.words = [words]
    oracle.is_legal = lambda path, length: case.labels.public[path[2]] == label and is_legal(path, length)
    assert [case.model.tag(words, pin={2: label})] == oracle.tag(oracle.enumeration)
    narrow = with_linear(case.model, beam=1).tag(words, pin={2: label})
    assert narrow in [labels for labels, _ in case.alone(words, lambda labels: labels[2] == label)]


def test_a_tag_dictionary_bounds_probabilities_and_pins():
    model = with_linear(Case(TAGS, 0, beam=3).model, quirks=Quirks(flatten=True, word_tags={"u": ("a", "b")}))
    first, second = model.marginals(["u", "v"])
    assert (first["c"], first["a"] + first["b"]) == (0, pytest.approx(1))
    assert second["c"] > 0
    with pytest.raises(TaggerError, match="tag dictionary"):
        model.tag(["u", "v"], pin={0: "c"})


@pytest.mark.parametrize("bias", [-3, -0.5])
def test_a_negative_bias_is_log_odds_for_each_token_in_a_span(bias):
    case = Case(SPANS["bioes"], 7)
    best = [
        max(case.alone(words), key=lambda row: np.log(row[1]) - bias * row[0].count("O"))[0] for words in case.words
    ]
    assert case.model.tag_many(case.words, bias=bias) == [case.model.tag(w, bias=bias) for w in case.words] == best


@pytest.mark.parametrize("scheme", SPANS)
@pytest.mark.parametrize("bias", [0.5, 3])
def test_a_positive_bias_keeps_the_spans_and_is_log_odds_for_each_further_one(scheme, bias):
    case = Case(SPANS[scheme], 7)
    best = []
    for table in map(case.alone, case.words):
        keeping = [row for row in table if set(spans_of(table[0][0])) <= set(spans_of(row[0]))]
        best.append(max(keeping, key=lambda row: np.log(row[1]) + bias * len(spans_of(row[0])))[0])
    assert case.model.tag_many(case.words, bias=bias) == [case.model.tag(w, bias=bias) for w in case.words] == best


@pytest.mark.parametrize("scheme", SPANS)
@pytest.mark.parametrize("beam", [0, 1, 3])
def test_a_positive_bias_loses_no_span_and_obeys_pins(scheme, beam):
    for seed in range(4):
        case = Case(SPANS[scheme], seed, beam=beam)
        corpus = Corpus.from_documents([[(words, ["O"] * len(words)) for words in case.words]], task="ner")
        assert set(case.model.find(corpus)) <= set(case.model.find(corpus, bias=50))
        assert "O" not in case.model.predict(corpus, bias=50).labels.tolist()
        for words in case.words:
            plain, eager = (case.model.tag(words, pin={-1: "O"}, bias=bias) for bias in (0, 50))
            assert set(spans_of(plain)) <= set(spans_of(eager))
            assert [label == "O" for label in eager] == [False] * (len(words) - 1) + [True]


def test_a_threshold_drops_the_weaker_spans_but_no_pinned_one():
    model, words = Case(SPANS["iob2"], 1, 0.3).model, list("uvwxyzuwy")
    spans = model.spans(words)
    middle = float(np.median([span.confidence for span in spans]))
    kept = [span for span in spans if span.confidence >= middle]
    assert 0 < len(kept) < len(spans)
    assert list(map(astuple, model.spans(words, threshold=middle))) == list(map(astuple, kept))
    assert spans_of(model.tag_many([words], threshold=middle)[0]) == kept
    assert spans_of(model.tag(words, threshold=1, pin={2: "I-X"}))[0].label == "X"


def test_no_tokens():
    model, beam = Case(SPANS["iob2"], 0).model, Case(SPANS["iob2"], 0, beam=3).model
    assert beam.marginals([]) == beam.spans([]) == []
    assert beam.tag_many([[], ["u"], []], threshold=1) == [[], ["O"], []]
    assert (model.marginals([]), model.spans([]), model.nbest([], 2)) == ([], [], [([], 1.0)])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 90}, "from 0 to 1"),
        ({"bias": float("nan")}, "bias must be a number"),
        ({"pin": {2: "O"}}, "no token at 2"),
        ({"pin": {0: "S-X"}}, "no label 'S-X'"),
        ({"forbid": ["O"]}, "takes a dict"),
        ({"pin": {0: "O", 1: "I-X"}}, "no label for the token at 1"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(TaggerError, match=message):
        Case(SPANS["bioes"], 0).model.tag(["u", "v"], **options)


def test_what_a_model_cannot_do_is_refused():
    with pytest.raises(TaggerError, match="plain tags"):
        Case(TAGS, 0).model.tag(["u"], threshold=0.5)
    with pytest.raises(TaggerError, match="beam"):
        Case(TAGS, 0, beam=3).model.nbest(["u"], 2)
