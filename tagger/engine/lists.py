"""From a user's lists of tokens to batches, and from their labels back to lists."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, pairwise
from operator import length_hint
from typing import TypeAlias

import numpy as np

from tagger.corpora.pairs import cell_text, is_list_like
from tagger.engine.decoder import Decoder
from tagger.support.arrays import Offsets, group_offsets, offsets_of
from tagger.support.collector import collector_paused
from tagger.support.errors import TaggerError
from tagger.support.threads import map_in_threads
from tagger.text.batch import ONE_DOCUMENT, Batch, lone_sentence

Tokens: TypeAlias = Sequence[str]

_SAMPLE_STEP = 61


def batch_of_one(tokens: Tokens, given_columns: Mapping[str, Tokens], as_typed: bool) -> Batch:
    if type(tokens) is list and not given_columns:
        return lone_sentence(tokens, as_typed)
    sentences, lengths = checked_sentences([tokens])
    columns = {name: checked_sentences([column], name, lengths)[0] for name, column in given_columns.items()}
    return Batch.of_lists(sentences, offsets_of(lengths), ONE_DOCUMENT, columns, as_typed)


def tag_lists(
    labels_for: Callable[[Batch], list[str]],
    decoder: Decoder,
    given: Iterable[Tokens],
    given_columns: Mapping[str, Iterable[Tokens]],
    context_tokens: int,
    threads: int | None,
) -> list[list[str]]:
    """Runs of sentences of up to `context_tokens` form documents. With 0, each sentence is on its own."""
    sentences, lengths = checked_sentences(given)
    columns = {name: checked_sentences(column, name, lengths)[0] for name, column in given_columns.items()}
    offsets = offsets_of(lengths)
    documents = group_offsets(offsets, context_tokens) if context_tokens else np.arange(len(offsets))

    def tag_part(part: tuple[int, int]) -> list[list[str]]:
        first, end = documents[part[0]], documents[part[1]]
        bounds = offsets[first : end + 1] - offsets[first]
        inputs = {name: column[first:end] for name, column in columns.items()}
        batch = Batch.of_lists(
            sentences[first:end], bounds, documents[part[0] : part[1] + 1] - first, inputs, decoder.quirks.as_typed
        )
        labels, *more = map(labels_for, decoder.pieces(batch))
        labels += chain.from_iterable(more)
        return [labels[start:stop] for start, stop in pairwise(bounds.tolist())]

    # Asking every token for its length would take a good part of the time.
    sample = list(chain.from_iterable(sentences[::_SAMPLE_STEP]))
    size = decoder.batch_size(len(sample), sum(map(length_hint, sample)))
    parts = list(pairwise(group_offsets(offsets[documents], size).tolist()))
    with collector_paused():
        return list(chain.from_iterable(map_in_threads(tag_part, parts, threads)))


def checked_sentences(
    given: Iterable[Tokens], column: str = "", expected: Offsets | None = None
) -> tuple[list[Tokens], Offsets]:
    """The sentences as a list, and their lengths."""
    sentences = list(given) if isinstance(given, Iterable) else [given]
    kinds = set(map(type, sentences))
    if isinstance(given, str) or not all(map(is_list_like, kinds)):
        if column:
            raise TaggerError(f"{column}= is not an option of this call, nor a column with a value for each token")
        raise TaggerError("a sentence must be a list of tokens. For raw text use `annotate`; for one sentence, `tag`.")
    if not kinds <= {list, tuple}:
        sentences = list(map(list, sentences))
    lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
    if expected is not None and not np.array_equal(lengths, expected):
        raise TaggerError(f"the column {column!r} must have one value for each token")
    if column and not set(map(type, chain.from_iterable(sentences))) <= {str}:
        sentences = [list(map(cell_text, values)) for values in sentences]
    return sentences, lengths
