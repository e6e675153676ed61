"""Active learning: the sentences of a pool that are most worth labelling next."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from numbers import Integral
from typing import NamedTuple

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.standoff.conversion import cut
from tagger.corpora.tasks import UNKNOWN
from tagger.corpora.texts import Texts
from tagger.support.arrays import Floats, Hashes, Ids, Offsets, offsets_of
from tagger.support.errors import TaggerError, log
from tagger.tasks.families import need_tokens
from tagger.tasks.pipeline.model import entity_model
from tagger.tasks.tokens.inputs import Data, as_corpus
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import task_of
from tagger.text.strings import text_of
from tagger.workflows.labelling.pool import TextBlock, Unlabelled, as_pool, need_inputs, run_keys
from tagger.workflows.labelling.uncertainty import STRATEGIES, Uncertainties

_SHORTLISTS = 8  # This many are held before they are boiled down to one.


class Candidate(NamedTuple):
    """A shortlisted sentence, copied out of its block so that the block can be freed."""

    text: str
    starts: Offsets
    ends: Offsets
    is_original: bool  # Whether `text` is the pool's own, or only the tokens.
    columns: Mapping[str, list[str]]
    outcomes: Ids
    uncertainties: Floats
    word_keys: Hashes
    key: np.uint64


def suggest(
    model: Model,
    pool: Unlabelled,
    n: int,
    *,
    strategy: str = "margin",
    exclude: Data | None = None,
    threads: int | None = None,
) -> Corpus:
    """Choose the unlabelled sentences that are most worth labelling next: those that the model is least sure of.

    Args:
        model: A tagger, trained on what has been labelled so far.
        pool: A `Corpus`, one or more files, or a `Pool`, which also says how to read them.
        n: The most sentences to choose.
        strategy: How a token's uncertainty is measured: "margin", the default, "least-confidence" or "entropy".
        exclude: Data whose labelled sentences are left out. By default none.
        threads: How many threads to use. By default one for each core, up to 4.

    Returns:
        A `Corpus`, best sentence first. Each is a document of its own, with the model's labels as a draft.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> len(tagger.suggest(tagger.train(data), held_out, 5))
        5
    """
    model = entity_model(model)
    need_tokens(task_of(model, "suggest"), "suggest")
    if not (isinstance(n, Integral) and n >= 1):
        raise TaggerError(f"n must be a whole number from 1, not {n!r}")
    if strategy not in STRATEGIES:
        raise TaggerError(f"unknown strategy {strategy!r}. Choose from {', '.join(STRATEGIES)}.")
    done = np.empty(0, np.uint64) if exclude is None else _labelled_keys(as_corpus(exclude, None, {}))
    shortlist = partial(_shortlist, model, STRATEGIES[strategy], done, n)
    held: list[Candidate] = []
    for candidates in as_pool(pool).map(shortlist, model.cutter, model.task, model.inputs, threads):
        held += candidates
        if len(held) > _SHORTLISTS * n:
            held = _best(held, n)
    if not held:
        raise TaggerError("the pool is empty, or has no sentence that is not labelled already. Give it more text.")
    if len(chosen := _best(held, n)) < n:
        log.warning(f"The pool has no more distinct sentences left to label than these: {len(chosen):,}")
    draft = _corpus_of(chosen, model)
    return model.inner.filled(draft) if model.inner else draft


def _labelled_keys(corpus: Corpus) -> Hashes:
    """The hashes of labelled sentences, and of whole documents, since a suggestion may come back cut in two."""
    turned_down = cut(corpus.skipped, Counter()) if corpus.skipped else None
    others = _labelled_keys(turned_down) if turned_down else np.empty(0, np.uint64)
    if corpus.labels is not None:
        is_labelled = np.logical_or.reduceat(corpus.labels.where(UNKNOWN.__ne__), corpus.sentence_offsets[:-1])
        corpus = corpus.select(is_labelled)
    batch, sentences = batch_of(corpus), corpus.sentence_offsets
    return np.union1d(
        others, np.append(run_keys(batch, sentences), run_keys(batch, sentences[corpus.document_offsets]))
    )


def _shortlist(
    model: Model, measure: Callable[[Floats], Floats], done: Hashes, n: int, block: TextBlock
) -> list[Candidate]:
    batch, has_text = block
    if not batch.words.size:
        return []
    need_inputs(batch, model.inputs)
    decoder = model.linear.posterior_decoder
    posteriors = (decoder.posteriors(part, with_marginals=True) for part in model.linear.parts(batch))
    parts = [(each.outcomes, measure(each.marginals)) for each in posteriors]
    outcomes, amounts = map(np.concatenate, zip(*parts, strict=True))
    offsets = batch.sentence_offsets
    uncertainties = Uncertainties(amounts, batch.words.keys(), offsets, run_keys(batch, offsets))

    def candidate(sentence: int) -> Candidate:
        tokens = slice(offsets[sentence], offsets[sentence + 1])
        chars, starts, ends = batch.words.take(tokens) if has_text else batch.words.take(tokens).packed()
        columns = {name: column.take(tokens).tolist() for name, column in batch.columns.items()}
        return Candidate(
            text_of(chars[starts[0] : ends[-1]]),
            starts - starts[0],
            ends - starts[0],
            has_text,
            columns,
            outcomes[tokens].copy(),
            amounts[tokens].copy(),
            uncertainties.words[tokens].copy(),
            uncertainties.sentences[sentence],
        )

    return list(map(candidate, islice(uncertainties.best_first(~np.isin(uncertainties.sentences, done)), n)))


def _best(candidates: Sequence[Candidate], n: int) -> list[Candidate]:
    uncertainties = Uncertainties(
        np.concatenate([each.uncertainties for each in candidates]),
        np.concatenate([each.word_keys for each in candidates]),
        offsets_of(len(each.uncertainties) for each in candidates),
        np.array([each.key for each in candidates]),
    )
    return [candidates[number] for number in islice(uncertainties.best_first(), n)]


def _corpus_of(chosen: Sequence[Candidate], model: Model) -> Corpus:
    offsets = offsets_of(len(each.starts) for each in chosen)
    starts, ends = np.concatenate([each.starts for each in chosen]), np.concatenate([each.ends for each in chosen])
    words = [each.text[start:end] for each in chosen for start, end in zip(each.starts, each.ends, strict=True)]
    has_texts = all(each.is_original for each in chosen)
    return Corpus(
        Column.of(words),
        Column.of(model.linear.label_set.column(np.concatenate([each.outcomes for each in chosen])).tolist()),
        offsets,
        np.arange(len(offsets)),
        {name: Column.of([*chain.from_iterable(each.columns[name] for each in chosen)]) for name in model.inputs},
        model.task,
        texts=Texts([each.text for each in chosen], offsets, starts, ends) if has_texts else None,
        is_draft=True,
    )
