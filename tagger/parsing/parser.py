"""A trained parser: immutable, thread-safe and picklable."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from itertools import chain, pairwise
from numbers import Integral
from os import PathLike
from typing import Any, ClassVar

import numpy as np

from tagger.arrays import group_offsets, offsets_of
from tagger.batch import Batch
from tagger.collector import collector_paused
from tagger.engine.confidence import MOST_PATHS
from tagger.engine.lists import Tokens, checked_sentences
from tagger.engine.weights import Weights
from tagger.errors import TaggerError
from tagger.evaluation import Scores
from tagger.model import Model
from tagger.parsing.decoder import Decision, Parse, Search, TreeDecoder
from tagger.parsing.heads import HeadRules
from tagger.parsing.quotes import with_penn_quotes
from tagger.parsing.scoring import score_trees
from tagger.parsing.sets import ParserFeatures
from tagger.parsing.trees import TOP, Tree
from tagger.threads import map_in_threads

LONGEST_SENTENCE = 10_000  # Tokens. A search keeps every state of a sentence.
BATCH_TOKENS = 1 << 11


@dataclass(frozen=True, eq=False, repr=False)
class Parser:
    """It tags and chunks a sentence, and then joins the chunks from the left. There is always a tree."""

    task: ClassVar[str] = "parse"

    tagger: Model
    chunker: Model
    build: Decision  # Whether a node starts a phrase or continues one, and of what kind.
    check: Decision  # Whether the phrase ends with it.
    features: ParserFeatures
    head_rules: HeadRules
    search: Search = field(default_factory=Search)
    record: Mapping[str, Any] = field(default_factory=dict)  # How it was trained.

    def parse(self, tokens: Tokens) -> Tree:
        return self.nbest(tokens, 1)[0].tree

    def parse_many(self, sentences: Iterable[Tokens], *, threads: int | None = None) -> list[Tree]:
        return [parses[0].tree for parses in self.nbest_many(sentences, 1, threads=threads)]

    def nbest(self, tokens: Tokens, k: int) -> list[Parse]:
        """Up to `k` different trees, best first, each with its score."""
        return self.nbest_many([tokens], k)[0]

    def nbest_many(self, sentences: Iterable[Tokens], k: int, *, threads: int | None = None) -> list[list[Parse]]:
        check_count(k)
        listed, lengths = checked_sentences(sentences)
        if (longest := lengths.max(initial=0)) > LONGEST_SENTENCE:
            raise TaggerError(
                f"a sentence has {longest:,} tokens, and the limit for parsing is {LONGEST_SENTENCE:,}. Split it."
            )
        filled = list(filter(len, listed))
        groups = group_offsets(offsets_of(map(len, filled)), BATCH_TOKENS).tolist()
        parts, work = [filled[first:end] for first, end in pairwise(groups)], partial(self._parses, self.decoder, k)
        with collector_paused():
            found = chain.from_iterable(map_in_threads(work, parts, threads))
            return [next(found) if tokens else [Parse(Tree(TOP), 0.0)] for tokens in listed]

    def evaluate(
        self, trees: Iterable[Tree], *, threshold: float = 0, bias: float = 0, threads: int | None = None
    ) -> Scores:
        """Parse the trees' words, and score labelled brackets."""
        if threshold or bias:
            raise TaggerError("--threshold and --bias do not apply to the task parse. Leave them out.")
        gold = checked_trees(trees)
        return score_trees(gold, self.parse_many([tree.words for tree in gold], threads=threads))

    def save(self, path: str | PathLike[str]) -> None:
        from tagger.parsing.storage import save

        save(self, path)

    @property
    def labels(self) -> list[str]:
        """The kinds of phrase."""
        return sorted({label[2:] for label in [*self.build.outcomes, *self.chunker.labels]} - {"", TOP})

    @property
    def weights(self) -> Weights:
        """Those of build, the model whose iterations the record follows."""
        return self.build.weights

    @cached_property
    def decoder(self) -> TreeDecoder:
        return TreeDecoder(self.tagger, self.chunker, self.build, self.check, self.features, self.head_rules)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), tuple(getattr(self, member.name) for member in fields(self))

    def __repr__(self) -> str:
        return f"<Parser: {len(self.tagger.labels):,} tags, {len(self.labels):,} kinds of phrase>"

    def _parses(self, decoder: TreeDecoder, k: int, sentences: Sequence[Tokens]) -> list[list[Parse]]:
        offsets = offsets_of(map(len, sentences))
        read = list(map(with_penn_quotes, sentences)) if self.features.penn_quotes else sentences
        batch = Batch.of_lists(read, offsets, np.arange(len(offsets)), {}, self.tagger.quirks.as_typed)
        decode = partial(decoder.decode, batch, list(chain.from_iterable(sentences)), self.search)
        return decode(1) if k == 1 else [_distinct(parses)[:k] for parses in decode(3 * int(k))]


def _distinct(parses: list[Parse]) -> list[Parse]:
    """A flat phrase can come from the chunker or from build, so a search may find a tree twice."""
    firsts: dict[Tree, Parse] = {}
    for parse in parses:
        firsts.setdefault(parse.tree, parse)
    return list(firsts.values())


def check_count(k: object) -> None:
    if not (isinstance(k, Integral) and 1 <= int(k) <= MOST_PATHS):
        raise TaggerError(f"the number of parses must be a whole number from 1 to {MOST_PATHS:,}, not {k!r}")


def checked_trees(given: Any) -> list[Tree]:
    trees = list(given) if isinstance(given, Iterable) else [given]
    if not trees or not all(isinstance(tree, Tree) for tree in trees):
        raise TaggerError("a parser learns from, and is scored on, a list of trees. Get one from read_trees(path).")
    return trees
