"""Settles how a new model cuts raw text: as its user says, as its start model does, or as its gold spans need."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np

from tagger.corpora import Corpus
from tagger.corpora.standoff.alignment import has_raw_text, recut, span_places, token_places, unreachable, with_spans
from tagger.corpora.tasks import SENTENCES, TOKENIZE
from tagger.features import At, Normal
from tagger.features.templates import Generator
from tagger.support.arrays import Floats, inside
from tagger.support.errors import TaggerError, log
from tagger.text import Conventions, Cutter
from tagger.text.cuts import MOST_KINDS, learn_cuts
from tagger.text.cutter import CHARACTERS, LINES, RECORD, RULES, WHITESPACE, Splitter

Choice: TypeAlias = str | Splitter | Cutter | None

_NAMES = {TOKENIZE: (RULES, CHARACTERS, WHITESPACE), SENTENCES: (RULES, LINES, RECORD)}
_KEY_DISTANCES = range(4, 9)  # Tokens. The default features reach 3.
_LITTLE_CONTEXT = 2  # Words outside the spans of a sentence, or tokens between an unclosed line and a span.
_CLOSING = ".!?。！？\"'”’"
_OFTEN_ALONE = 0.25  # A record is one sequence if this share of the spans have so little context,
_OFTEN_BROKEN = 0.02  # or if the end of a sentence falls inside this share of them.


def cutter_for(corpus: Corpus, start: Cutter | None, tokenizer: Choice, sentences: Choice) -> Cutter:
    """What the user chose holds, then what the start model has. The rest is learned, if the corpus has raw texts."""
    if isinstance(tokenizer, Cutter):  # Another model's, whole.
        return _with_choice(tokenizer, SENTENCES, sentences)
    cutter = start or Cutter(Conventions.of(corpus.words.vocabulary, np.bincount(corpus.words.ids)))
    cutter = _with_choice(_with_choice(cutter, TOKENIZE, tokenizer), SENTENCES, sentences)
    if not has_raw_text(corpus) or not len(spans := span_places(corpus)):
        return cutter
    assert corpus.texts is not None
    if TOKENIZE not in cutter.chosen and cutter.tokenizer == RULES and TOKENIZE not in cutter.segmenters:
        words = cutter.cut_many(corpus.texts.strings).batch.words
        learned = learn_cuts(words, np.concatenate([spans.starts, spans.ends]))
        cutter = replace(cutter, cuts=tuple(dict.fromkeys([*cutter.cuts, *learned]))[:MOST_KINDS])
    is_open = SENTENCES not in cutter.chosen and cutter.sentences == RULES and SENTENCES not in cutter.segmenters
    return replace(cutter, sentences=RECORD) if is_open and _needs_records(corpus, cutter) else cutter


def key_features(cutter: Cutter) -> list[Generator]:
    """Further default features. In a form or a log line, the key that says what a value is may be far to its left."""
    return [At(Normal(), -distance) for distance in _KEY_DISTANCES] if cutter.cuts or cutter.keeps_records else []


def as_served(corpus: Corpus, cutter: Cutter, weights: Floats | None = None) -> tuple[Corpus, Floats | None]:
    """The corpus in the cutter's tokens, if it has raw texts. A new sentence weighs as the one that it starts in."""
    if corpus.labels is None or not has_raw_text(corpus):
        return corpus, weights
    if not len(cut := recut(corpus, cutter)):
        raise TaggerError(f"{corpus.place(0)}: the tokenizer finds no token in this data. Give another --tokenizer.")
    served = with_spans(cut, corpus)
    if weights is None:
        return served, None
    old, new = (token_places(each)[0][each.sentence_offsets[:-1]] for each in (corpus, served))
    return served, weights[(np.searchsorted(old, new, side="right") - 1).clip(0)]


def warn_of_unreachable(corpus: Corpus, served: Corpus) -> None:
    if served is not corpus and len(lost := np.flatnonzero(unreachable(served, corpus))):
        spans = corpus.spans()
        log.warning(
            f"{len(lost):,} of {len(spans):,} spans start or end inside a token, so the model cannot find them. "
            f"The first is at {corpus.place(spans.starts[lost[0]])}. If they are right, give a finer --tokenizer."
        )


def _with_choice(cutter: Cutter, task: str, choice: Choice) -> Cutter:
    if choice is None:
        return cutter
    option, names = "tokenizer" if task == TOKENIZE else "sentences", _NAMES[task]
    pattern = "a regular expression that matches each token, " * (task == TOKENIZE)
    remedy = f"Give {', '.join(names)}, {pattern}or a model trained with --task {task}."
    segmenters = {name: each for name, each in cutter.segmenters.items() if name != task}
    if isinstance(choice, str):
        if choice not in names and (task == SENTENCES or choice.isalnum() or not choice):
            raise TaggerError(f"unknown --{option} {choice!r:.60}. {remedy}")
        named = choice
    else:
        if isinstance(choice, Cutter) or getattr(choice, "task", None) != task:
            raise TaggerError(f"--{option} cannot be {choice!r:.80}. {remedy}")
        named, segmenters[task] = RULES, choice
    cutter = replace(cutter, chosen=tuple(sorted({*cutter.chosen, task})))
    if task == TOKENIZE:
        return replace(cutter, tokenizer=named, cuts=(), segmenters=segmenters)
    return replace(cutter, sentences=named, segmenters=segmenters)


def _needs_records(corpus: Corpus, cutter: Cutter) -> bool:
    """Whether the rules' sentences would often break a span, or part it from the words that say what it is."""
    cut, spans = recut(corpus, cutter), span_places(corpus).outermost()
    assert cut.texts is not None
    (starts, ends), sentences = token_places(cut), cut.sentence_offsets
    if not len(cut):
        return False
    if np.count_nonzero(inside(starts[sentences[:-1]], spans.starts, spans.ends)) >= _OFTEN_BROKEN * len(spans):
        return True
    is_free = np.searchsorted(spans.starts, ends) == np.searchsorted(spans.ends, starts, side="right")
    context = np.add.reduceat(is_free & cut.words.where(lambda word: word[0].isalpha()), sentences[:-1], dtype=np.int64)
    is_whole_text = np.isin(sentences[:-1], cut.texts.token_offsets) & np.isin(sentences[1:], cut.texts.token_offsets)
    own = np.searchsorted(starts[sentences[:-1]], spans.starts, side="right") - 1
    is_open = ~cut.words.where(lambda word: word[-1] in _CLOSING)
    follows_heading = is_open[sentences[:-1] - 1] & ~np.isin(sentences[:-1], cut.texts.token_offsets)
    is_early = np.searchsorted(starts, spans.starts) - sentences[own] < _LITTLE_CONTEXT
    is_alone = ((context < _LITTLE_CONTEXT) & ~is_whole_text)[own] | (follows_heading[own] & is_early)
    return bool(is_alone.mean() >= _OFTEN_ALONE)
