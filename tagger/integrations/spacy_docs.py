"""From spaCy's Docs to one batch, and from its labels back onto the Docs, by whole arrays of token attributes."""

from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from spacy.tokens import Doc, Span

from tagger.corpora import Column, Spans
from tagger.corpora.tasks import SPAN_TASKS, UPOS, WORD_TASKS
from tagger.corpora.words import PLUS, replaced
from tagger.support.arrays import Array, Offsets, offsets_of, ranges
from tagger.support.errors import TaggerError
from tagger.tasks.pipeline.model import Pipeline, runner_of
from tagger.tasks.pipeline.runner import Runner
from tagger.tasks.tokens.model import Model
from tagger.text import Cutter
from tagger.text.batch import Batch
from tagger.text.strings import Strings

INSIDE, OUTSIDE, BEGINS = 1, 2, 3  # The values of ENT_IOB.
NESTED_KEY = "entities"
INPUT_ATTRIBUTES = {"pos": ("TAG", "POS"), "lemma": ("LEMMA",)}  # The first that a Doc has is taken.


def annotate(docs: Sequence[Doc], model: Model | Pipeline, spans_key: str) -> None:
    """All tags are set first, and then the spans of each model in turn."""
    runner = runner_of(model if isinstance(model, Pipeline) else Pipeline([model]))
    if taggers := [each for each in runner.models if each.task not in SPAN_TASKS]:
        _tag(_Tokens(docs), runner_of(Pipeline([*filter(None, [runner.multiwords]), *taggers])))
    for each in runner.models:
        if each.task in SPAN_TASKS:
            _find_spans(docs, each, spans_key)


def _tag(tokens: "_Tokens", runner: Runner) -> None:
    """A token that stands for several words, as du does, gets the labels of them all."""
    batch = tokens.batch(runner.cutter, runner.inputs, runner.models[0].task in WORD_TASKS)
    batch = batch._replace(words=tokens.in_text()) if runner.multiwords else batch
    words = runner.words_in(batch, None)
    for model, labels in zip(runner.models, runner.label(batch, words=words), strict=True):
        shared = np.flatnonzero(words.counts > 1) if words else np.empty(0, np.int64)
        if model.task == "lemma":
            lemmas = replaced(labels, shared, labels.take(shared).map(lambda lemma: lemma.replace(PLUS, " ")))
            tokens.set(LEMMA=tokens.filled(lemmas, tokens.get("ORTH")))
        elif model.task == "morph":
            features = replaced(labels, shared, labels.take(shared).map(_merged_features))
            _set_features(tokens, features)
        else:
            _set_tags(tokens, labels, are_universal(model))


def are_universal(model: Model) -> bool:
    """Whether its tags are those of UD, be they single or joined as in PRON+AUX."""
    return all(UPOS.issuperset(label.split(PLUS)) for label in model.labels)


def _merged_features(joined: str) -> str:
    """Of two values for one feature, the first word's stays."""
    pairs = [each.partition("=") for each in joined.replace(PLUS, "|").split("|") if "=" in each]
    return "|".join(f"{name}={value}" for name, value in {name: value for name, _, value in pairs[::-1]}.items()) or "_"


def _set_features(tokens: "_Tokens", features: Column) -> None:
    for vocab in {doc.vocab for doc in tokens.docs}:
        keys = np.array([vocab.morphology.add(each) for each in [*features.vocabulary, "_"]], np.uint64)
    values = np.repeat(keys[-1], tokens.offsets[-1])
    values[tokens.words] = keys[features.ids]
    tokens.set(MORPH=values)


def _find_spans(docs: Sequence[Doc], model: Model, spans_key: str) -> None:
    """A model of entities cuts a raw text as it was trained to. Tokens that were given, each with a space, stay."""
    may_cut = model.task == "ner" and not model.inputs
    is_raw = [may_cut and not doc.to_array("SPACY").all() for doc in docs]
    if raw := list(compress(docs, is_raw)):
        tokens = _Tokens(raw)
        _set_all_entities(tokens, _spans_in_text(tokens, model), model)
    if given := [doc for doc, is_cut in zip(docs, is_raw, strict=True) if not is_cut]:
        _annotate_tokens(_Tokens(given), model, spans_key)


def _spans_in_text(tokens: "_Tokens", model: Model) -> Spans:
    """Each span takes all the tokens that it touches. Of two that only so come to share one, the first stays."""
    cut, offsets, bases = model.cutter.cut_many([doc.text for doc in tokens.docs], threads=1)
    sizes, words = np.diff(tokens.offsets), cut.words
    places = tokens.get("IDX").astype(np.int64) + bases.repeat(sizes)
    has_own = np.array([doc.has_annotation("SENT_START") for doc in tokens.docs])
    own = np.searchsorted(words.starts, places[(tokens.get("SENT_START") == 1) & has_own.repeat(sizes)])
    ruled = cut.sentence_offsets[:-1]
    sentences = np.unique(np.concatenate([offsets, own, ruled[~has_own.repeat(np.diff(offsets))[ruled]]]))
    batch = Batch(words, sentences, np.unique(np.searchsorted(sentences, offsets)), {})
    found = _found(model, batch)
    starts = np.searchsorted(places, words.starts[found.starts], "right") - 1
    ends = np.searchsorted(places, words.ends[found.ends - 1])
    ended = np.searchsorted(np.sort(found.ends), found.starts, side="right")  # How many spans end before each.
    return Spans(starts, ends, found.type_ids, found.types).take(starts >= np.append(0, np.sort(ends))[ended])


def _annotate_tokens(tokens: "_Tokens", model: Model, spans_key: str) -> None:
    batch = tokens.batch(model.cutter, model.inputs)
    found = _found(model, batch)
    spans = Spans(tokens.words[found.starts], tokens.words[found.ends - 1] + 1, found.type_ids, found.types)
    if model.task == "chunk":
        _set_group(tokens, spans, spans_key)
    else:
        _set_all_entities(tokens, spans, model)


def _found(model: Model, batch: Batch) -> Spans:
    return (
        model.find(batch) if model.inner else model.linear.spans_in(model.linear.label(batch), batch.sentence_offsets)
    )


def _set_all_entities(tokens: "_Tokens", spans: Spans, model: Model) -> None:
    """`doc.ents` cannot nest, so a model of nested spans also fills a group."""
    _set_entities(tokens, spans.outermost())
    if model.inner:
        _set_group(tokens, spans, NESTED_KEY)


class _Tokens:
    """The tokens of several Docs, end to end."""

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        self.offsets = offsets_of(np.array([len(doc) for doc in docs]))
        self.words = np.flatnonzero(self.get("IS_SPACE") == 0)  # A model has never seen a token of whitespace.

    def get(self, attribute: str) -> Array:
        return np.concatenate([doc.to_array(attribute) for doc in self.docs])

    def set(self, **attributes: Array) -> None:
        table = np.column_stack(list(attributes.values()))
        for doc, (start, end) in zip(self.docs, pairwise(self.offsets.tolist()), strict=True):
            doc.from_array(list(attributes), table[start:end])  # type: ignore[arg-type]

    def keys(self, names: Sequence[str]) -> Array:
        """spaCy's numbers for these strings, which every Doc's vocabulary then knows."""
        for vocab in {doc.vocab for doc in self.docs}:
            keys = [vocab.strings.add(name) for name in names]
        return np.array(keys, np.uint64)

    def filled(self, labels: Column, for_space: Array) -> Array:
        """The key of each word's label, and for each token of whitespace its own value in `for_space`."""
        values = np.broadcast_to(for_space, self.offsets[-1]).copy()
        values[self.words] = self.keys(labels.vocabulary)[labels.ids]
        return values

    def in_text(self) -> Strings:
        """The words as slices of the Docs' texts, which shows what touches."""
        texts = Strings.of([doc.text for doc in self.docs])
        starts = self.get("IDX").astype(np.int64) + texts.starts.repeat(np.diff(self.offsets))
        return Strings(texts.chars, starts, starts + self.get("LENGTH").astype(np.int64)).take(self.words)

    def batch(self, cutter: Cutter, inputs: Sequence[str], prefers_universal: bool = False) -> Batch:
        """Each Doc is a document."""
        starts = [start + _sentence_starts(doc, cutter) for doc, start in zip(self.docs, self.offsets, strict=False)]
        sentences = np.unique(np.searchsorted(self.words, np.concatenate([self.offsets, *starts])))
        documents = np.unique(np.searchsorted(sentences, np.searchsorted(self.words, self.offsets)))
        columns = {name: self._spelled([_input(doc, name, prefers_universal) for doc in self.docs]) for name in inputs}
        return Batch(self._spelled([doc.to_array("ORTH") for doc in self.docs]), sentences, documents, columns)

    def _spelled(self, keys: Sequence[Array]) -> Strings:
        distinct, first, ids = np.unique(np.concatenate(keys)[self.words], return_index=True, return_inverse=True)
        owners = np.searchsorted(self.offsets, self.words[first], "right") - 1  # Docs need not share a vocabulary.
        names = [self.docs[at].vocab.strings[key] for at, key in zip(owners.tolist(), distinct.tolist(), strict=True)]
        return Column(names, ids.astype(np.int32)).strings()


def _sentence_starts(doc: Doc, cutter: Cutter) -> Offsets:
    """The Doc's own, or else those of our rules. These are not set on it, as they would bind a later parser."""
    if doc.has_annotation("SENT_START"):
        return np.flatnonzero(doc.to_array("SENT_START") == 1)
    cut = cutter.cut(doc.text)
    return np.searchsorted(doc.to_array("IDX").astype(np.int64), cut.words.starts[cut.sentence_offsets[:-1]])


def _input(doc: Doc, column: str, prefers_universal: bool) -> Array:
    if column not in INPUT_ATTRIBUTES:
        raise TaggerError(f"the model needs the input column {column!r}, which a Doc lacks. Train it without that.")
    for attribute in INPUT_ATTRIBUTES[column][:: -1 if prefers_universal else 1]:
        if doc.has_annotation(attribute):
            return doc.to_array(attribute)
    raise TaggerError(f"the model needs the input column {column!r}. Add a component that sets it before this one.")


def _set_tags(tokens: _Tokens, labels: Column, is_universal: bool) -> None:
    tags = tokens.filled(labels, tokens.keys(["_SP"]))
    if is_universal:  # They must not replace the finer tags of an earlier component.
        earlier, firsts = tokens.get("TAG"), labels.map(lambda tag: tag.partition(PLUS)[0])
        tokens.set(POS=tokens.filled(firsts, tokens.keys(["SPACE"])), TAG=np.where(earlier, earlier, tags))
    else:
        tokens.set(TAG=tags)


def _set_entities(tokens: _Tokens, spans: Spans) -> None:
    """An entity that is already set stays, and one of ours that overlaps it is dropped."""
    marks, types = tokens.get("ENT_IOB"), tokens.get("ENT_TYPE")
    is_taken = (marks == INSIDE) | (marks == BEGINS)
    taken_before = offsets_of(is_taken)
    spans = spans.take(taken_before[spans.starts] == taken_before[spans.ends])
    lengths = spans.ends - spans.starts
    covered = ranges(spans.starts, lengths)
    marks[~is_taken] = OUTSIDE
    marks[covered] = INSIDE
    marks[spans.starts] = BEGINS
    # spaCy has no entity without a type.
    types[covered] = np.repeat(tokens.keys([kind or "ENTITY" for kind in spans.types])[spans.type_ids], lengths)
    tokens.set(ENT_IOB=marks, ENT_TYPE=types)


def _set_group(tokens: _Tokens, spans: Spans, key: str) -> None:
    found, bounds = list(spans), pairwise(np.searchsorted(spans.starts, tokens.offsets).tolist())
    for doc, start, (first, end) in zip(tokens.docs, tokens.offsets.tolist(), bounds, strict=False):
        doc.spans[key] = [Span(doc, span.start - start, span.end - start, span.label) for span in found[first:end]]
