"""A trained parser: immutable, thread-safe and picklable."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from tagger.corpora.catalogue import file_of, is_named
from tagger.engine.confidence import MOST_PATHS
from tagger.engine.lists import Tokens, checked_sentences
from tagger.engine.packing import pack
from tagger.evaluation import Scores
from tagger.support.arrays import Offsets, group_offsets, offsets_of
from tagger.support.collector import collector_paused
from tagger.support.errors import TaggerError, check_number
from tagger.support.threads import map_in_threads
from tagger.tasks.storage import Contents, saved_record
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import Trained
from tagger.tasks.trees.decoder import Decision, Parse, Search, TreeDecoder
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.quotes import with_penn_quotes
from tagger.tasks.trees.reading import read_trees
from tagger.tasks.trees.scoring import score_trees
from tagger.tasks.trees.sets import ParserFeatures
from tagger.tasks.trees.trees import TOP, Tree, checked_trees
from tagger.text.batch import Batch

LONGEST_SENTENCE = 10_000  # Tokens. A search keeps every state of a sentence.
BATCH_TOKENS = 1 << 11


@dataclass(frozen=True, eq=False, repr=False)
class Parser(Trained):
    """A trained constituency parser. `train` and `load` give one.

    It tags and chunks a sentence, and then joins the chunks from the left. There is always a tree.
    """

    task = "parse"

    tagger: Model
    chunker: Model
    build: Decision  # Whether a node starts a phrase or continues one, and of what kind.
    check: Decision  # Whether the phrase ends with it.
    features: ParserFeatures
    head_rules: HeadRules
    search: Search = field(default_factory=Search)
    record: Mapping[str, Any] = field(default_factory=dict)

    def parse(self, tokens: Tokens) -> Tree:
        """Parse one tokenized sentence.

        Args:
            tokens: One sentence, as a list of strings.

        Returns:
            The best `Tree`, rooted in TOP.

        Example:
            >>> import io
            >>> trees = tagger.read_trees(io.BytesIO(b"(S (NP (PRP It)) (VP (VBZ is)))" * 20))
            >>> print(tagger.train(trees).parse(["It", "is"]))
            (TOP (S (NP (PRP It)) (VP (VBZ is))))
        """
        return self.nbest(tokens, 1)[0].tree

    def parse_many(self, sentences: Iterable[Tokens], *, threads: int | None = None) -> list[Tree]:
        """Parse many tokenized sentences.

        Args:
            sentences: The sentences, each a list of strings.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            The best `Tree` of each.
        """
        return [parses[0].tree for parses in self.nbest_many(sentences, 1, threads=threads)]

    def nbest(self, tokens: Tokens, n: int) -> list[Parse]:
        """Find the best trees of one tokenized sentence.

        Args:
            tokens: One sentence, as a list of strings.
            n: How many to find.

        Returns:
            Up to `n` different trees, best first, each with its score.
        """
        return self.nbest_many([tokens], n)[0]

    def nbest_many(self, sentences: Iterable[Tokens], n: int, *, threads: int | None = None) -> list[list[Parse]]:
        """Find the best trees of many tokenized sentences.

        Args:
            sentences: The sentences, each a list of strings.
            n: How many to find for each.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            For each sentence, what `nbest` gives.
        """
        check_count(n)
        listed, lengths = _checked(sentences)
        if (longest := lengths.max(initial=0)) > LONGEST_SENTENCE:
            raise TaggerError(
                f"a sentence has {longest:,} tokens, and the limit for parsing is {LONGEST_SENTENCE:,}. Split it."
            )
        filled = list(filter(len, listed))
        groups = group_offsets(offsets_of(map(len, filled)), BATCH_TOKENS).tolist()
        parts, work = [filled[first:end] for first, end in pairwise(groups)], partial(self._parses, self._decoder, n)
        with collector_paused():
            found = chain.from_iterable(map_in_threads(work, parts, threads))
            return [next(found) if tokens else [Parse(Tree(TOP), 0.0)] for tokens in listed]

    def evaluate(self, data: Iterable[Tree] | str, *, threads: int | None = None) -> Scores:
        """Parse the words of known trees, and score the labelled brackets.

        Args:
            data: Trees, or "corpus:NAME" for its test split.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            The `Scores`, in all and for each label.
        """
        gold = checked_trees(read_trees(file_of(data, "test")) if is_named(data) else data)
        return score_trees(gold, self.parse_many([tree.words for tree in gold], threads=threads))

    @property
    def labels(self) -> list[str]:
        """The kinds of phrase."""
        return sorted({label[2:] for label in [*self.build.outcomes, *self.chunker.labels]} - {"", TOP})

    def _sizes(self) -> str:
        features = sum(len(part.weights) for part in (self.tagger.linear, self.chunker.linear, self.build, self.check))
        return f"{len(self.tagger.labels):,} tags, {len(self.labels):,} kinds of phrase, {features:,} features"

    @cached_property
    def _decoder(self) -> TreeDecoder:
        return TreeDecoder(self.tagger, self.chunker, self.build, self.check, self.features, self.head_rules)

    def _contents(self) -> Contents:
        """The tagger's and the chunker's files go in whole."""
        arrays = {"tagger": self.tagger._contents().to_array(), "chunker": self.chunker._contents().to_array()}
        manifest: dict[str, Any] = {
            "task": self.task,
            "features": asdict(self.features),
            "head_rules": self.head_rules.lines(),
            "search": asdict(self.search),
            "record": saved_record(self.record),
        }
        for name, decision in (("build", self.build), ("check", self.check)):
            outcomes, weights, temperature, flatten = decision
            manifest[name] = {"outcomes": outcomes, "temperature": float(temperature), "flatten": flatten}
            arrays |= {f"{name}.{part}": array for part, array in pack(weights).items()}
        return Contents(manifest, arrays, arrays.keys() - {"tagger", "chunker"})

    def _parses(self, decoder: TreeDecoder, n: int, sentences: Sequence[Tokens]) -> list[list[Parse]]:
        offsets = offsets_of(map(len, sentences))
        read = list(map(with_penn_quotes, sentences)) if self.features.penn_quotes else sentences
        batch = Batch.of_lists(read, offsets, np.arange(len(offsets)), {}, self.tagger.linear.quirks.as_typed)
        decode = partial(decoder.decode, batch, list(chain.from_iterable(sentences)), self.search.wide_enough(n))
        return decode(1) if n == 1 else [_distinct(parses)[:n] for parses in decode(3 * int(n))]


def check_parser(parser: Parser) -> None:
    """Build the decoder now, so that faulty outcomes show on loading and not at the first sentence."""
    _ = parser._decoder


def _checked(sentences: Iterable[Tokens]) -> tuple[list[Tokens], Offsets]:
    try:
        return checked_sentences(sentences)
    except TaggerError:  # Its remedy is a tagger's.
        raise TaggerError(
            "a sentence must be a list of tokens. `parse` takes one, and `parse_many` a list of them. "
            "`tagger tag` parses raw text."
        ) from None


def _distinct(parses: list[Parse]) -> list[Parse]:
    """A flat phrase can come from the chunker or from build, so a search may find a tree twice."""
    firsts: dict[Tree, Parse] = {}
    for parse in parses:
        firsts.setdefault(parse.tree, parse)
    return list(firsts.values())


def check_count(n: object) -> None:
    check_number("the number of parses", n, 1, MOST_PATHS, required=True)
