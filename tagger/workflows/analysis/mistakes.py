"""A model's errors one by one, each with its file and line."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tagger.corpora import Corpus, Span, Spans
from tagger.corpora.documents import Documents
from tagger.support.terminal import printable
from tagger.workflows.analysis.excerpts import window_of
from tagger.workflows.analysis.matching import Matching
from tagger.workflows.analysis.predictions import Labeller, main_task, predictions_of

_LONGEST_SHOWN = 100  # Characters of a text, which may be a whole document.


@dataclass(frozen=True)
class Labelled:
    """The `text` of a span, token or document, and its `label`."""

    text: str
    label: str


@dataclass(frozen=True)
class Mistake:
    """One error of a model. Printing gives one line.

    Attributes:
        kind: "missed", "spurious", "boundary" or "type". A wrong tag or category is "type".
        file: The file that the data has it in, "record" for raw texts given in Python, or else None.
        line: The line of that file, or the number of the record, from 1.
        gold: What is right, or None for a spurious span.
        predicted: What the model gave there instead. Empty for a missed span.
        context: The text around it.
    """

    kind: str
    file: str | None
    line: int | None
    gold: Labelled | None
    predicted: list[Labelled]
    context: str

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as plain JSON values."""
        return asdict(self)

    def __str__(self) -> str:
        place = "" if self.file is None else f"{self.file}:{self.line}: "
        if self.gold and self.kind == "type":
            text, change = self.gold.text, f"[{self.gold.label}] -> [{self.predicted[0].label}]"
            change = f"{_short(text)} {change}"
        else:
            sides = filter(None, [[self.gold] if self.gold else [], self.predicted])
            text, change = "", " -> ".join(", ".join(f"{_short(e.text)} [{e.label}]" for e in side) for side in sides)
        return printable(f"{place}{self.kind}: {change}" + f"  | {_short(self.context, 2)}" * (self.context != text))


def list_errors(
    model: Labeller, data: Corpus | Documents, *, threshold: float = 0, bias: float = 0, threads: int | None = None
) -> list[Mistake]:
    """List where a model's labels differ from those of the data.

    Args:
        model: A tagger, categorizer or `Pipeline`.
        data: The labelled `Corpus`, or `Documents` for a categorizer.
        threshold: Spans with a lower confidence are dropped. By default 0.
        bias: As for `Model.tag`. By default 0.
        threads: How many threads to use. By default one for each core, up to 4.

    Returns:
        A `Mistake` for each error, in the order of the data.

    Example:
        >>> model = tagger.train([(["Ada", "left"], ["B-PER", "O"])] * 20)
        >>> print(*tagger.list_errors(model, Corpus.of([(["Ada", "left"], ["O", "B-PER"])])), sep="\\n")
        spurious: Ada [PER]  | Ada left
        missed: left [PER]  | Ada left
    """
    main_task(model, "list_errors")
    corpus, [prediction] = predictions_of([model], data, threshold, bias, threads)
    return mistakes_of(corpus, prediction.matching, prediction.matching.errors())


def mistakes_of(corpus: Corpus, matching: Matching, errors: Mapping[str, Spans]) -> list[Mistake]:
    """These errors of a matching, in the order of the text."""
    words, texts, origins = corpus.words.tolist(), corpus.texts, corpus.origins
    wrong = matching.predicted.take(~matching.is_right)
    candidates, reach = list(wrong), np.maximum.accumulate(wrong.ends)  # A nested span ends before the one around it.

    def text_of(start: int, end: int) -> str:
        if texts is None:
            return " ".join(words[start:end])
        owner = int(texts.token_offsets.searchsorted(start, "right")) - 1
        return texts.strings[owner][texts.starts[start] : texts.ends[end - 1]]

    def mistake(span: Span, kind: str) -> Mistake:
        near = candidates[reach.searchsorted(span.start, "right") : wrong.starts.searchsorted(span.end)]
        twins = [each for each in near if (each.start, each.end) == (span.start, span.end)]
        given = [span] if kind == "spurious" else twins or [each for each in near if each.end > span.start]
        gold, *predicted = (Labelled(text_of(each.start, each.end), each.label) for each in (span, *given))
        file, line = (origins.files[span.start], int(origins.lines[span.start])) if origins else (None, None)
        window = window_of(corpus, span.start, span.end)
        return Mistake(
            kind, file, line, None if kind == "spurious" else gold, predicted, text_of(window.start, window.stop)
        )

    listed = [(span, kind) for kind, spans in errors.items() for span in spans]
    return [mistake(*each) for each in sorted(listed, key=lambda each: (each[0].start, -each[0].end))]


def _short(text: str, times: int = 1) -> str:
    text, longest = " ".join(text.split()), times * _LONGEST_SHOWN
    return text[:longest] + "..." * (len(text) > longest)
