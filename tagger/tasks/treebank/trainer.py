"""Trains each member of a pipeline on one treebank."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from tagger.corpora import Corpus
from tagger.corpora.tables.conllu_rows import COLUMNS
from tagger.corpora.tasks import SENTENCES, TOKENIZE
from tagger.corpora.words import ALONE, CONTINUES, JOINS
from tagger.support.errors import log
from tagger.tasks.families import ALL, MULTIWORDS
from tagger.tasks.segments.reading import Sentence, samples_of
from tagger.tasks.segments.segments import Segments
from tagger.tasks.segments.trainer import OneOutcomeError
from tagger.tasks.trained import Trained
from tagger.tasks.treebank import multiwords
from tagger.tasks.treebank.reading import Treebank

ENOUGH_SENTENCES = 10_000


def train_members(
    train: Callable[..., Any], data: Treebank, dev: Treebank | None, shared: dict[str, Any], for_tags: dict[str, Any]
) -> list[Trained]:
    """Every member gets the keywords `shared` of `train`, and the part-of-speech tagger also gets `for_tags`.

    What the treebank does not show, such as lemmas, gets no model. `dev` chooses the epochs of the words' labels.
    """

    def labeller(task: str, **keywords: Any) -> Any:
        return train(data.corpus(task), task=task, dev=dev and dev.corpus(task), **shared, **keywords)

    cutting = {"tokenizer": TOKENIZE, "sentences": SENTENCES}
    for keyword, task in cutting.items():
        try:
            if for_tags[keyword] is None:
                more = _shuffled(data.sentences, shared["seed"]) if task == SENTENCES else []
                for_tags[keyword] = train(Segments.of(samples_of([*data.sentences, *more], task)), task=task, **shared)
        except OneOutcomeError:
            log.info(f"The treebank is too plain to learn the task {task} from, so rules will do it.")
    tagger = labeller("pos", **for_tags)
    members = [replace(tagger, record={**tagger.record, "part_of": ALL})]
    if pieces := _pieces(data):
        model = train(pieces, features=multiwords.features(), algorithm="maxent", **shared)
        members.insert(0, multiwords.Multiwords(MULTIWORDS, model.linear, model.record))
    layers = {"morph": "FEATS", "lemma": "LEMMA"}
    return [*members, *(labeller(task) for task, field in layers.items() if data.has(COLUMNS[field]))]


def _shuffled(sentences: list[Sentence], seed: int) -> list[Sentence]:
    """A small treebank's sentences once more, in another order, which shows the detector new boundaries."""
    count = min(len(sentences), max(0, ENOUGH_SENTENCES - len(sentences)))
    return [each._replace(opens_paragraph=False) for each in Random(seed).sample(sentences, count)]


def _pieces(data: Treebank) -> Corpus | None:
    """The pieces that a faultless tokenizer would give, labelled with their marks. None if each is just a word."""
    pieces: list[str] = []
    sentences, gaps, marks = [], [], []
    for sentence in data.sentences:
        first, own, last_end = len(pieces), [], -2
        for token in sentence.tokens:
            for number, (start, end) in enumerate(token.bounds):
                head, *rest = sentence.text[start:end].split()
                is_spelled = len(token.bounds) == len(token.rows)
                pieces += [head, *rest]
                marks += [JOINS if number else ALONE if is_spelled or rest else " ".join(token.words)]
                marks += [CONTINUES] * len(rest)
                own += [multiwords.GAPS[min(start - last_end, 2)], *[multiwords.GAPS[1]] * len(rest)]
                last_end = end
        sentences.append(slice(first, len(pieces)))
        gaps.append(own)
    if not any(marks):
        return None
    labels = multiwords.labels_for(pieces, marks)
    return Corpus.of([(pieces[each], labels[each]) for each in sentences], task="pos", **{multiwords.GAP: gaps})
