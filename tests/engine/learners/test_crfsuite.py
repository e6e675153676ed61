"""Against CRFsuite trained on the printed strings. Plain tags make every transition legal, as they are there."""

from itertools import islice

import pytest
from sklearn_crfsuite import CRF

import tagger
from tagger import Corpus
from tagger.corpora.sample import sample
from tagger.features import OutcomePrior, Shape, Suffix, Token, Window

FEATURES = [OutcomePrior(), Window(Token(), 1, 1), Shape(), Suffix(2)]
TRAIN, HELD_OUT = (
    Corpus.of([(words, [label.replace("-", "").lower() for label in labels]) for words, labels in part], task="pos")
    for part in (sample()[0][:80], sample()[1])
)


def printed(corpus):
    rows = (strings for _, strings in tagger.features_of(corpus, FEATURES))
    return [list(islice(rows, len(words))) for words, _ in corpus]


def peer(l1, l2, iterations):
    crf = CRF(c1=l1, c2=l2, max_iterations=iterations, all_possible_transitions=True)
    return crf.fit(printed(TRAIN), [labels for _, labels in TRAIN])


@pytest.mark.parametrize(("l1", "l2"), [(0, 0.5), (0.3, 0), (0.1, 0.1)])
def test_lbfgs_reaches_crfsuites_objective(l1, l2):
    model = tagger.train(TRAIN, features=FEATURES, algorithm="crf", optimizer="lbfgs", l1=l1, l2=l2, iterations=500)
    assert model.record["objective"] == pytest.approx(peer(l1, l2, 500).training_log_.last_iteration["loss"], rel=5e-4)


def test_the_backend_tags_as_crfsuite_does(tmp_path):
    model = tagger.train(TRAIN, features=FEATURES, algorithm="crfsuite", l1=0.05, l2=0.1, iterations=40)
    model.save(tmp_path / "model")
    crf = peer(0.05, 0.1, 40)
    expected = [list(labels) for labels in crf.predict(printed(HELD_OUT))]
    assert len({label for labels in expected for label in labels}) > 3
    assert tagger.load(tmp_path / "model").tag_many(words for words, _ in HELD_OUT) == expected
    assert set(model.linear.weights.names.tolist()) == {name for name, _ in crf.state_features_}
