"""What a model tags in one go: whole documents, with no Python object per token."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from tagger.support.arrays import Chars, Offsets, group_offsets, offsets_of
from tagger.support.errors import TaggerError
from tagger.text.strings import Strings, code_points, text_of

LONGEST_COMPOSED = 1000  # Characters in a token. Composing takes time by the square of a run of combining marks.
ONE_DOCUMENT = np.array([0, 1])
_FIRST_COMBINING_MARK = 0x300


class Batch(NamedTuple):
    words: Strings
    sentence_offsets: Offsets  # Into tokens.
    document_offsets: Offsets  # Into sentences.
    columns: Mapping[str, Strings]  # Further inputs, such as "pos".

    @classmethod
    def of_lists(
        cls,
        sentences: Sequence[Sequence[str]],
        offsets: Offsets,
        documents: Offsets,
        columns: Mapping[str, Sequence[Sequence[str]]],
        as_typed: bool = False,
    ) -> "Batch":
        """Already `composed`, unless asked for `as_typed`."""
        count = int(offsets[-1])
        inputs = {name: _joined(_flat(column), count, as_typed) for name, column in columns.items()}
        return cls(_joined(_flat(sentences), count, as_typed), offsets, documents, inputs)

    def composed(self) -> "Batch":
        """Put accents in Unicode's composed form, so that both ways to type a word give the same features."""
        columns = {name: _composed(column) for name, column in self.columns.items()}
        return Batch(_composed(self.words), self.sentence_offsets, self.document_offsets, columns)

    def with_context_cut(self, limit: int) -> "Batch":
        """A document ends early, before the sentence that would take it past `limit` tokens."""
        sentences, documents = self.sentence_offsets, self.document_offsets
        cuts = [
            documents[d] + group_offsets(sentences[documents[d] : documents[d + 1] + 1], limit)
            for d in np.flatnonzero(np.diff(sentences[documents]) > limit)
        ]
        return self._replace(document_offsets=np.unique(np.concatenate([documents, *cuts]))) if cuts else self

    def split(self, size: int) -> Iterator["Batch"]:
        """Into runs of whole documents, of up to `size` tokens where documents allow."""
        return self._runs(group_offsets(self.sentence_offsets[self.document_offsets], size))

    def split_by_characters(self, most: int) -> Iterable["Batch"]:
        """Into runs of whole documents, of up to `most` characters where documents allow."""
        if (lengths := self.words.ends - self.words.starts).sum() <= most:
            return [self]
        return self._runs(group_offsets(offsets_of(lengths)[self.sentence_offsets[self.document_offsets]], most))

    def _runs(self, groups: Offsets) -> Iterator["Batch"]:
        for first, end in pairwise(groups.tolist()):
            documents = self.document_offsets[first : end + 1]
            sentences = self.sentence_offsets[documents[0] : documents[-1] + 1]
            tokens = slice(sentences[0], sentences[-1])
            columns = {name: column.take(tokens) for name, column in self.columns.items()}
            yield Batch(self.words.take(tokens), sentences - sentences[0], documents - documents[0], columns)


class LoneSentence(Batch):
    """A batch of one sentence, whose arrays kernels can take as they are. A decoder has a shorter way for it."""

    __slots__ = ()


def lone_sentence(tokens: Sequence[str], as_typed: bool = False) -> LoneSentence:
    """Already `composed`, unless asked for `as_typed`."""
    count = len(tokens)
    return tuple.__new__(LoneSentence, (_joined(tokens, count, as_typed), one_run(count), ONE_DOCUMENT, {}))


@lru_cache(maxsize=1024)
def one_run(length: int) -> Offsets:
    """The offsets of a single sentence or line. They are shared, so nothing may write to them."""
    return np.array((0, length), np.int64)


def _composed(strings: Strings) -> Strings:
    if strings.chars.max(initial=0) < _FIRST_COMBINING_MARK or unicodedata.is_normalized("NFC", text_of(strings.chars)):
        return strings
    return Strings.of(
        [unicodedata.normalize("NFC", token) if len(token) <= LONGEST_COMPOSED else token for token in strings.tolist()]
    )


def _flat(sentences: Sequence[Sequence[str]]) -> Sequence[str]:
    return sentences[0] if len(sentences) == 1 else list(chain.from_iterable(sentences))


def _joined(tokens: Sequence[str], count: int, as_typed: bool) -> Strings:
    """All the tokens, but without asking each for its length, which would take most of the time."""
    try:
        text = "\0".join(tokens)
    except TypeError:
        odd = next(token for token in tokens if not isinstance(token, str))
        remedy = "For several sentences use tag_many, and for a corpus use predict."
        raise TaggerError(f"a token must be a string, not {odd!r:.60}. {remedy}") from None
    if not (as_typed or unicodedata.is_normalized("NFC", text)):
        return _composed(Strings.of(tokens))
    chars = code_points(text)
    starts, ends = np.empty(count, np.int64), np.empty(count, np.int64)
    if count and _splitter()(chars, starts, ends):
        return tuple.__new__(Strings, (chars, starts, ends))  # Half the time of its own constructor.
    return Strings.of(tokens)


@cache
def _splitter() -> Callable[[Chars, Offsets, Offsets], bool]:
    """The kernel, imported late so that reading and converting data do not wait for Numba."""
    from tagger.kernels.text.strings import split_at_nuls

    return split_at_nuls
