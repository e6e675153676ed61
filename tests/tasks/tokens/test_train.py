import random

import numpy as np
import pytest

import tagger
from tagger import Corpus, TaggerError
from tagger import features as f
from tagger.corpora.sample import sample
from tagger.engine.learners.adagrad import _miss
from tagger.engine.learners.learner import all_learners
from tagger.features.registry import is_generator
from tagger.features.wordlist import pack_words
from tagger.tasks.tokens.examples import Examples

TRAIN, HELD_OUT = sample()
PAIR = (["Ann", "Lee", "left"], ["B-PER", "I-PER", "O"])
every_learner = pytest.mark.parametrize(
    "learner",
    [
        {"algorithm": each.algorithm, "optimizer": each.optimizer, "iterations": 12 if each.options else None}
        for each in all_learners()
    ],
    ids=[f"{each.algorithm}-{each.optimizer}" for each in all_learners()],
)
CLUSTERS = dict(zip(PAIR[0], ["00", "01", "1"], strict=True))
GENERATORS = [
    *(f.Token(), f.Normal(), f.TokenClass(), f.Shape(), f.Prefix(), f.Suffix(), f.CharacterNgrams(), f.InputColumn()),
    *(f.Bigram(), f.Sentence(), f.OutcomePrior(), f.PreviousMap(), f.Mention(f.Token()), f.Window(f.Token())),
    *(f.Infix(2), f.EarlierLabel(), f.Trigram(), f.TokenPattern(), f.DocumentBegin(), f.PreviousTwoMap()),
    *(kind(CLUSTERS) for kind in (f.WordCluster, f.BrownToken, f.BrownTokenClass, f.BrownBigram)),
    f.Regex("name", "[A-Z]nn"),
    f.Gazetteer.of({"name": PAIR[0][:2]}),
    f.WordClasses("c", pack_words(PAIR[0][:1]), np.zeros(1, np.uint32), np.ones((1, 1), np.uint16), ("x",)),
    f.Dictionary(frozenset({tuple(PAIR[0][:2])})),
    *(f.At(f.Token(), 1), f.Conjunction(f.Token(), f.Shape()), f.Cached(f.Token()), f.Features(f.Token())),
]
HISTORY = [f.PreviousOutcome(), f.OutcomeHistory(), f.TagHistory(), f.ChunkerContext()]
FOR_DOCUMENTS = [f.WordNgrams(), f.TextNgrams(), f.LanguageNgrams()]


def is_iob2(labels):
    return all(label[0] != "I" or label[2:] == last[2:] for last, label in zip(["O", *labels], labels, strict=False))


@every_learner
def test_learns_repeatably_and_saves_exactly(learner, tmp_path):
    for name in "ab":
        (model := tagger.train(TRAIN[:120], seed=3, threads=2, **learner)).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert model.evaluate(TRAIN[:120]).f1 > 0.8
    assert list(tagger.load(tmp_path / "a").predict(HELD_OUT)) == list(model.predict(HELD_OUT))


@pytest.mark.parametrize("inner_scheme", ["bioes", "iob2"])
@every_learner
def test_never_emits_an_illegal_sequence(learner, inner_scheme):
    """Shuffled, the inner words of spans beg for an I- label in the wrong place."""
    words = ["New", "York", "City", "is", "Ann", "Lee"]
    data = [(words, ["B-LOC", "I-LOC", "I-LOC", "O", "B-PER", "I-PER"])] * 20
    model = tagger.train(data, features=f.Token(), inner_scheme=inner_scheme, **learner)
    assert model.tag(words) == data[0][1]
    choose = random.Random(0).choices
    assert all(map(is_iob2, model.tag_many(choose(words, k=1 + i % 6) for i in range(300))))


@pytest.mark.parametrize("pair", [(["a"], ["B-X"]), (["a", "b"], ["B-X", "I-X"]), (["a"], ["NN"])])
@every_learner
def test_the_smallest_corpora(learner, pair):
    model = tagger.train([pair], **learner)
    assert model.tag(pair[0]) == pair[1]
    assert all(map(is_iob2, model.tag_many([["b"], ["b", "b", "a"]])))


def test_every_generator_is_listed_here():
    instances = [*GENERATORS, *HISTORY, *FOR_DOCUMENTS, f.NumericColumn("size", (10.0,))]
    assert all(map(is_generator, instances))
    assert {type(g).__name__ for g in instances} == {n for n in f.__all__ if hasattr(getattr(f, n), "generator_name")}


@pytest.mark.parametrize(
    ("generator", "algorithm"),
    [(g, "crf") for g in GENERATORS]
    + [(g, a) for g in HISTORY for a in ("perceptron", None)]
    + [(g, "maxent") for g in GENERATORS + HISTORY],
    ids=lambda value: getattr(value, "generator_name", value),
)
def test_every_generator_trains(generator, algorithm):
    corpus = Corpus.from_documents([[PAIR] * 30], pos=[[["A", "B", "C"]] * 30])
    model = tagger.train(corpus, features=[generator, f.Token(lowercase=False)], algorithm=algorithm)
    assert model.evaluate(corpus).f1 == 1
    own = {name for _, names in tagger.features_of(corpus, generator) for name in names}
    assert own & set(model.linear.weights.names.tolist())


@pytest.mark.parametrize("generator", FOR_DOCUMENTS, ids=lambda each: each.generator_name)
def test_every_generator_for_documents_trains(generator):
    documents = [("win a prize", "spam"), ("see you at lunch", "ham")] * 10
    assert tagger.train(documents, task="categorize", features=generator).evaluate(documents).accuracy == 1


@pytest.mark.parametrize("algorithm", ["crf", "crfsuite"])
@pytest.mark.parametrize("history", [*HISTORY, f.Conjunction(f.Token(), f.PreviousOutcome()), "opennlp"])
def test_a_chain_refuses_history(history, algorithm):
    with pytest.raises(TaggerError, match=r"cannot use outcome history.*maxent"):
        tagger.train([PAIR], features=history, algorithm=algorithm)


@pytest.mark.parametrize("options", [{}, {"algorithm": "perceptron"}, {"optimizer": "lbfgs"}])
def test_dev_keeps_the_best_iteration(options):
    """The dev labels are an early iteration's own, so that later ones can only do worse."""
    reports = []
    settings = {"iterations": 1 if "optimizer" not in options else 6, **options}
    dev = tagger.train(TRAIN[:100], **settings).predict(HELD_OUT)
    model = tagger.train(TRAIN[:100], dev=dev, callback=reports.append, **settings | {"iterations": 10})
    scores = [progress.dev.f1 for progress in reports]
    assert [progress.iteration for progress in reports] == list(range(1, 11))
    assert model.evaluate(dev).f1 == max(scores) == scores[model.record["kept_iteration"] - 1] > scores[-1]


def test_the_seed_matters():
    a, b = (tagger.train(TRAIN[:30], seed=seed).linear.weights.values.tolist() for seed in (1, 2))
    assert a != b


def test_cutoff_drops_rare_features():
    model = tagger.train([PAIR, (["Ann"], ["B-PER"])], features=f.Token(), cutoff=2)
    assert model.linear.weights.names.tolist() == ["w=ann"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "svm"}, "unknown algorithm"),
        ({"algorithm": "crf", "optimizer": "gis"}, "not an optimizer"),
        ({"algorithm": "perceptron", "l1": 1}, "no use for --l1"),
        ({"beam": 3}, "no use for --beam"),
        ({"iterations": 0}, "iterations must be"),
        ({"l2": float("nan")}, "l2 must be"),
        ({"cutoff": 99}, "Lower --cutoff"),
        ({"inner_scheme": "io"}, "inner scheme"),
        ({"epochs": 3}, "epochs"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(TaggerError, match=message):
        tagger.train([PAIR], **options)


@pytest.mark.parametrize("data", [[], [([], [])], "train.conll", [(["a"], [])]])
def test_bad_data(data):
    with pytest.raises(TaggerError):
        tagger.train(data)


def test_the_margin_against_o_is_wide_only_where_new_names_look_like_other_new_words():
    def margin(other):
        pairs = [([f"Name{i}", other(i), "the"], ["B-X", "O", "O"]) for i in range(20)]
        examples = Examples.of(tagger.Corpus.of(pairs), None, None)
        return _miss(examples.problem(examples.full_index(), None))

    assert margin("Word{}".format) > 5 * margin("word{}".format) == 5 * margin(lambda _: "Word")
