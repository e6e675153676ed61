"""The annotations of many texts, held as one set of arrays."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, overload

import numpy as np

from tagger.corpora.pairs import is_frame, is_list_like, is_missing
from tagger.corpora.tasks import SPAN_TASKS
from tagger.corpora.words import Words
from tagger.support.arrays import Offsets
from tagger.support.errors import TaggerError
from tagger.tasks.tokens.annotation import Annotation, Category, masked
from tagger.tasks.tokens.layers import Entities, Layer, entities_in
from tagger.text.cutter import CutTexts


class Annotations(Sequence[Annotation]):
    """A sequence with an `Annotation` for each of many texts. Each is made only when it is asked for.

    Attributes:
        texts: The texts, in order.
        categories: Each text's `Category`, or None if there was no categorizer.
    """

    def __init__(
        self,
        texts: list[str],
        cut: CutTexts,
        layers: Sequence[Layer],
        categories: list[Category] | None = None,
        words: Words | None = None,
    ) -> None:
        self.texts, self.categories, self._layers = texts, categories, layers
        (_, self._starts, self._ends), self._sentences = cut.batch.words, cut.batch.sentence_offsets
        self._token_offsets, self._bases = cut.token_offsets, cut.bases
        self._words = words
        if words:
            _, self._starts, self._ends = words.places
            self._sentences, self._token_offsets = words.moved(self._sentences), words.moved(self._token_offsets)
            self._layers = [each.changed(partial(_of_words, words)) for each in layers]

    def table(self) -> dict[str, list[Any]]:
        """List the entities of all the texts, in a shape that `pandas.DataFrame` takes.

        Returns:
            The columns `row` (the position of the text), `start`, `end`, `label`, `text` and `confidence`.
        """
        entities = entities_in(self._layers)
        rows, starts, ends = (column.tolist() for column in self._placed(entities))
        texts = self.texts
        return {
            "row": rows,
            "start": starts,
            "end": ends,
            "label": entities.labels.tolist(),
            "text": [texts[row][start:end] for row, start, end in zip(rows, starts, ends, strict=True)],
            "confidence": entities.confidences.tolist(),
        }

    def redacted(self) -> list[str]:
        """Replace each entity with its label, in all the texts.

        Returns:
            Each text as its annotation's `redact` gives it.
        """
        entities = entities_in(self._layers).disjoint()
        rows, starts, ends = (column.tolist() for column in self._placed(entities))
        texts, labels = list(self.texts), entities.labels.tolist()
        for first, end in pairwise([*np.flatnonzero(np.diff(rows, prepend=-1)).tolist(), len(rows)]):
            texts[rows[first]] = masked(texts[rows[first]], starts[first:end], ends[first:end], labels[first:end])
        return texts

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Annotation]:
        return map(self._annotation, range(len(self)))

    @overload
    def __getitem__(self, which: int) -> Annotation: ...
    @overload
    def __getitem__(self, which: slice) -> list[Annotation]: ...
    def __getitem__(self, which: int | slice) -> Annotation | list[Annotation]:
        rows = range(len(self))[which]
        return self._annotation(rows) if isinstance(rows, int) else list(map(self._annotation, rows))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Annotations | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<Annotations: {len(self):,} texts, {len(entities_in(self._layers).starts):,} entities>"

    def _annotation(self, row: int) -> Annotation:
        text, base, (first, end) = self.texts[row], int(self._bases[row]), self._token_offsets[row : row + 2].tolist()
        tokens, (low, high) = slice(first, end), self._sentences.searchsorted((first, end))
        return Annotation(
            text,
            self._starts[tokens] - base,
            self._ends[tokens] - base,
            self._sentences[low : high + 1] - first,
            [layer.part(tokens, base, base + len(text)) for layer in self._layers],
            self.categories[row] if self.categories else None,
            *((self._words.forms.take(tokens), self._words.joins[tokens]) if self._words else (None, None)),
        )

    def _placed(self, entities: Entities) -> tuple[Offsets, Offsets, Offsets]:
        """The text of each entity, and its start and end in that text."""
        rows = self._bases.searchsorted(entities.starts, "right") - 1
        return rows, entities.starts - self._bases[rows], entities.ends - self._bases[rows]


def _of_words(words: Words, layer: Layer) -> Layer:
    return Layer(layer.task, words.of_words(layer.labels, are_spans=layer.task in SPAN_TASKS), layer.entities)


def one_text(text: object) -> list[str]:
    if not isinstance(text, str):
        remedy = "For several texts use `annotate_many`, and for tokens `tag` or `tag_many`."
        raise TaggerError(f"annotate takes raw text, not {type(text).__name__}. {remedy}")
    return [text]


def many_texts(given: Iterable[str | None]) -> list[str]:
    """The strings of any iterable, or of a column of pandas, polars, Arrow or NumPy. A missing value is empty."""
    if is_frame(type(given)):
        raise TaggerError('annotate_many takes one column of a table, not all of it. Write frame["text"].')
    convert = next((getattr(given, name) for name in ("to_pylist", "to_list") if hasattr(given, name)), None)
    if isinstance(given, str) or not (convert or is_list_like(type(given))):
        raise TaggerError(f"annotate_many takes a list of texts, not {type(given).__name__}. For one use `annotate`.")
    texts: list[Any] = convert() if convert else list(given)
    if set(map(type, texts)) <= {str}:
        return texts
    for row, text in enumerate(texts):
        if not (isinstance(text, str) or is_missing(text)):
            remedy = "For tokens use `tag_many`." if isinstance(text, list) else "Convert the values to strings."
            raise TaggerError(f"annotate_many takes raw texts, but the one at position {row} is {text!r:.60}. {remedy}")
    return [str(text) if isinstance(text, str) else "" for text in texts]
