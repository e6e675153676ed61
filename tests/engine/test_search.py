"""Models that read earlier outcomes, against a plain beam and against enumeration."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import log_softmax

from tagger import Model
from tagger.engine.labels import LabelSet
from tagger.engine.linear import LinearModel
from tagger.features import Conjunction, Features, PreviousMap, PreviousOutcome, Token, Window
from tagger.features.templates import OUTCOME, WORD
from tests.engine.interpreter import features_at, random_weights

LABEL_SETS = [LabelSet(("B-X", "I-X", "E-X", "S-X", "O"), "bioes"), LabelSet(("a", "b", "c"))]
ADAPTIVE = Features(Window(Token(), 1, 1), PreviousMap(), Conjunction(PreviousMap(), Token()))
HISTORY = Features(ADAPTIVE, Conjunction(PreviousOutcome(), Token()), Conjunction(*map(PreviousOutcome, (3, 2, 1))))


class Oracle:
    def __init__(self, features, labels, seed):
        random = np.random.default_rng(seed)
        self.templates, self.labels = list(features.templates()), labels
        self.words = [random.choice(list("uvwxyz"), size, replace=False).tolist() for size in (4, 1, 3, 4)]
        names = []
        for _ in range(40):
            document = [{WORD: w, OUTCOME: random.choice(labels.outcomes, len(w)).tolist()} for w in self.words]
            places = ((s, t) for s, words in enumerate(self.words) for t in range(len(words)))
            names += [name for place in places for name in features_at(self.templates, document, *place)]
        self.weights, self.rows = random_weights(names, len(labels), seed)

    def tag(self, search):
        self.document = []
        for words in self.words:
            self.document.append({WORD: words})
            self.document[-1][OUTCOME] = [self.labels.outcomes[label] for label in search(len(words))]
        public = dict(zip(self.labels.outcomes, self.labels.public, strict=True))
        return [[public[outcome] for outcome in sentence[OUTCOME]] for sentence in self.document]

    def after(self, path):
        """The log probability of each label that could follow this start of the last sentence."""
        self.document[-1][OUTCOME] = [self.labels.outcomes[label] for label in path]
        names = features_at(self.templates, self.document, len(self.document) - 1, len(path))
        return log_softmax(sum(self.rows.get(name, np.zeros(len(self.labels))) for name in names))

    def is_legal(self, path, length):
        legal = self.labels.legal
        return legal[[-2, *path[:-1]], path].all() and (len(path) < length or legal[-1, path[-1]])

    def enumeration(self, length, transitions=None):
        def score(path):
            steps = 0 if transitions is None else transitions[path[:-1], path[1:]].sum()
            return steps + sum(self.after(path[:t])[label] for t, label in enumerate(path))

        paths = map(list, product(range(len(self.labels)), repeat=length))
        return max((path for path in paths if self.is_legal(path, length)), key=score)

    def beam(self, length, size):
        alive = [(0.0, [])]
        for _ in range(length):
            queue = []
            for score, path in alive:
                scores = self.after(path)
                legal = [label for label in range(len(scores)) if self.is_legal([*path, label], length)]
                likely = [label for label in legal if scores[label] >= sorted(scores)[-size:][0]]
                queue += [(score + scores[label], [*path, label]) for label in (likely if likely or queue else legal)]
            alive = sorted(queue, reverse=True)[:size]
        return alive[0][1]


@pytest.mark.parametrize("labels", LABEL_SETS, ids=["spans", "tags"])
@pytest.mark.parametrize("seed", range(4))
class TestSearch:
    def test_the_beam_is_a_plain_beam(self, labels, seed):
        oracle = Oracle(HISTORY, labels, seed)
        for size in (1, 2, 3, 7):
            tagged = Model("ner", LinearModel(HISTORY, labels, oracle.weights, size)).tag_document(oracle.words)
            assert tagged == oracle.tag(lambda length, size=size: oracle.beam(length, size))

    def test_a_wide_beam_is_exact(self, labels, seed):
        oracle = Oracle(HISTORY, labels, seed)
        tagged = Model("ner", LinearModel(HISTORY, labels, oracle.weights, 100)).tag_document(oracle.words)
        assert tagged == oracle.tag(oracle.enumeration)

    def test_a_chain_reads_its_own_labels_of_earlier_sentences(self, labels, seed):
        oracle = Oracle(ADAPTIVE, labels, seed)
        transitions = np.random.default_rng(seed).normal(size=(len(labels), len(labels)))
        model = Model("ner", LinearModel(ADAPTIVE, labels, replace(oracle.weights, transitions=transitions)))
        assert model.tag_document(oracle.words) == oracle.tag(lambda length: oracle.enumeration(length, transitions))
