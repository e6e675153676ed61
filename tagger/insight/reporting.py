"""An evaluation in depth, which can be saved as one self-contained page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from os import PathLike

import numpy as np

from tagger.arrays import Array, Flags, Floats
from tagger.batch import Batch
from tagger.corpora import Column, Corpus, Spans
from tagger.corpora.outputs import data_output
from tagger.drawing import hue
from tagger.engine.labels import TAGS
from tagger.errors import TaggerError
from tagger.evaluation import Counts, Scores
from tagger.families import need_tokens
from tagger.insight.excerpts import excerpts
from tagger.insight.familiarity import seen_by, seen_in
from tagger.insight.matching import Matching
from tagger.insight.statistics import BINS, RESAMPLES, Calibration, bootstrap
from tagger.model import Model
from tagger.terminal import printable
from tagger.text.alignment import on_common_tokens
from tagger.trained import task_of

MOST_ERRORS = 2000  # Listed of each kind.
MOST_CONFUSED = 50  # Types in the page's matrix.
_FEWEST_DOCUMENTS = 30  # With fewer, resampling them would say little.


@dataclass(frozen=True, eq=False, repr=False)
class EvaluationReport:
    corpus: Corpus
    matching: Matching
    scores: Scores
    unit: str  # What the bootstrap draws: "documents" or "sentences".
    intervals: Floats  # As `bootstrap` gives them, with the types in the order of `scores.labels`.
    familiarity: Mapping[str, Counts]  # Of the "seen" and the "unseen". Empty if there is no telling.
    has_training_data: bool
    calibration: Calibration

    @property
    def errors(self) -> dict[str, Spans]:
        """By kind. Plain tags can only be of the wrong type."""
        errors = self.matching.errors()
        return {"type": errors["type"]} if self.scores.mode == "tokens" else errors

    def html(self, title: str = "Evaluation") -> str:
        import jinja2

        environment = jinja2.Environment(
            autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        environment.filters |= {"thousands": "{:,}".format, "percent": lambda part: f"{100 * part:.2f}"}
        environment.filters |= {"hue": hue, "printable": printable}
        page = environment.from_string(files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8"))
        shown, confusions = self._most_confused()
        return page.render(
            vars(self),
            title=title,
            is_tags=self.scores.mode == "tokens",
            types=[name or "(untyped)" for name in self.matching.gold.types],
            shown=shown,
            confusions=confusions.tolist(),
            errors=self.errors,
            excerpts=excerpts(self.corpus, self.matching, self.errors, MOST_ERRORS),
            most_errors=MOST_ERRORS,
            resamples=RESAMPLES,
            bins=BINS,
        )

    def save(self, path: str | PathLike[str], title: str = "Evaluation") -> None:
        """The page appears whole or not at all."""
        page = self.html(title).encode(errors="backslashreplace")
        with data_output(path) as stream:
            stream.write(page)

    def __repr__(self) -> str:
        return f"<EvaluationReport: {sum(map(len, self.errors.values())):,} errors in {len(self.corpus):,} sentences>"

    def _most_confused(self) -> tuple[list[int], Array]:
        counts = self.matching.confusions()
        mistakes = (counts.sum(axis=0) + counts.sum(axis=1) - 2 * counts.diagonal())[:-1]
        shown = sorted(np.argsort(-mistakes, kind="stable")[:MOST_CONFUSED].tolist())
        kept = shown if self.scores.mode == "tokens" else [*shown, -1]
        return shown, counts[np.ix_(kept, kept)]


def report(
    model: Model,
    data: Corpus,
    *,
    train: Corpus | None = None,
    threshold: float = 0,
    bias: float = 0,
    threads: int | None = None,
) -> EvaluationReport:
    """`train` tells which entities were seen in training. Without it, the model's features are asked."""
    need_tokens(task_of(model, "report"), "the HTML report")
    if not isinstance(data, Corpus) or not isinstance(train, Corpus | None):
        raise TaggerError("a report takes its data as a Corpus. Make one with `tagger.read` or `Corpus.of`.")
    has_spans = model.label_set.scheme != TAGS
    if train is not None and has_spans and not len(train.spans()):
        raise TaggerError("the training data marks no spans. Give the data that the model learned from, or none.")
    scores = model.evaluate(data, threshold=threshold, bias=bias, threads=threads)
    if data.labels is None or not len(data.labels):
        raise TaggerError("the data has no tokens to report on")
    cut = model.cut_corpus(data, threads=threads)
    predicted, confidences = _predictions(model, cut, threshold, bias, threads)
    if cut is not data:
        data, found = on_common_tokens(data, cut.with_labels(predicted, model.task))
        assert found.labels is not None
        predicted = found.labels
    assert data.labels is not None
    matching = Matching.of(data.labels, predicted, data.sentence_offsets, has_spans)
    by_document = data.has_documents and data.document_count >= _FEWEST_DOCUMENTS
    is_seen = seen_by(model, data.words) if train is None else seen_in(train, model, data.words)
    return EvaluationReport(
        data,
        matching,
        scores,
        "documents" if by_document else "sentences",
        bootstrap(matching, data.sentence_offsets[data.document_offsets] if by_document else data.sentence_offsets),
        _by_familiarity(matching, is_seen) if is_seen else {},
        train is not None,
        Calibration.of(confidences, matching.is_right),
    )


def _predictions(
    model: Model, data: Corpus, threshold: float, bias: float, threads: int | None
) -> tuple[Column, Floats]:
    """The labels, and the confidence of each span or tag."""
    batch = Batch.of(data, model.inputs)
    labels, spans = model.label_and_find(batch, threshold=threshold, bias=bias, threads=threads)
    if spans.confidences is not None:
        return labels, spans.confidences
    columns = np.array(list(map(model.labels.index, labels.vocabulary)))[labels.ids]
    return labels, model.marginal_table(batch, threads=threads)[np.arange(len(labels)), columns]


def _by_familiarity(matching: Matching, is_seen: Callable[[Spans], Flags]) -> dict[str, Counts]:
    gold, predicted = is_seen(matching.gold), is_seen(matching.predicted)
    sides = gold, predicted, gold[matching.is_found]
    return {
        "seen": Counts(*(int(side.sum()) for side in sides)),
        "unseen": Counts(*(int((~side).sum()) for side in sides)),
    }
