"""Finds likely label errors: the places where a model of the other folds is surest that the given label is wrong."""

from dataclasses import replace

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.report import Suspect
from tagger.corpora.tasks import SPAN_TASKS, UNKNOWN
from tagger.engine.options import Options
from tagger.support.arrays import Array, Floats
from tagger.support.errors import TaggerError
from tagger.workflows.tuning.validation import FOLDS, document_folds, study_of

CONTEXT_WORDS = 5  # On each side.
_LEAST_PROBABILITY = 1e-12  # Also that of a label which no other fold has.


def find_suspects(corpus: Corpus, count: int, threads: int | None) -> list[Suspect]:
    """At most `count` places where the labels differ from the predicted ones, the likeliest error first."""
    if len(corpus) < FOLDS:
        raise TaggerError(f"suspects take {FOLDS} sentences or more, and the data has {len(corpus)}. Give more data.")
    corpus = replace(corpus, texts=None, inner=())  # Predictions must be of these very tokens.
    if corpus.document_count < FOLDS:
        corpus = replace(corpus, document_offsets=np.arange(len(corpus) + 1))
    assert corpus.labels is not None
    given, (better, log_odds) = corpus.labels, _out_of_fold(corpus, threads)
    ids = Column.concatenate([given, better]).ids.reshape(2, -1)
    log_odds[(ids[0] == ids[1]) | given.where(UNKNOWN.__eq__)] = -np.inf

    # Spans that overlap, whether given or predicted, make one suspect.
    goes_on = np.zeros(len(given), bool)
    for labels in (given, better) if corpus.task in SPAN_TASKS else ():
        goes_on |= labels.where(lambda label: label.startswith("I"))
    bounds = np.append(np.flatnonzero(~goes_on), len(given))
    highest = np.maximum.reduceat(log_odds, bounds[:-1])
    chosen = np.argsort(-highest, kind="stable")[: min(count, np.count_nonzero(highest > -np.inf))]
    return [_suspect(corpus, better, int(bounds[at]), int(bounds[at + 1]), float(highest[at])) for at in chosen]


def _out_of_fold(corpus: Corpus, threads: int | None) -> tuple[Column, Floats]:
    """Each token's predicted label, and the log odds of that label against the given one."""
    study, folds = study_of(corpus, threads=threads), document_folds(corpus, FOLDS)

    def predict(options: Options, fold: int) -> tuple[Column, Floats]:
        model, part = study.model(options, None, folds != fold), corpus.select_documents(folds == fold)
        predicted, table = model.predict(part, threads=1).labels, model.marginal_table(part, threads=1)
        assert part.labels is not None and predicted is not None
        given, known = part.labels, model.labels
        log_odds = _log_chances(table, known, predicted) - _log_chances(table, known, given)
        # A label that recurs in this fold alone is meant, and would fill the list.
        log_odds[~given.where(known.__contains__) & (np.bincount(given.ids)[given.ids] > 1)] = -np.inf
        return predicted, log_odds

    labels, log_odds = zip(*study.side_by_side(predict, [study.options], range(FOLDS)), strict=True)
    by_token = np.repeat(folds, np.diff(corpus.sentence_offsets[corpus.document_offsets]))
    order = np.argsort(np.argsort(by_token, kind="stable"))
    return Column.concatenate(labels).take(order), np.concatenate(log_odds)[order]


def _log_chances(table: Floats, names: list[str], labels: Column) -> Array:
    numbers = {name: number for number, name in enumerate(names)}
    columns = np.array([numbers.get(name, -1) for name in labels.vocabulary])[labels.ids]
    logs: Array = np.log(np.maximum(table[np.arange(len(table)), columns] * (columns >= 0), _LEAST_PROBABILITY))
    return logs


def _suspect(corpus: Corpus, better: Column, start: int, end: int, log_odds: float) -> Suspect:
    def values(column: Column, first: int, last: int) -> list[str]:
        return [column[token] for token in range(first, last)]

    assert corpus.labels is not None
    sentence = int(np.searchsorted(corpus.sentence_offsets, start, side="right")) - 1
    first, last = corpus.sentence_offsets[sentence : sentence + 2].tolist()
    text, origins = " ".join(values(corpus.words, start, end)), corpus.origins
    before = values(corpus.words, max(first, start - CONTEXT_WORDS), start)
    after = values(corpus.words, end, min(last, end + CONTEXT_WORDS))
    return Suspect(
        file=None if origins is None else origins.files[start],
        line=None if origins is None else int(origins.lines[start]),
        sentence=sentence,
        start=start - first,
        end=end - first,
        text=text,
        given=values(corpus.labels, start, end),
        better=values(better, start, end),
        log_odds=round(log_odds, 3),
        context=" ".join([*before, f"[{text}]", *after]),
    )
