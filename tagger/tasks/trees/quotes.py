"""Quotes as the Penn Treebank spells them, for a parser that has seen no others."""

from collections.abc import Container, Sequence

OPENING, CLOSING, STRAIGHT = "``", "''", '"'
_CURLY = str.maketrans({"\u201c": OPENING, "\u201d": CLOSING, "\u2018": "`", "\u2019": "'"})


def has_penn_quotes(vocabulary: Container[str]) -> bool:
    return OPENING in vocabulary and not any(mark in vocabulary for mark in '"\u201c\u201d')


def with_penn_quotes(tokens: Sequence[str]) -> list[str]:
    """Straight quotes open and close in turn. Of an odd number, the first closes if it follows a clause's end."""
    respelled = [token.translate(_CURLY) if isinstance(token, str) else token for token in tokens]
    places = [place for place, token in enumerate(respelled) if token == STRAIGHT]
    is_open = len(places) % 2 == 1 and places[0] > 0 and tokens[places[0] - 1] in (",", ".", "?", "!")
    for place in places:
        respelled[place], is_open = CLOSING if is_open else OPENING, not is_open
    return respelled
