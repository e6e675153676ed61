"""From tagged and chunked sentences to their best trees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tagger.engine.weights import Weights
from tagger.kernels.decode.beam import STEP
from tagger.kernels.features.program import BLOCK
from tagger.kernels.parse.contexts import Templates
from tagger.kernels.parse.nodes import EARLIER, EDGE, FIRST, LAST, LATEST, ORIGIN, TYPE
from tagger.kernels.parse.search import Classifier, Limits, Space, rows_needed, search
from tagger.kernels.simd import padded, zeros
from tagger.support.arrays import Ids
from tagger.support.errors import TaggerError
from tagger.tasks.tokens.model import Model
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.hypotheses import hypotheses_of
from tagger.tasks.trees.sets import ParserFeatures
from tagger.tasks.trees.symbols import Symbols, new_nodes
from tagger.tasks.trees.templates import new_context, room_for
from tagger.tasks.trees.trees import TOP, Tree
from tagger.text.batch import Batch

CHECK_OUTCOMES = ("i", "c")  # The phrase is incomplete, or complete.


@dataclass(frozen=True)
class Search:
    """How widely a parser looks."""

    beam: int = 16  # The derivations that each stage keeps.
    mass: float = 0.99  # The labels tried for a node hold this much of the probability.
    margin: float = 4.0  # A derivation whose score is this far below the best of its stage is dropped.
    paths: int = 6  # The tag sequences to start from, and the chunk sequences for each.
    as_opennlp: bool = False  # Whether the search has the quirks of OpenNLP's.

    def __post_init__(self) -> None:
        if not (1 <= self.beam <= BLOCK and 1 <= self.paths <= BLOCK and 0 < self.mass <= 1 and self.margin > 0):
            raise TaggerError(
                f"a parser's beam and paths must be from 1 to {BLOCK}, its mass up to 1, and its margin above 0"
            )

    def wide_enough(self, trees: int) -> "Search":
        """A search finds no more trees than its beam holds."""
        if trees <= self.beam or self.as_opennlp:
            return self
        return replace(self, beam=min(2 * int(trees), BLOCK), margin=2 * self.margin)


OPENNLP_SEARCH = Search(beam=20, mass=0.95, margin=1e6, paths=10, as_opennlp=True)


class Decision(NamedTuple):
    """Build or check: a maximum-entropy classifier of a parser's states."""

    outcomes: tuple[str, ...]
    weights: Weights
    temperature: float = 1.0
    flatten: bool = False  # As in `Quirks`.


class Parse(NamedTuple):
    tree: Tree
    score: float  # The sum of the logarithms of its decisions' probabilities.


class TreeDecoder:
    """Safe to call from many threads: a call changes only what it made itself."""

    def __init__(
        self,
        tagger: Model,
        chunker: Model,
        build: Decision,
        check: Decision,
        features: ParserFeatures,
        head_rules: HeadRules,
    ) -> None:
        if sorted(check.outcomes) != sorted(CHECK_OUTCOMES):
            raise TaggerError(f"a parser's check model must have the outcomes {' and '.join(CHECK_OUTCOMES)}")
        if check.outcomes != CHECK_OUTCOMES:
            check = check._replace(weights=replace(check.weights, outcomes=1 - check.weights.outcomes))
        tags, parts = tagger.linear.label_set.outcomes, chunker.linear.label_set.parts
        chunks = [kind for role, kind in parts if role != "O"]
        self._tagger, self._chunker = tagger, chunker
        self._symbols = symbols = Symbols(features, head_rules, tags, chunks, build.outcomes)
        self._tags, self._chunks = np.array([symbols.tags[tag] for tag in tags], np.int32), symbols.chunk_codes(parts)
        self._classifiers = _classifier(build, symbols.build), _classifier(check, symbols.check)
        self._room = tuple(map(max, room_for(symbols.build), room_for(symbols.check)))

    def decode(self, batch: Batch, words: Sequence[str], settings: Search, k: int) -> list[list[Parse]]:
        """Up to `k` parses of each sentence, and at least one. None is empty. `words` are for the leaves."""
        beam, offsets, symbols = settings.beam, batch.sentence_offsets.tolist(), self._symbols
        breadth = settings.paths, beam, settings.margin
        hypotheses = hypotheses_of(
            self._tagger, self._chunker, batch, *breadth, chunk_lone_words=not settings.as_opennlp
        )
        nodes = new_nodes(rows_needed(int(np.diff(offsets).max()), beam))
        queues = (np.zeros(size + 1, STEP) for size in (beam, beam, k))
        space = Space(nodes, new_context(*self._room), np.zeros(self._room[0], np.uint32), *queues)
        build, check = (each._replace(scores=zeros(1, each.scores.size, np.float32)) for each in self._classifiers)
        limits = Limits(float(settings.mass), float(settings.margin), settings.as_opennlp)
        shared = symbols.grammar, build, check, limits, symbols.with_words(batch.words)[1], space
        parses = []
        for start, end, (tags, chunks, scores) in zip(offsets, offsets[1:], hypotheses, strict=False):
            found = search(*shared, len(symbols.texts) + start, self._tags[tags], self._chunks[chunks], scores)
            steps = space.parses[: max(found, 1)].tolist()
            own = words[start:end]
            parses.append([Parse(tree_of(symbols.texts, nodes, state, own), score) for score, state, _ in steps])
        return parses


def tree_of(texts: Sequence[str], nodes: Ids, state: int, words: Sequence[str]) -> Tree:
    """Hidden punctuation goes to the lowest phrase around it; at the sentence's ends, to the highest."""
    origin, row, phrases = nodes.item(state, ORIGIN), nodes.item(state, LATEST), []
    while row != EDGE:
        node = nodes[row].tolist()
        phrases.append((texts[node[TYPE]], node[FIRST] - origin, node[LAST] + 1 - origin))
        row = node[EARLIER]
    if phrases and phrases[0][0] == TOP:
        _, *whole = phrases.pop(0)
        if phrases and list(phrases[0][1:]) == whole:
            phrases[0] = phrases[0][0], 0, len(words)
    tags = nodes[origin : origin + len(words), TYPE].tolist()
    highest = [(Tree(texts[tag], (), word), t) for t, (tag, word) in enumerate(zip(tags, words, strict=True), 1)]
    for label, first, end in [*reversed(phrases), (TOP, 0, len(words))]:
        children, position = [], first
        while position < end:
            child, position = highest[position]
            children.append(child)
        highest[first] = Tree(label, tuple(children)), position
    return highest[0][0]


def _classifier(decision: Decision, program: Templates) -> Classifier:
    outcomes, weights, temperature, flatten = decision
    tempered = replace(weights, values=(weights.values / temperature).astype(np.float32))
    width = padded(len(outcomes))
    return Classifier(program, tempered.table(width), len(outcomes), zeros(1, width, np.float32), flatten)
