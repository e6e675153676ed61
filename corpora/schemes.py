"""Label schemes: codecs between one label per token and spans."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.spans import Span, Spans
from tagger.support.arrays import Flags, Offsets, offsets_of, ranges
from tagger.support.errors import TaggerError

# The prefix of a span's first, inner, last and only token. IOB1 also has B, where two spans of one type touch.
SCHEMES = {"IOB2": "BIIB", "IOB1": "IIII", "IO": "IIII", "BIOES": "BIES", "BILOU": "BILU", "BMES": "BMES"}
ALIASES = {"BIO": "IOB2", "IOBES": "BIOES", "BILUO": "BILOU", "BMEOS": "BMES"}
FIRST, INNER, LAST, ONLY, OUTSIDE = range(5)
ROLES = {"B": FIRST, "I": INNER, "M": INNER, "E": LAST, "L": LAST, "S": ONLY, "U": ONLY, "O": OUTSIDE}
SPAN_LABEL = re.compile(r"O|[BIMELSU](-.+)?", re.IGNORECASE | re.ASCII)


class Decoded(NamedTuple):
    spans: Spans  # By conlleval's rule, under which a stray I- opens a span.
    scheme: str
    well_formed: Flags  # Per span: whether its labels obey the scheme.


def scheme_named(name: str) -> str:
    scheme = ALIASES.get(name.upper(), name.upper())
    if scheme not in SCHEMES:
        raise TaggerError(f"unknown label scheme {name!r}. Choose from {', '.join(SCHEMES)}.")
    return scheme


def token_number(token: int) -> str:
    return f"token {token + 1}"


def decode(
    labels: Column, sentence_offsets: Offsets, prefer: str | None = None, place: Callable[[int], str] = token_number
) -> Decoded:
    """Find the spans and the scheme.

    Spans that open with I- may be IO, IOB1 or faulty IOB2: `prefer="IOB2"` settles for the last.
    `place` names a token in an error.
    """
    if len(bad := np.flatnonzero(labels.where(lambda label: not SPAN_LABEL.fullmatch(label)))):
        faults.report(
            bad,
            lambda at: (
                f"{place(at)}: {labels[at]!r} is not a span label such as O, B-PER or I-PER. "
                "Correct it or, if these are plain tags, use --task pos."
            ),
        )
        labels = labels.map(lambda label: label if SPAN_LABEL.fullmatch(label) else "O")
    prefixes = [label[0].upper() for label in labels.vocabulary]
    types = Column.of([label[2:] for label in labels.vocabulary])
    role = np.array([ROLES[prefix] for prefix in prefixes], np.int8)[labels.ids]
    type_ids = types.ids[labels.ids]
    inside = role != OUTSIDE

    touches = np.zeros(len(labels) + 1, bool)  # The token before is in a span of the same type.
    touches[1:-1] = inside[1:] & inside[:-1] & (type_ids[1:] == type_ids[:-1])
    touches[sentence_offsets] = False
    continues = touches.copy()
    continues[1:-1] &= (role[:-1] <= INNER) & ((role[1:] == INNER) | (role[1:] == LAST))
    starts = np.flatnonzero(inside & ~continues[:-1])
    ends = np.flatnonzero(inside & ~continues[1:]) + 1
    span_types = Column.compact(types.vocabulary, type_ids[starts])
    spans = Spans(starts, ends, span_types.ids, span_types.vocabulary)

    opening, closing = role[starts], role[ends - 1]
    used = {prefixes[label] for label in np.flatnonzero(np.bincount(labels.ids))}
    if used - set("BIO"):
        scheme = "BMES" if "M" in used else "BILOU" if used & set("LU") else "BIOES"
        return Decoded(spans, scheme, (opening == ONLY) | ((opening == FIRST) & (closing == LAST)))
    needless_b = (opening == FIRST) & ~touches[starts]
    opens_with_i = np.count_nonzero(opening == INNER) > 10 * np.count_nonzero(needless_b)
    if opens_with_i and (prefer is None or scheme_named(prefer) in ("IO", "IOB1")):
        return Decoded(spans, "IOB1" if "B" in used else "IO", ~needless_b)
    return Decoded(spans, "IOB2", opening == FIRST)


def encode(spans: Spans, sentence_offsets: Offsets, scheme: str = "IOB2") -> Column:
    """One label per token, for the outermost spans. IO cannot part two of one type that touch, so it joins them."""
    scheme, spans = scheme_named(scheme), spans.outermost()
    letters = list(dict.fromkeys("B" + SCHEMES[scheme]))
    first, inner, last, only = map(letters.index, SCHEMES[scheme])
    names = ["O", *(f"{letter}-{name}" if name else letter for name in spans.types for letter in letters)]
    begin_ids = 1 + spans.type_ids * len(letters)
    lengths = spans.ends - spans.starts

    ids = np.zeros(sentence_offsets[-1], np.int32)
    ids[ranges(spans.starts, lengths)] = np.repeat(begin_ids + inner, lengths)
    ids[spans.ends - 1] = begin_ids + last
    ids[spans.starts] = begin_ids + np.where(lengths == 1, only, first)
    if scheme == "IOB1":
        second = touching(spans, sentence_offsets)
        ids[spans.starts[second]] = begin_ids[second]
    return Column.compact(names, ids)


def touching(spans: Spans, sentence_offsets: Offsets) -> Offsets:
    """The spans that directly follow one of their own type in their sentence."""
    follows = (spans.starts[1:] == spans.ends[:-1]) & (spans.type_ids[1:] == spans.type_ids[:-1])
    return np.flatnonzero(follows & ~np.isin(spans.starts[1:], sentence_offsets)) + 1


def spans_of(labels: Sequence[str], *, strict: bool = False, scheme: str = "IOB2") -> list[Span]:
    """Find the spans that the labels of one sentence mark.

    Args:
        labels: One for each token, in any scheme.
        strict: Whether to drop ill-formed spans. By default they are repaired by conlleval's rule.
        scheme: With `strict`, "IO" or "IOB1" lets a span open with I-. By default "IOB2".

    Returns:
        The spans in order.

    Example:
        >>> spans_of(["B-PER", "I-PER", "O"])
        [Span(start=0, end=2, label='PER', confidence=None)]
    """
    spans, _, well_formed = decode(Column.of(labels), offsets_of([len(labels)]), scheme)
    return list(spans.take(well_formed) if strict else spans)


def labels_of(spans: Iterable[Span], length: int, scheme: str = "IOB2") -> list[str]:
    """Spell the spans of one sentence as labels.

    Args:
        spans: Spans in any order, of which no two overlap.
        length: The number of tokens in the sentence.
        scheme: "IOB2" (the default), "IOB1", "IO", "BIOES", "BILOU" or "BMES".

    Returns:
        One label for each token.

    Example:
        >>> labels_of([Span(0, 2, "PER")], 3, "BILOU")
        ['B-PER', 'L-PER', 'O']
    """
    ordered = Spans.of(spans)
    if len(ordered) and ordered.ends[-1] > length:
        raise TaggerError(f"a span ends at token {ordered.ends[-1]}, but the sentence has {length} tokens")
    return encode(ordered, offsets_of([length]), scheme).tolist()
