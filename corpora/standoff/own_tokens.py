"""The JSON fields in which a text brings its own tokens and sentences, in place of those that the rules would cut."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import repeat
from operator import iadd
from typing import Any

from tagger.corpora.records.objects import Place
from tagger.corpora.standoff.marks import EMOJI, AnnotatedText, as_offset
from tagger.support.errors import TaggerError


def token_fields(marked: AnnotatedText) -> dict[str, object]:
    """Spell a text's tokens and sentences as the fields that `with_own_tokens` reads."""
    return {} if marked.token_edges is None else {"tokens": marked.tokens, "sentence_starts": marked.sentence_starts}


def with_own_tokens(marked: AnnotatedText, record: Mapping[str, Any], place: Place) -> AnnotatedText:
    """Take a record's tokens, if it has any."""
    if not record.get("tokens"):
        return marked
    edges = _edges(marked.text, place.expect(record["tokens"], list, '"tokens"'), place)
    if not edges or edges != sorted(edges) or edges[0] < 0 or edges[-1] > len(marked.text):
        raise TaggerError(
            f'{place}: the tokens do not fit the text. Likely cause: {_cause(marked.text)}. Correct or drop "tokens".'
        )
    firsts = place.each(record.get("sentence_starts") or [], int, '"sentence_starts"')
    if firsts and not 0 <= min(firsts) <= max(firsts) < len(edges) // 2:
        raise TaggerError(f'{place}: "sentence_starts" names a token that is not there. Correct it.')
    return marked._replace(token_edges=edges, sentence_starts=firsts)


def _edges(text: str, tokens: list[Any], place: Place) -> list[int] | None:
    """Locate tokens given as strings, objects with offsets, or pairs of offsets. None if they do not fit the text."""
    if isinstance(tokens[0], str):
        return aligned(text, place.each(tokens, str, '"tokens"'))
    if isinstance(tokens[0], dict):
        place.each(tokens, dict, '"tokens"')
        given = tokens * 2
        given[::2], given[1::2] = (list(map(dict.get, tokens, repeat(edge))) for edge in ("start", "end"))
        edges = _offsets(given, place)
        for token, start, end in zip(tokens, edges[::2], edges[1::2], strict=True):
            if "text" in token and token["text"] != text[start:end]:
                return None
        return edges
    are_pairs = set(map(len, place.each(tokens, list, '"tokens"'))) == {2}
    return _offsets(reduce(iadd, tokens, []), place) if are_pairs else None


def _offsets(given: list[Any], place: Place) -> list[int]:
    if set(map(type, given)) == {int}:
        return given
    return [place.expect(as_offset(value), int, "a token's offset") for value in given]


def _cause(text: str) -> str:
    if re.search(EMOJI, text):
        return "the tool counts an emoji as two, or the text was changed"
    if not unicodedata.is_normalized("NFC", text):
        return "the text's accents were decomposed, or it was changed in another way"
    return "the text was changed"


def aligned(text: str, words: Sequence[str]) -> list[int] | None:
    """The start and end of each word, if they occur in the text in this order."""
    edges, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0:
            return None
        end = start + len(word)
        edges += [start, end]
    return edges
