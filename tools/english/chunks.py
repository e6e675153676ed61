"""Flattens constituency trees into chunks, in the manner of the CoNLL-2000 shared task."""

import gzip
import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import count, groupby
from pathlib import Path

from tagger import TaggerError, read_trees
from tagger.tasks.trees.trees import Tree, unescape

_KINDS = {kind: kind for kind in ("ADJP", "ADVP", "CONJP", "INTJ", "NP", "PP", "PRT", "SBAR", "VP")}
_KINDS |= {"NML": "NP", "NX": "NP", "NAC": "NP", "QP": "NP", "WHNP": "NP"}
_KINDS |= {"WHADJP": "ADJP", "WHADVP": "ADVP", "WHPP": "PP"}
_MODIFIERS = {"NP": {"ADJP", "ADVP", "JJP", "NML", "QP", "UCP", "WHADJP"}, "ADJP": {"ADJP", "ADVP", "QP"}}
_MODIFIERS |= {"ADVP": {"ADVP"}, "VP": {"ADVP"}}
_NOT_AT_EDGES = frozenset([",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP", "CC"])

Chunk = tuple[str, int] | None  # Its kind, and a number that tells it from its neighbours.


def sound_trees(path: Path) -> Iterator[Tree]:
    """The trees of MASC, less the few whose brackets are faulty. A CODE tree marks a speaker's turn."""
    for block in re.split(rb"\n(?=\()", gzip.decompress(path.read_bytes())):
        with suppress(TaggerError):
            yield from (tree for tree in read_trees(BytesIO(block)) if tree.children[0].label != "CODE")


def chunked(tree: Tree) -> tuple[list[str], list[str]]:
    """A tree's words, and their chunk labels in IOB2."""
    labels: list[str] = []
    for chunk, members in groupby(_chunks(tree, None, count()), key=lambda each: each[1]):
        tags = [tag for tag, _ in members]
        inside, found = [at for at, tag in enumerate(tags) if tag not in _NOT_AT_EDGES], ["O"] * len(tags)
        if chunk and inside:
            found[inside[0] : inside[-1] + 1] = [f"B-{chunk[0]}"] + [f"I-{chunk[0]}"] * (inside[-1] - inside[0])
        labels += found
    return list(map(unescape, tree.words)), labels


def _chunks(phrase: Tree, joined: Chunk, numbers: Iterator[int]) -> Iterator[tuple[str, Chunk]]:
    """Each word's tag and chunk: that of its own phrase, unless the phrase has `joined` a chunk around it."""
    kind = _KINDS.get(phrase.label, "")
    own = joined or ((kind, next(numbers)) if kind else None)
    children = phrase.children
    heads = [at for at, child in enumerate(children) if _may_head(child, kind)]
    for at, child in enumerate(children):
        if child.word is not None:
            yield child.label, own
        elif (own and _joins(child, kind, at < max(heads, default=0))) or (joined and not kind):
            yield from _chunks(child, own, numbers)
        elif kind == "NP" and child.tags[-1] == "POS" and at < len(children) - 1:  # The 's opens the next chunk.
            *owner, _ = _chunks(child, None, numbers)
            yield from (*owner, ("POS", own))
        else:
            yield from _chunks(child, None, numbers)


def _may_head(child: Tree, kind: str) -> bool:
    return child.label not in _NOT_AT_EDGES if child.word is not None else kind == child.label == "VP"


def _joins(child: Tree, kind: str, is_before_the_head: bool) -> bool:
    """Whether a phrase is part of its parent's chunk: a modifier before the head, or the rest of a verb group."""
    is_verbs = child.label == "VP" or (child.label == "S" and [each.label for each in child.children] == ["VP"])
    return (kind == "VP" and is_verbs) or (is_before_the_head and child.label in _MODIFIERS.get(kind, ()))
