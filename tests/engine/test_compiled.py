"""Compiled features and scores against the interpreter, on random documents and nestings of generators."""

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tagger import features as f
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.decoder import Decoder, Quirks
from tagger.engine.labels import LabelSet
from tagger.engine.printing import feature_strings
from tagger.features.templates import OUTCOME, WORD
from tagger.support.arrays import offsets_of
from tagger.support.errors import TaggerError
from tagger.text.batch import Batch
from tests.engine.interpreter import features_at, random_weights

LABELS = LabelSet(tuple("abcdefghijklmnopqr"))  # More than one vector wide.


@f.generator("vowels")
def vowels(word):
    return [letter for letter in word[:4] if letter in "aeiou"]


@f.generator("neighbour")
def neighbour(tokens, index, pos):
    return [tokens[index - 1], pos[index]] if index else None


common = st.sampled_from(["Ann", "ann", "ANN", "Bo", "bo", "ǅa", "a", ",", "<s>", "12"])
odd = st.sampled_from(["", "\0", "a\0b", "𝐀😀", "İΣ", "\ud800", "中文", "٣x", "A" + "ab" * 300]) | st.text(max_size=4)
tokens = st.tuples(common | common | odd, st.sampled_from(["N", "Ann", ""]), st.sampled_from(LABELS.outcomes[:3]))
sentences = st.lists(tokens, max_size=5).map(
    lambda rows: {name: [row[i] for row in rows] for i, name in enumerate((WORD, "pos", OUTCOME))}
)
corpora = st.lists(st.lists(sentences, min_size=1, max_size=4), min_size=1, max_size=2)

TEXT = [
    *(f.Token(), f.Token(False), f.Normal(), f.TokenClass(), f.Shape(), f.Shape(False), f.Prefix(2)),
    *(
        f.Suffix(3, 2, True),
        f.Infix(2),
        f.CharacterNgrams(2, 3),
        f.InputColumn(),
        f.Bigram(),
        f.Sentence(),
        f.OutcomePrior(),
    ),
    *(vowels(), neighbour()),
]
OUTCOMES = [f.PreviousMap(), f.EarlierLabel(), f.PreviousOutcome(), f.PreviousOutcome(3), f.OutcomeHistory()]
MENTIONS = ["previous", "next", "first", "lowercase", "opening"]


def nestings(leaves):
    def nest(inner):
        return st.one_of(
            st.builds(f.Window, inner, st.integers(0, 2), st.integers(0, 1)),
            st.builds(f.At, inner, st.integers(-3, 2)),
            st.builds(f.Mention, inner, st.sampled_from(MENTIONS)),
            st.builds(f.Conjunction, inner, inner),
            st.builds(f.Cached, inner, inner),
        )

    return st.lists(st.recursive(st.sampled_from(leaves), nest, max_leaves=3), min_size=1, max_size=4)


def templates_of(generators):
    """Of those generators that are allowed: a window may not move history forwards, for one."""
    kept, templates = [], []
    for generator in generators:
        try:
            templates += list(generator.templates())
            kept.append(generator)
        except TaggerError:
            continue
    assume(0 < len(templates) < 300)
    return CompiledFeatures(f.Features(*kept)), templates


def batch_of(documents):
    flat = [sentence for document in documents for sentence in document]
    words, tags = ([sentence[name] for sentence in flat] for name in (WORD, "pos"))
    return Batch.of_lists(words, offsets_of(map(len, words)), offsets_of(map(len, documents)), {"pos": tags})


def interpreted(templates, documents):
    return [
        features_at(templates, document, s, t)
        for document in documents
        for s, sentence in enumerate(document)
        for t in range(len(sentence[WORD]))
    ]


def check_strings(generators, documents):
    compiled, templates = templates_of(generators)
    gold = [LABELS.outcomes.index(label) for document in documents for s in document for label in s[OUTCOME]]
    assume(gold)
    strings = feature_strings(compiled, batch_of(documents), LABELS, np.array(gold, np.int32))
    assert strings == interpreted(templates, documents)


def check_scores(generators, batches):
    compiled, templates = templates_of(generators)
    strings = [interpreted(templates, documents) for documents in batches]
    weights, rows = random_weights((name for batch in strings for row in batch for name in row), len(LABELS))
    state = Decoder(compiled, LABELS, weights, 0, Quirks()).borrow(1000)
    for documents, batch in zip(batches, strings, strict=True):  # A later batch meets words that are already folded.
        expected = np.reshape([sum(map(rows.get, row), np.zeros(len(LABELS))) for row in batch], (-1, len(LABELS)))
        np.testing.assert_allclose(state.score(batch_of(documents))[: len(batch), : len(LABELS)], expected, atol=1e-8)


@settings(max_examples=120)
@given(nestings(TEXT + OUTCOMES), corpora)
def test_compiled_features_are_the_interpreters(generators, documents):
    check_strings(generators, documents)


@given(nestings(TEXT), st.tuples(corpora, corpora))
def test_scores_are_sums_of_weights_over_the_printed_strings(generators, batches):
    check_scores(generators, batches)


@settings(max_examples=2)
@given(st.integers(0, 100))
def test_every_generator_over_several_blocks_of_tokens(seed):
    random, vocabulary = np.random.default_rng(seed), ["Ann", "ann", "Bo", "bo", "BO", "Cy", "", "𝐀\0", "12"]

    def sentence(size):
        words = [vocabulary[i] if i < 9 else f"w{random.integers(999)}" for i in random.integers(20, size=size)]
        return {WORD: words, "pos": words[::-1], OUTCOME: random.choice(LABELS.outcomes, size).tolist()}

    documents = [[sentence(size) for size in random.integers(7, size=4)] for _ in range(30)]
    mentions = [f.Mention(f.Features(f.At(f.Token(), -1), f.Bigram()), which) for which in MENTIONS]
    generators = [f.Window(f.Features(*TEXT), 1, 1), f.Conjunction(f.CharacterNgrams(), vowels()), *mentions]
    check_strings([*generators, *OUTCOMES], documents)
    check_scores(generators, [documents])
