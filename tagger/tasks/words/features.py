"""The default features of the tasks morph and lemma."""

from tagger.features import At, Conjunction, Infix, InputColumn, Normal, Prefix, Shape, Suffix
from tagger.features.templates import Generator

_TAG, _WORD = InputColumn("pos"), Normal()


def _ending(length: int, shortest: int | None = None) -> Generator:
    return Suffix(length, shortest or length, normal=True)


def _with_tag(*parts: Generator) -> Generator:
    return Conjunction(_TAG, *parts)


MORPH: tuple[Generator, ...] = (
    _TAG,
    _WORD,
    _ending(7, 1),
    Prefix(6, 2, normal=True),
    *(Infix(length) for length in (2, 3, 4)),  # Where suffixes pile up, most are not at the end.
    _with_tag(_WORD),
    _with_tag(Shape()),
    _with_tag(_ending(4, 1)),
    *(At(_WORD, offset) for offset in (-3, -2, -1, 1, 2)),
    *(At(_ending(length), offset) for length in (1, 2, 3) for offset in (-2, -1, 1)),
    *(_with_tag(At(_WORD, offset)) for offset in (-2, -1, 1)),
    *(_with_tag(At(_TAG, offset)) for offset in (-1, 1)),
    *(_with_tag(At(_TAG, first), At(_TAG, second)) for first, second in ((-2, -1), (-1, 1), (1, 2))),
    *(Conjunction(_WORD, At(each, offset)) for each in (_WORD, _TAG) for offset in (-1, 1)),
)

LEMMA: tuple[Generator, ...] = (
    _TAG,
    _ending(8, 1),
    _with_tag(_ending(8, 1)),
    _with_tag(Shape()),
    _with_tag(Shape(collapse=False)),
    Prefix(3, 2, normal=True),
    Infix(3),
    Infix(4),
    _WORD,
)
