"""A trained model of morphological features or of lemmas."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from tagger.corpora import Corpus
from tagger.corpora.tasks import NO_LABEL, UNKNOWN
from tagger.engine.decode_options import DecodeOptions
from tagger.engine.lists import Tokens
from tagger.evaluation import Scores
from tagger.evaluation.labels import same_strings
from tagger.evaluation.scores import Counts
from tagger.support.arrays import Flags
from tagger.support.errors import TaggerError
from tagger.tasks.storage import Contents
from tagger.tasks.tokens.annotation import Annotation
from tagger.tasks.tokens.inputs import as_corpus
from tagger.tasks.tokens.model import Model, gold_corpus
from tagger.tasks.words.linear import CompositeModel, EditModel
from tagger.text.batch import Batch


@dataclass(frozen=True, eq=False, repr=False)
class WordModel(Model):
    """A `Model` that gives morphological features or lemmas to words whose parts of speech are given, as `pos=tags`."""

    linear: CompositeModel

    def tag(self, tokens: Tokens, **options: Any) -> list[str]:
        """Give the features or the lemma of each token of one sentence, whose tags are `pos`."""
        if options.get("pin") or options.get("forbid"):
            self._refuse("pin or forbid")
        return super().tag(tuple(tokens) if type(tokens) is list else tokens, **options)  # A list takes a short cut.

    def annotate(self, text: str, **options: Any) -> Annotation:
        """Refuse raw text, which has no parts of speech. A `Pipeline` can give them."""
        return self.annotate_many([text], **options)[0]

    def marginals(self, *_: Any, **__: Any) -> NoReturn:
        """Refuse: this model gives no probabilities."""
        self._refuse("probabilities")

    nbest = marginal_table = marginals

    def evaluate(
        self,
        data: Any,
        *,
        threshold: float = 0,
        bias: float = 0,
        threads: int | None = None,
        **columns: Iterable[Tokens],
    ) -> Scores:
        """Score the model with the data's own parts of speech. Words that have a label are counted, by tag."""
        gold = as_corpus(gold_corpus(data, self.task, self.labels, columns), self.task, {})
        return scored_by_tag(gold, self.predict(gold, threshold=threshold, bias=bias, threads=threads))

    def _refuse(self, what: str) -> NoReturn:
        raise TaggerError(f"a model for the task {self.task} has no {what}. Use `tag(tokens, pos=tags)`.")

    def _spelled(self, scheme: str | None, decoding: DecodeOptions, batch: Batch) -> list[str]:
        if scheme is not None:
            self._refuse("spans, and so no scheme")
        return self.linear.label(batch, threads=1).tolist()

    def _sizes(self) -> str:
        if isinstance(self.linear, EditModel):
            return f"{len(self.linear.dictionary.words):,} known words, {len(self.linear.weights):,} features"
        return super()._sizes()

    def _contents(self) -> Contents:
        contents, linear = super()._contents(), self.linear
        contents.manifest["choices"] = linear.choices.by_tag
        if isinstance(linear, EditModel):
            words, edit_ids, edits, lemmas, is_turkic = linear.dictionary
            contents.manifest.update(edits=edits, is_turkic=is_turkic)
            contents.arrays.update(known_words=words, known_edits=edit_ids, known_lemmas=lemmas)
        return contents._replace(compressed=[*contents.compressed, "values", "known_edits"])


def scored_by_tag(gold: Corpus, predicted: Corpus) -> Scores:
    """The accuracy of lemmas or features for each gold part of speech. A row for each label would fill pages."""
    given = np.flatnonzero(is_given(gold))
    assert gold.labels is not None and predicted.labels is not None
    is_right, by_tag = same_strings(gold.labels, predicted.labels)[given], {}
    if "pos" in gold.columns:
        tags = gold.columns["pos"].take(given)
        totals, rights = (np.bincount(tags.ids, each).astype(int).tolist() for each in (None, is_right))
        by_tag = dict(sorted(zip(tags.vocabulary, map(Counts, totals, totals, rights), strict=True)))
    total, right = len(given), int(is_right.sum())
    return Scores(total, total, right, by_tag, total, right, "tokens")


def is_given(corpus: Corpus) -> Flags:
    """Flag the tokens that have a label. The lemma _ says that there is none, unless the word is _ too."""
    if corpus.labels is None:
        raise TaggerError(
            f"{corpus.place(0)}: the data has no labels. Name its columns, as in --columns word,pos,label."
        )
    is_blank = corpus.labels.where(NO_LABEL.__eq__) & ~corpus.words.where(NO_LABEL.__eq__) & (corpus.task == "lemma")
    if (is_missing := is_blank | corpus.labels.where(UNKNOWN.__eq__)).all():
        raise TaggerError(f"{corpus.place(0)}: no word has a label for the task {corpus.task}. Give annotated data.")
    return ~is_missing
