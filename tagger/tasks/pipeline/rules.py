"""Patterns and lists of phrases that mark entities outright, and win over what models find."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from tagger.corpora import Column, Spans
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.phrases import Matcher
from tagger.features.gazetteer import Gazetteer
from tagger.features.templates import Matches
from tagger.kernels.text.characters import INVISIBLE, MARK, SPACE, WORD
from tagger.support.arrays import Offsets, offsets_of, ranges
from tagger.support.errors import TaggerError
from tagger.support.patterns import Pattern
from tagger.tasks.tokens.layers import Entities
from tagger.text.batch import Batch
from tagger.text.cuts import cut_at
from tagger.text.cutter import stretches
from tagger.text.strings import Strings
from tagger.text.tables import traits_for

Rule: TypeAlias = str | re.Pattern[str] | Iterable[str]

MOST_RULES = 255
_LABEL = re.compile(r"\w[\w.-]{0,199}")
_FLAGS = {"a": re.ASCII, "i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}


class Rules:
    """For each label, a pattern or a list of phrases. Of matches that overlap the leftmost wins, then the longest."""

    def __init__(self, rules: Iterable[tuple[str, Rule]]) -> None:
        self.listed = tuple((label, _checked(label, rule)) for label, rule in rules)
        if len(self.listed) > MOST_RULES:
            raise TaggerError(f"{len(self.listed):,} rules are too many: the limit is {MOST_RULES}. Join some with |.")
        self.labels = list(dict.fromkeys(label for label, _ in self.listed))

    def __len__(self) -> int:
        return len(self.listed)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Rules, (self.listed,)

    def find(self, texts: Strings) -> Entities:
        """The matches in each text, without overlap. The texts are slices of one array, which offsets point into."""
        strings = texts.tolist() if len(self._lists) < len(self) else []
        pieces, found = _pieces(texts) if self._lists else None, []
        for number, (label, rule) in enumerate(self.listed):
            if isinstance(rule, str):
                rows, starts, ends = Pattern(rule).find(strings)
                starts, ends = starts + texts.starts[rows], ends + texts.starts[rows]
            else:
                assert pieces is not None
                starts, ends = self._lists[number].find(pieces)
            found.append(Entities(starts, ends, Column([label], np.zeros(len(starts), np.int32)), np.ones(len(starts))))
        return Entities.merged(found).disjoint()

    @cached_property
    def _lists(self) -> Mapping[int, "_Phrases"]:
        return {number: _Phrases(rule) for number, (_, rule) in enumerate(self.listed) if not isinstance(rule, str)}


def _checked(label: str, rule: Rule) -> str | tuple[str, ...]:
    if not (isinstance(label, str) and _LABEL.fullmatch(label)):
        raise TaggerError(f"{label!r:.60} cannot be a rule's label. Use letters, digits, _, - and full stops.")
    if isinstance(rule, re.Pattern) and isinstance(rule.pattern, str):
        flags = "".join(letter for letter, flag in _FLAGS.items() if rule.flags & flag)
        rule = f"(?{flags})" * bool(flags) + rule.pattern
    if isinstance(rule, str) and rule:
        return Pattern(rule).source
    phrases = list(rule) if isinstance(rule, Iterable) and not isinstance(rule, Mapping) else [None]
    if rule == "" or not all(isinstance(phrase, str) for phrase in phrases):
        raise TaggerError(f'the rule for {label} must be a pattern, or a list of phrases such as ["New York", "Oslo"].')
    return tuple(sorted({str(phrase) for phrase in phrases if phrase and not phrase.isspace()}))


class _Phrases:
    """Matches a list as a gazetteer does, at a cost that does not grow with its length."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self._compiled = CompiledFeatures(Gazetteer.of({"": phrases}))
        self._matcher = Matcher(
            next(each for each in self._compiled.columns if isinstance(each, Matches)), self._compiled
        )

    def find(self, pieces: Batch) -> tuple[Offsets, Offsets]:
        composed = pieces.composed()
        chars = composed.words.chars
        self._compiled.learn_characters(set(chars[self._compiled.maps[chars, 0] == 0].tolist()))
        marks = self._matcher.marks(composed)
        matched = np.flatnonzero(marks.ends > marks.starts)
        goes_on, began_earlier = np.divmod(marks.chars[: len(matched)], 2)
        return pieces.words.starts[matched[began_earlier == 0]], pieces.words.ends[matched[goes_on == 0]]


def _pieces(texts: Strings) -> Batch:
    """Runs of letters and digits, and single other characters. Unlike tokens, these end wherever a phrase may."""
    traits = traits_for(texts.chars[texts.chars > 127])[texts.chars].astype(np.int32)
    is_shown, is_word = traits & (SPACE | INVISIBLE) == 0, (traits & WORD != 0) & (texts.chars != ord("_"))
    joins = np.zeros(len(traits) + 1, np.bool_)  # To the character before.
    joins[1:-1] = (is_word[1:] & is_word[:-1]) | ((traits[1:] & MARK != 0) & is_shown[:-1])
    words = Strings(texts.chars, np.flatnonzero(is_shown & ~joins[:-1]), np.flatnonzero(is_shown & ~joins[1:]) + 1)
    offsets = np.append(words.starts.searchsorted(texts.starts), words.size)
    return Batch(words, offsets, np.arange(len(offsets)), {})


def spaced_out(batch: Batch) -> tuple[Batch, Strings]:
    """Tokens that came without a text get one, with a space after each. With the text of each sentence."""
    lengths = batch.words.ends - batch.words.starts
    starts, sentences = offsets_of(lengths + 1), np.unique(batch.sentence_offsets)
    chars = np.full(starts[-1], ord(" "), np.uint32)
    chars[ranges(starts[:-1], lengths)] = batch.words.packed().chars
    words = Strings(chars, starts[:-1], starts[1:] - 1)
    return batch._replace(words=words), stretches(words, sentences)


def split_at(batch: Batch, matches: Entities) -> tuple[Batch, Offsets]:
    """The batch with its tokens cut at the matches' edges, and for each new token the number of the old one."""
    _, starts, ends = batch.words
    edges = np.union1d(matches.starts, matches.ends)
    inner = edges[starts.searchsorted(edges) > ends.searchsorted(edges, "right")]
    words = cut_at(batch.words, inner)
    origins = starts.searchsorted(words.starts, "right") - 1
    return Batch(words, origins.searchsorted(batch.sentence_offsets), batch.document_offsets, {}), origins


def overruled(spans: Spans, batch: Batch, matches: Entities) -> tuple[Spans, Spans]:
    """What is left of the spans beside the tokens that the matches touch, and the same with those tokens' spans."""
    ruled, inner, spans = matches.in_tokens(batch.words), spans.take(~spans.is_outermost), spans.outermost()
    owners = np.full(batch.words.size + 1, -1)  # The span of each token. Those of the matches count on from the others.
    for first, (starts, ends) in (0, (spans.starts, spans.ends)), (len(spans), (ruled.starts, ruled.ends)):
        owners[ranges(starts, ends - starts)] = first + np.repeat(np.arange(len(starts)), ends - starts)
    taken = offsets_of(owners >= len(spans))
    inner = inner.take(taken[inner.starts] == taken[inner.ends])  # A nested span stays if no match touches it.
    bounds = np.union1d(np.flatnonzero(np.diff(owners, prepend=-1)), batch.sentence_offsets)
    runs = np.flatnonzero(owners[bounds[:-1]] >= 0)
    owners = owners[bounds[runs]]
    types = Column.concatenate([Column(each.types, each.type_ids) for each in (spans, ruled)])
    confidences = np.append(Entities.of(spans, batch.words).confidences, np.ones(len(ruled)))
    both = Spans(bounds[runs], bounds[runs + 1], types.ids[owners], types.vocabulary, confidences[owners])
    return Spans.merged([both.take(owners < len(spans)), inner]), Spans.merged([both, inner])
