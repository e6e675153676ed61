"""Texts with character spans, given as Python values: (text, spans) pairs, or spaCy's Docs."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from tagger.corpora.pairs import is_doc, is_text_pair, listed
from tagger.corpora.records.objects import Place
from tagger.corpora.standoff.marks import AnnotatedText, CharSpan, mark_of
from tagger.corpora.standoff.tokenizing import TokenizedTexts, check_and_tokenize
from tagger.support.errors import TaggerError


def tokenize_pairs(samples: Sequence[Any], task: str | None) -> TokenizedTexts:
    """Cut each sample's text into labelled tokens. Messages count the samples from 1."""
    texts = [_marked(sample, Place("record", number)) for number, sample in enumerate(samples, 1)]
    if all(map(is_doc, samples)) and not any(doc.has_annotation("ENT_IOB") for doc in samples):
        raise TaggerError("none of the Docs has its entities set. Set `doc.ents`, or give (text, spans) pairs.")
    if task == "pos":
        raise TaggerError("texts with spans train a model that finds spans. For tags, give (tokens, tags) pairs.")
    return check_and_tokenize("the data", texts, notes_cuts=False)


def _marked(sample: Any, place: Place) -> AnnotatedText:
    if is_doc(sample):
        sample = sample.text, sample.ents
    if not is_text_pair(sample):
        raise TaggerError(f"{place}: expected a text and a list of its spans, as in the first, not {sample!r:.60}")
    text, spans = sample
    if isinstance(spans, Mapping):
        if "entities" not in spans:
            raise TaggerError(f'{place}: the spans must be under the key "entities", but the keys are {list(spans)}')
        spans = spans["entities"]
    return AnnotatedText(str(text), [as_mark(span, place) for span in listed(spans, f"{place}: the spans")], place)


def as_mark(span: Any, place: Place) -> CharSpan:
    """Make a span from (start, end, label), or from a mapping or an entity with those names."""
    names = "start", "end", "label", "text"
    if isinstance(span, Mapping):
        values = [span.get(name) for name in names]
    elif hasattr(span, "start_char"):  # spaCy's, whose `start` counts tokens.
        values = [span.start_char, span.end_char, span.label_]
    elif all(hasattr(span, name) for name in names):
        values = [getattr(span, name) for name in names]
    elif len(values := listed(span, f"{place}: a span, as (start, end, label),")) != 3:
        raise TaggerError(f"{place}: a span must be (start, end, label), not {span!r:.60}")
    plain = [
        int(each) if isinstance(each, Integral) else str(each) if isinstance(each, str) else each for each in values
    ]
    return mark_of(plain[0], plain[1], plain[2], place, *plain[3:])
