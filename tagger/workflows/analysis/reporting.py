"""An evaluation in depth, which can be saved as one self-contained page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from os import PathLike

import numpy as np

from tagger.api import Pipeline
from tagger.corpora import Corpus, Spans
from tagger.corpora.outputs import data_output
from tagger.engine.labels import TAGS
from tagger.evaluation import Counts, Scores
from tagger.support.arrays import Array, Flags, Floats
from tagger.support.drawing import hue
from tagger.support.errors import TaggerError
from tagger.support.terminal import printable
from tagger.tasks.families import need_tokens
from tagger.tasks.pipeline.model import runner_of
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import task_of
from tagger.workflows.analysis.excerpts import excerpts
from tagger.workflows.analysis.familiarity import seen_by, seen_in
from tagger.workflows.analysis.matching import Matching
from tagger.workflows.analysis.predictions import predictions_of, units_of
from tagger.workflows.analysis.statistics import BINS, RESAMPLES, Calibration, PrecisionRecall, bootstrap

MOST_ERRORS = 2000  # Listed of each kind.
MOST_CONFUSED = 50  # Types in the page's matrix.


@dataclass(frozen=True, eq=False, repr=False)
class EvaluationReport:
    """The result of `report`: `scores`, their intervals, the `errors`, the calibration and the `curve`."""

    corpus: Corpus
    matching: Matching
    scores: Scores
    unit: str  # What the bootstrap draws: "documents" or "sentences".
    intervals: Floats  # As `bootstrap` gives them, with the types in the order of `scores.labels`.
    familiarity: Mapping[str, Counts]  # Of the "seen" and the "unseen". Empty if there is no telling.
    has_training_data: bool
    calibration: Calibration
    curve: PrecisionRecall  # Without points for plain tags, which take no threshold.

    @property
    def errors(self) -> dict[str, Spans]:
        """The wrong and missed spans, by kind of error. Plain tags can only be of the wrong type."""
        errors = self.matching.errors()
        return {"type": errors["type"]} if self.scores.mode == "tokens" else errors

    def html(self, title: str = "Evaluation") -> str:
        """The report as one self-contained HTML page, under `title`, which is "Evaluation" by default."""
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
        """Write the HTML page to `path`, whole or not at all. Its `title` is "Evaluation" by default."""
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
    model: Model | Pipeline,
    data: Corpus,
    *,
    train: Corpus | None = None,
    threshold: float = 0,
    bias: float = 0,
    threads: int | None = None,
) -> EvaluationReport:
    """Evaluate a tagger in depth: confidence intervals, errors by kind, seen and unseen entities, and calibration.

    Args:
        model: A tagger or a `Pipeline`.
        data: The labelled `Corpus` to score on.
        train: The training data, which tells the entities that were seen. By default the model's features tell.
        threshold: Spans with a lower confidence are dropped. By default 0.
        bias: Above 0 more spans are found, and below 0 fewer. By default 0.
        threads: How many threads to use. By default one for each core, up to 4.

    Returns:
        An `EvaluationReport`, whose `save` writes one self-contained HTML page.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> "Sample" in tagger.report(tagger.train(data), held_out, train=data).html(title="Sample")
        True
    """
    main = runner_of(model).main if isinstance(model, Pipeline) else model
    need_tokens(task_of(model, "report") if main is model else main.task, "the HTML report")
    if not isinstance(data, Corpus) or not isinstance(train, Corpus | None):
        raise TaggerError("a report takes its data as a Corpus. Make one with `tagger.read` or `Corpus.of`.")
    has_spans = isinstance(model, Pipeline) or model.linear.label_set.scheme != TAGS
    if train is not None and has_spans and not len(train.spans()):
        raise TaggerError("the training data marks no spans. Give the data that the model learned from, or none.")
    data, [(scores, matching, confidences)] = predictions_of([model], data, threshold, bias, threads)
    curve = PrecisionRecall([]) if confidences is None else PrecisionRecall.of(confidences, matching, threshold)
    if confidences is None:
        if isinstance(model, Pipeline):
            raise TaggerError("the HTML report of a pipeline is on its spans. For tags, give their model alone.")
        tags = matching.predicted
        numbers = {label: number for number, label in enumerate(model.labels)}
        columns = np.array([numbers.get(name, 0) for name in tags.types])[tags.type_ids]
        confidences = model.marginal_table(data, threads=threads)[tags.starts, columns]
    unit, unit_offsets = units_of(data)
    if train is not None:
        is_seen: Callable[[Spans], Flags] | None = seen_in(train, has_spans, data.words)
    else:
        is_seen = seen_by(main, data.words) if isinstance(main, Model) else None
    return EvaluationReport(
        data,
        matching,
        scores,
        unit,
        bootstrap(matching, unit_offsets),
        _by_familiarity(matching, is_seen) if is_seen else {},
        train is not None,
        Calibration.of(confidences, matching.is_right),
        curve,
    )


def _by_familiarity(matching: Matching, is_seen: Callable[[Spans], Flags]) -> dict[str, Counts]:
    gold, predicted = is_seen(matching.gold), is_seen(matching.predicted)
    sides = gold, predicted, gold[matching.is_found]
    return {
        "seen": Counts(*(int(side.sum()) for side in sides)),
        "unseen": Counts(*(int((~side).sum()) for side in sides)),
    }
