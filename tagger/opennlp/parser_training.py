"""OpenNLP's trainer for the chunking parser."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tagger.corpora import Corpus
from tagger.kernels.learn.events import Events
from tagger.kernels.parse.contexts import Templates
from tagger.opennlp import parsers
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.components import PARSER
from tagger.opennlp.container import Container
from tagger.opennlp.fitting import fit
from tagger.opennlp.params import Params
from tagger.opennlp.tagger_training import train_parser_chunker, train_pos_tagger
from tagger.support.arrays import Array, Ids
from tagger.support.threads import map_in_threads
from tagger.tasks.trees.decoder import CHECK_OUTCOMES
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.oracle import derivation_of
from tagger.tasks.trees.sets import NAMED_SETS
from tagger.tasks.trees.states import States, first_places
from tagger.tasks.trees.trees import Tree

PARTS = ("tagger", "chunker", "build", "check")


def train_parser(trees: Sequence[Tree], rules: HeadRules, params: Mapping[str, Params], language: str) -> Container:
    """Train OpenNLP's chunking parser. `params` has the parameters of each of `PARTS`."""
    features = NAMED_SETS["opennlp"]
    derivations = [derivation_of(_without_repeats(tree), features.hidden) for tree in trees]
    tagged = Corpus.of([(each.words, each.tags) for each in derivations], task="pos")
    tags = [each.tags for each in derivations]
    chunked = Corpus.of([(each.words, each.chunks) for each in derivations], task="chunk", pos=tags)
    states = States(derivations, features, rules)
    symbols, labels = states.symbols, states.labels
    tagging = replace(params["tagger"], beam_size=params["tagger"].beam_size or parsers.TAGGER_BEAM)
    decide = partial(_classifier, states)
    jobs: dict[str, Callable[[], Container | Classifier]] = {
        parsers.BUILD: partial(decide, symbols.build, states.build, labels.ids, labels.vocabulary, params["build"]),
        parsers.TAGGER: partial(train_pos_tagger, tagged, tagging, language),
        parsers.CHUNKER: partial(train_parser_chunker, chunked, params["chunker"], language),
        parsers.CHECK: partial(decide, symbols.check, states.check, states.completes, CHECK_OUTCOMES, params["check"]),
    }
    files = map_in_threads(lambda job: job().to_bytes(), list(jobs.values()), params["build"].threads)
    entries = {**dict(zip(jobs, files, strict=True)), parsers.HEAD_RULES: "\n".join([*rules.lines(), ""]).encode()}
    settings = {
        "parser-type": parsers.CHUNKING,
        parsers.RULES_CLASS: parsers.ENGLISH_RULES,
        f"serializer-class-{parsers.TAGGER}": "opennlp.tools.util.model.POSModelSerializer",
    }
    return Container.new(PARSER.name, language, entries, settings)


def _classifier(
    states: States, program: Templates, rows: Array, gold: Ids, outcomes: Sequence[str], params: Params
) -> Classifier:
    offsets, ids = states.index(program, rows)
    events = Events(offsets, ids, np.empty(0, np.float32), gold, offsets)
    return fit(events, lambda which: states.names(program, rows, first_places(ids)[which]), outcomes, params)


def _without_repeats(tree: Tree) -> Tree:
    """A phrase whose only child has its label gives way to that child."""
    done: list[Tree] = []
    for node in reversed(list(tree.nodes())):
        children = tuple(done.pop() for _ in node.children)
        is_repeat = len(children) == 1 and children[0].label == node.label
        done.append(children[0] if is_repeat else Tree(node.label, children, node.word))
    return done[0]
