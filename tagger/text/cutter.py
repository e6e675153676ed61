"""How a model cuts raw text into documents, sentences and tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from tagger.support.arrays import Offsets, group_offsets, offsets_of, ranges
from tagger.support.errors import TaggerError
from tagger.support.patterns import Pattern
from tagger.text.batch import Batch
from tagger.text.conventions import Conventions
from tagger.text.cuts import MOST_KINDS, cut_at, places_in
from tagger.text.segmentation import LONGEST_SENTENCE, segment
from tagger.text.strings import Strings

RULES, CHARACTERS, WHITESPACE, RECORD, LINES = "rules", "characters", "whitespace", "record", "lines"
SENTENCES, TOKENIZE = "sentences", "tokenize"  # The tasks of the models that cut text.
GAP = "\n\n"  # Between texts that are cut in one call: no token or sentence crosses it.
_ONE_TEXT = np.zeros(1, np.int64)


class Splitter(Protocol):
    """A trained sentence detector or tokenizer: a `Segmenter`."""

    def split_many(self, texts: Strings, *, threads: int | None = None) -> Any: ...


class CutTexts(NamedTuple):
    """Text i has the tokens from token_offsets[i] to token_offsets[i + 1]. Less bases[i], their offsets are its own."""

    batch: Batch
    token_offsets: Offsets
    bases: Offsets  # One for each text.


@dataclass(frozen=True)
class Cutter:
    """A model's way to cut raw text. Training, scoring and tagging all use it.

    Attributes:
        conventions: Where the rules cut tokens. By default `Conventions()`.
        tokenizer: "rules" (the default), "characters", "whitespace", or a regular expression that matches each token.
        cuts: The kinds of further cut that training found a need for. By default none.
        sentences: "rules" (the default), "lines", or "record" for one sequence a text.
        segmenters: Trained models by task, "sentences" or "tokenize", which overrule the other fields. By default none.
        chosen: The tasks whose cutting the user settled, so that training leaves it alone. By default none.

    Example:
        >>> Cutter(tokenizer="whitespace").cut("Ada left.").words.tolist()
        ['Ada', 'left.']
    """

    conventions: Conventions = field(default_factory=Conventions)
    tokenizer: str = RULES
    cuts: tuple[str, ...] = ()
    sentences: str = RULES
    segmenters: Mapping[str, Splitter] = field(default_factory=dict, hash=False)
    chosen: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.sentences not in (RECORD, RULES, LINES):
            raise TaggerError(f"sentences must be {RECORD}, {RULES} or {LINES}, not {self.sentences!r:.60}")
        if len(self.cuts) > MOST_KINDS or not all(isinstance(kind, str) and len(kind) in (2, 3) for kind in self.cuts):
            raise TaggerError(f"cuts must be at most {MOST_KINDS} strings of two or three characters")
        if self.tokenizer not in (RULES, CHARACTERS, WHITESPACE):
            Pattern(self.tokenizer)

    @property
    def is_plain(self) -> bool:
        """Whether text is cut by the rules and conventions alone."""
        return self.tokenizer == self.sentences == RULES and not (self.cuts or self.segmenters)

    def __str__(self) -> str:
        tokens, sentences = (
            "a trained model" if task in self.segmenters else choice
            for task, choice in ((TOKENIZE, self.tokenizer), (SENTENCES, self.sentences))
        )
        cuts = f", and further cuts {', '.join(map(repr, self.cuts))}" * bool(self.cuts)
        return f"tokenizer: {tokens}{cuts}; sentences: {sentences}"

    @property
    def keeps_records(self) -> bool:
        """Whether a text is one document and one sequence, whatever its lines and stops."""
        return self.sentences == RECORD and SENTENCES not in self.segmenters

    def cut(self, text: str, *, by_line: bool = False, threads: int | None = None) -> Batch:
        """Cut one text into documents, sentences and tokens.

        Args:
            text: The raw text.
            by_line: Whether each line is a text of its own. By default not.
            threads: The most threads that trained segmenters use. By default one for each core, up to 4.

        Returns:
            A `Batch`, whose tokens have offsets into `text`.
        """
        if self.is_plain:
            return segment(text, self.conventions, by_line=by_line)
        return self._cut(text, by_line, _ONE_TEXT, threads)

    def cut_many(self, texts: Sequence[str], *, threads: int | None = None) -> CutTexts:
        """Cut many texts in one pass, each exactly as `cut` would alone.

        Args:
            texts: The raw texts.
            threads: The most threads that trained segmenters use. By default one for each core, up to 4.

        Returns:
            One batch of all the tokens, with the first token and the first character of each text in it.
        """
        bases = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)) + len(GAP))
        batch = self._cut(GAP.join(texts), False, bases[:-1], threads)
        return CutTexts(batch, np.searchsorted(batch.words.starts, bases), bases[:-1])

    def _cut(self, text: str, by_line: bool, bases: Offsets, threads: int | None) -> Batch:
        ruled = segment(text, self.conventions, by_line=by_line)
        if not ruled.words.size or self.is_plain:
            return ruled
        documents = ruled.sentence_offsets[ruled.document_offsets]
        sentences = self._sentences(ruled, documents, threads)
        words = self._tokens(ruled.words, sentences, threads)
        if self.cuts:
            words = cut_at(words, places_in(words, self.cuts)[0])
        offsets = _capped(np.union1d(np.searchsorted(words.starts, sentences.starts), [0, words.size]))
        documents = np.searchsorted(words.starts, np.append(ruled.words.starts, len(text))[documents])
        if self.keeps_records:
            documents = documents if by_line else np.append(np.searchsorted(words.starts, bases), words.size)
            offsets = _joined(offsets, np.unique(documents))
        return Batch(words, offsets, np.searchsorted(offsets, documents if by_line else np.unique(documents)), {})

    def _sentences(self, ruled: Batch, documents: Offsets, threads: int | None) -> Strings:
        words = ruled.words
        if SENTENCES in self.segmenters:
            paragraphs = stretches(words, np.unique(documents))
            sentences: Strings = self.segmenters[SENTENCES].split_many(paragraphs, threads=threads).parts
            return sentences
        return stretches(words, _lines(words) if self.sentences == LINES else ruled.sentence_offsets)

    def _tokens(self, ruled: Strings, sentences: Strings, threads: int | None) -> Strings:
        if TOKENIZE in self.segmenters:
            words: Strings = self.segmenters[TOKENIZE].split_many(sentences, threads=threads).parts
            return words
        if self.tokenizer == RULES:
            words = ruled
        elif self.tokenizer == CHARACTERS:
            words = cut_at(ruled, places_in(ruled)[0])
        elif self.tokenizer == WHITESPACE:
            is_apart = np.concatenate([[True], ruled.starts[1:] > ruled.ends[:-1], [True]])
            words = stretches(ruled, np.flatnonzero(is_apart))
        else:
            words = self._matches(ruled)
        if SENTENCES not in self.segmenters:
            return words
        cuts = sentences.starts
        return cut_at(words, cuts[np.searchsorted(words.starts, cuts) > np.searchsorted(words.ends, cuts, "right")])

    def _matches(self, ruled: Strings) -> Strings:
        """Each line is matched alone, so that a stream is cut as the whole text is. Matches lose their outer space."""
        lines = stretches(ruled, _lines(ruled))
        rows, starts, ends = Pattern(self.tokenizer).find(lines.tolist())
        visible = ranges(ruled.starts, ruled.ends - ruled.starts)
        firsts, lasts = (np.searchsorted(visible, side + lines.starts[rows]) for side in (starts, ends))
        is_kept = firsts < lasts
        return Strings(lines.chars, visible[firsts[is_kept]], visible[lasts[is_kept] - 1] + 1)


def stretches(words: Strings, offsets: Offsets) -> Strings:
    """The text of each run of words. No run may be empty."""
    return Strings(words.chars, words.starts[offsets[:-1]], words.ends[offsets[1:] - 1])


def _lines(words: Strings) -> Offsets:
    breaks = np.flatnonzero((words.chars == ord("\n")) | (words.chars == ord("\r")))
    return np.union1d(np.searchsorted(words.starts, breaks), [0, words.size])


def _capped(offsets: Offsets) -> Offsets:
    counts = -(-np.diff(offsets) // LONGEST_SENTENCE)
    starts = np.repeat(offsets[:-1], counts) + LONGEST_SENTENCE * ranges(np.zeros_like(counts), counts)
    return np.append(starts, offsets[-1])


def _joined(sentences: Offsets, records: Offsets) -> Offsets:
    """One sequence for each record. A record that is too long for one is parted between its sentences."""
    firsts = np.searchsorted(sentences, records)
    long = (sentences[firsts[at] : firsts[at + 1] + 1] for at in np.flatnonzero(np.diff(records) > LONGEST_SENTENCE))
    return np.unique(np.concatenate([records, *(own[group_offsets(own, LONGEST_SENTENCE)] for own in long)]))
