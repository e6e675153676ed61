from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import tagger
from tagger.support.arrays import offsets_of
from tagger.tasks.trees.decoder import Search, tree_of
from tagger.tasks.trees.hypotheses import best_paths, hypotheses_of
from tagger.tasks.trees.oracle import derivation_of
from tagger.tasks.trees.sets import NAMED_SETS, PUNCTUATION, ParserFeatures
from tagger.tasks.trees.states import States, first_places
from tagger.text.batch import Batch
from tests.tasks.trees.slow_parser import RULES, State, build_features, check_features, classifier, every_parse, head_of


def batch_of(sentences):
    offsets = offsets_of(map(len, sentences))
    return Batch.of_lists(sentences, offsets, np.arange(len(offsets)), {})


def rebuilt(trees, hidden):
    derivations = [derivation_of(tree, hidden) for tree in trees]
    states = States(derivations, ParserFeatures((), (), hidden), RULES)
    lasts = states.check[offsets_of(len(each.labels) for each in derivations)[1:] - 1] + 1
    texts = states.symbols.texts
    return [tree_of(texts, states.nodes, last, tree.words) for last, tree in zip(lasts.tolist(), trees, strict=True)]


def test_the_oracle_rebuilds_every_tree(trees):
    assert rebuilt(trees, ()) == trees == rebuilt(trees, PUNCTUATION)


def test_the_oracle_rebuilds_the_treebank_but_for_where_hidden_punctuation_hangs(data):
    trees = tagger.read_trees(sorted((data / "ptb-sample/combined").glob("*.mrg"))[:45])
    assert rebuilt(trees, ()) == trees
    assert tagger.score_trees(trees, rebuilt(trees, PUNCTUATION)).f1 == 1


def kernel_features(derivations, features, name):
    states = States(derivations, features, RULES)
    program, rows = getattr(states.symbols, name), getattr(states, name)
    offsets, ids = states.index(program, rows)
    names = states.names(program, rows, first_places(ids)).tolist()
    assert len(set(names)) == len(names)
    return [sorted(names[f] for f in ids[start:end]) for start, end in pairwise(offsets)]


def slow_states(derivations, name):
    for words, tags, chunks, labels, completes in derivations:
        state = State.of(words, tags, chunks)
        for label, is_complete in zip(labels, completes, strict=True):
            yield state if name == "build" else state.labelled(label)
            state = state.labelled(label).after(is_complete)


@pytest.mark.parametrize(("name", "slow"), [("build", build_features), ("check", check_features)])
def test_opennlps_templates_give_its_strings(trees, name, slow):
    derivations = [derivation_of(tree, PUNCTUATION) for tree in trees[:60]]
    expected = [sorted(slow(state)) for state in slow_states(derivations, name)]
    assert kernel_features(derivations, NAMED_SETS["opennlp"], name) == expected


def test_the_further_slots_read_what_they_name(trees):
    def slow(state):
        node, words, tags, run = state.nodes[state.at], state.words, state.tags, state.nodes[state.begin : state.at + 1]
        inner = [node.children[0].type, node.children[-1].type, words[node.children[-1].head]] if node.children else []
        size = str(min((node.end - node.start - 1).bit_length() + 1, 6)) if node.children else ""
        head, far = run[head_of(RULES, state.run, [each.type for each in run])], state.node(state.at + 3)
        ends = [column[t] for t in (node.start, node.end - 1) for column in (words, tags)]
        return [
            " ".join([tags[node.head], *ends, *(inner or [""] * 3), size, words[head.head], far.type if far else "eos"])
        ]

    columns = "tag first-word first-tag last-word last-tag first-child last-child last-head size"
    template = " ".join([*(f"{{0.{column}}}" for column in columns.split()), "{head.word} {3.type}"])
    derivations = [derivation_of(tree, PUNCTUATION) for tree in trees[:60]]
    expected = list(map(slow, slow_states(derivations, "check")))
    assert kernel_features(derivations, ParserFeatures((), (template,)), "check") == expected


def test_the_best_paths_of_a_chain_are_its_nbest(parser, trees):
    model, sentences = parser.tagger, [tree.words for tree in trees[200:215]]
    found = best_paths(model, batch_of(sentences), 7, np.full(len(sentences), 1e6))
    for words, (outcomes, scores) in zip(sentences, found, strict=True):
        labels, chances = zip(*model.nbest(words, 7), strict=True)
        assert scores == pytest.approx(np.log(chances) - np.log(chances[0]), abs=1e-3)
        assert model.linear.label_set.public[outcomes[0]].tolist() == labels[0]


def phrases_in(node):
    below = [each for child in node.children for each in phrases_in(child)]
    return [*below, (node.type, node.start, node.end)] if node.children else []


def without_punctuation(tags, phrases):
    before = offsets_of(tag not in PUNCTUATION for tag in tags).tolist()
    return *tags, *((label, before[start], before[end]) for label, start, end in phrases)


def test_a_wide_beam_finds_what_enumeration_finds_with_the_same_scores(trees):
    parser = tagger.train(trees[:100], task="parse", features="opennlp", iterations=2)
    parser = replace(parser, search=Search(beam=256, mass=1.0, margin=1e6, paths=2))
    build, check = classifier(parser.build, build_features), classifier(parser.check, check_features)
    for words in map(str.split, ["She saw a dog with it", "it walk", "a cat ( it ) fed", "saw on the saw"]):
        found = parser.nbest(words, 6)
        (versions,) = hypotheses_of(parser.tagger, parser.chunker, batch_of([words]), 2, 256, 1e6)
        everything = {}
        for tags, chunks, score in zip(*versions, strict=True):
            tags, chunks = (
                parser.tagger.linear.label_set.public[tags].tolist(),
                parser.chunker.linear.label_set.public[chunks],
            )
            for total, root in every_parse(State.of(words, tags, chunks), score, found[-1].score - 1e-3, build, check):
                key = without_punctuation(tags, phrases_in(root))
                everything[key] = max(total, everything.get(key, total))
        ours = {without_punctuation(tree.tags, tree.phrases()): score for tree, score in reversed(found)}
        assert len(found) == 6 and ours == pytest.approx(everything, abs=1e-3)
