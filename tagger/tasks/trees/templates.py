"""Templates over a parser's state: literal text with slots, as in "0={0.type}|{0.word}". See docs/parser.md."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from tagger.kernels.parse import contexts, nodes
from tagger.kernels.parse.contexts import (
    LISTS,
    MOST_CHILDREN,
    MOST_MARKS,
    ONCE,
    PART,
    PLACES,
    TEMPLATE,
    Context,
    Templates,
)
from tagger.support.errors import TaggerError

MOST_TEMPLATES, LONGEST_TEMPLATE, MOST_SYMBOLS = 1000, 300, 1 << 19

_SLOT = re.compile(r"\{([\w-]+)(?::(\w+))?(?:\.([\w-]+))?\}")
_PLACES = {str(offset): contexts.HERE + offset for offset in range(-3, 4)} | {
    "begin": contexts.RUN_BEGIN,
    "head": contexts.RUN_HEAD,
    "out-1": contexts.OUTSIDE,
    "out-2": contexts.FURTHER_OUTSIDE,
}
_LISTS = {
    "gap-2": contexts.GAP_2,
    "gap-1": contexts.GAP_1,
    "gap1": contexts.GAP1,
    "gap2": contexts.GAP2,
    "gap-out-1": contexts.GAP_OUTSIDE,
    "gap-out-2": contexts.GAP_FURTHER,
    "children": contexts.CHILDREN,
    "marked-children": contexts.MARKED_CHILDREN,
    "closer": contexts.CLOSER,
}
_MODES = {None: contexts.EACH, "first": contexts.ONLY_FIRST, "none": contexts.IF_NONE}
_COLUMNS = {
    "type": nodes.TYPE,
    "word": nodes.WORD,
    "tag": nodes.TAG,
    "first-word": nodes.FIRST_WORD,
    "first-tag": nodes.FIRST_TAG,
    "last-word": nodes.LAST_WORD,
    "last-tag": nodes.LAST_TAG,
    "first-child": nodes.FIRST_CHILD,
    "last-child": nodes.LAST_CHILD,
    "last-head": nodes.LAST_HEAD,
    "size": nodes.SIZE,
    "bar": nodes.BAR,
    "label": nodes.LABEL,
    "run": nodes.RUN,
    "opening": nodes.OPENING,
}
_NO_VALUE = contexts.NOWHERE, nodes.WORD, False
_LONGEST_LIST = MOST_CHILDREN * (MOST_MARKS + 1)
_LONGEST = np.array([MOST_MARKS] * contexts.CHILDREN + [MOST_CHILDREN, _LONGEST_LIST, 1, 1])

Part = tuple[int, int, int, bool]


def compile_templates(texts: Sequence[str], symbol_of: Callable[[str], int]) -> Templates:
    if len(texts) > MOST_TEMPLATES or max(map(len, texts), default=0) > LONGEST_TEMPLATE:
        raise TaggerError(f"a parser takes up to {MOST_TEMPLATES:,} templates, of up to {LONGEST_TEMPLATE} characters")
    templates, parts = [], list[Part]()
    for text in texts:
        try:
            own, loops = _parsed(text, symbol_of)
        except (KeyError, IndexError):
            raise TaggerError(f"the template {text!r} has an unknown slot, or runs over more than two lists") from None
        templates.append((len(parts), len(parts) + len(own), *loops[0], *loops[1]))
        parts += own
    program = Templates(np.array(templates, TEMPLATE), np.array(parts, PART))
    if max(room_for(program)) > MOST_SYMBOLS:
        raise TaggerError("the parser's templates could give one state too many features. Run over fewer lists.")
    return program


def _parsed(text: str, symbol_of: Callable[[str], int]) -> tuple[list[Part], list[tuple[int, int]]]:
    """A template's parts, and the two lists that it runs over, each with its mode."""
    parts, loops, done = list[Part](), dict[tuple[int, int], int](), 0
    for slot in _SLOT.finditer(text):
        name, mode, column = slot.groups()
        literal, done = text[done : slot.start()], slot.end()
        if name in _PLACES and not mode:
            value = _PLACES[name], _COLUMNS[column], False
        elif mode == "all":
            value = _LISTS[name], _COLUMNS[column], True
        else:
            place = (contexts.OUTER, contexts.INNER)[loops.setdefault((_LISTS[name], _MODES[mode]), len(loops))]
            value = _NO_VALUE if mode == "none" or not column else (place, _COLUMNS[column], False)
        if literal or value != _NO_VALUE:
            parts.append((symbol_of(literal), *value))
    if text[done:]:
        parts.append((symbol_of(text[done:]), *_NO_VALUE))
    return parts, [*loops, *[(ONCE, contexts.EACH)] * 2]


def room_for(program: Templates) -> tuple[int, int]:
    """The most features that one state can have, and the most symbols in them."""
    templates, parts = program
    outer, inner = (
        np.where(templates[f"{loop}_mode"] == contexts.EACH, _LONGEST[templates[loop]], 1)
        for loop in ("outer", "inner")
    )
    sizes = np.where(parts["is_list"], 1 + 2 * _LONGEST_LIST, 2)
    repeats = np.repeat(outer * inner, templates["end_part"] - templates["first_part"])
    return int((outer * inner).sum()), int((sizes * repeats).sum())


def new_context(features: int, symbols: int) -> Context:
    return Context(
        places=np.zeros(PLACES, np.uint32),
        lists=np.zeros((LISTS, _LONGEST_LIST), np.uint32),
        counts=np.zeros(LISTS, np.int64),
        keys=np.zeros(features, np.uint64),
        ends=np.zeros(features + 1, np.int64),
        spelling=np.zeros(symbols, np.uint32),
    )
