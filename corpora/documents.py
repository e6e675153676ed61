"""Whole texts, each with one label."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.pairs import is_frame
from tagger.corpora.texts import Origins
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError


@dataclass(frozen=True, eq=False, repr=False)
class Documents:
    """Whole texts, each with one label. Iterating gives (text, label) pairs.

    Attributes:
        texts: The raw texts.
        labels: The label of each text.
        task: What they were read for: "categorize" (the default) or "language".
        origins: The file and line of each text. By default None, for texts that came from no file.
    """

    texts: Sequence[str]
    labels: Column
    task: str = "categorize"  # What they were read for.
    origins: Origins | None = None

    @classmethod
    def of(cls, pairs: "Documents | Iterable[tuple[str, str | int]]") -> "Documents":
        """Make documents of Python values.

        Args:
            pairs: (text, label) pairs. A label that is a whole number is taken as its digits.

        Returns:
            The documents, in order.

        Example:
            >>> Documents.of([("Win a prize", "spam"), ("See you at six", "ham")])
            <Documents: 2 texts, 2 labels>
        """
        if isinstance(pairs, Documents):
            return pairs
        if is_frame(type(pairs)):
            raise TaggerError('expected (text, label) pairs, not a table. Give zip(table["text"], table["label"]).')
        if isinstance(pairs, str) or not isinstance(pairs, Iterable):
            raise TaggerError(
                f"expected (text, label) pairs, not {type(pairs).__name__}. Read a file with read_documents."
            )
        checked = [_pair(number, pair) for number, pair in enumerate(pairs, 1)]
        if not checked:
            raise TaggerError("there are no documents. Give some (text, label) pairs.")
        return cls([text for text, _ in checked], categories([label for _, label in checked]))

    def select(self, chosen: Array) -> "Documents":
        """Take some of the documents.

        Args:
            chosen: Their indices, or a flag for each document.

        Returns:
            The chosen documents, in the order asked for.
        """
        numbers = np.arange(len(self))[chosen]
        origins = self.origins and Origins(self.origins.files.take(numbers), self.origins.lines[numbers])
        return Documents([self.texts[n] for n in numbers.tolist()], self.labels.take(numbers), self.task, origins)

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return zip(self.texts, self.labels.tolist(), strict=True)

    def __repr__(self) -> str:
        return f"<Documents: {len(self):,} texts, {len(self.labels.vocabulary):,} labels>"


def categories(names: Sequence[str]) -> Column:
    """Refuses a label that was typed in two ways, which would become two categories."""
    labels = Column.of(names).map(lambda label: unicodedata.normalize("NFC", label))
    firsts: dict[str, str] = {}
    for label in labels.vocabulary:
        plain = unicodedata.normalize("NFKC", label).casefold().strip().rstrip(".")
        first = firsts.setdefault(plain.removesuffix(".0"), label)  # pandas writes 1 as 1.0 in a column with gaps.
        if first != label:
            raise TaggerError(
                f"the labels {first!r} and {label!r} differ only in how they are typed. "
                "Spell one category in one way, or give two categories clearly different names."
            )
    return labels


def texts_of(given: Documents | Iterable[str]) -> Sequence[str]:
    if isinstance(given, Documents):
        return given.texts
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TaggerError(f"expected a list of texts, not {type(given).__name__}. Put a single text in a list.")
    if isinstance(given, Mapping) or is_frame(type(given)):  # Iterating would give the columns' names.
        raise TaggerError('expected a list of texts, not a table. Give one column, as in table["text"].')
    texts = list(given)
    if not all(issubclass(kind, str) for kind in set(map(type, texts))):
        number, other = next((number, text) for number, text in enumerate(texts, 1) if not isinstance(text, str))
        raise TaggerError(f"document {number} is {other!r:.40}, not a string. Give each as raw text.")
    return texts


def label_name(label: object) -> str | None:
    """None for what cannot be a label. pandas turns whole numbers into floats in a column that has gaps."""
    if isinstance(label, float | np.floating) and float(label).is_integer():
        label = int(label)
    return str(label) if isinstance(label, str | Integral | np.bool_) else None


def _pair(number: int, pair: object) -> tuple[str, str]:
    match tuple(pair) if isinstance(pair, np.ndarray) else pair:
        case (str() as text, label):
            if not (name := label_name(label)):
                raise TaggerError(f"document {number} has the label {label!r:.40}. Give a name or a whole number.")
            return text, name
    raise TaggerError(f"document {number} is {pair!r:.60}. Give each as a pair of its raw text and its label.")
