"""A constituency tree. Nothing here recurses, so a tree may be as deep as its sentence is long."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from tagger.support.errors import TaggerError

TOP = "TOP"
ESCAPES = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-", "[": "-LSB-", "]": "-RSB-"}

_Flat: TypeAlias = tuple[tuple[str, int, str | None], ...]  # Each node's label, number of children and word.
_BRACKETS = {name: bracket for bracket, name in ESCAPES.items()}
_ESCAPED = re.compile("|".join(_BRACKETS))
_INSIDE_WORDS = str.maketrans({bracket: ESCAPES[bracket] for bracket in "()"} | dict.fromkeys(" \t\n\r\f\v", "_"))


def escape(word: str) -> str:
    """Spell a word for a bracketed tree. A bracket, or a round one in a word, gets its Penn name, and a space _.

    An empty word is _ too, or the tree would be read back without it.
    """
    return ESCAPES.get(word) or word.translate(_INSIDE_WORDS) or "_"


def unescape(word: str) -> str:
    return _ESCAPED.sub(lambda name: _BRACKETS[name[0]], word) if "B-" in word else word


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Tree:
    """A phrase with `children`, or a preterminal: a tag as its `label`, and a `word`."""

    label: str
    children: tuple["Tree", ...] = ()
    word: str | None = None

    @property
    def words(self) -> list[str]:
        return [node.word for node in self.nodes() if node.word is not None]

    @property
    def tags(self) -> list[str]:
        return [node.label for node in self.nodes() if node.word is not None]

    def nodes(self) -> Iterator["Tree"]:
        """This node and all below it, in the order they are printed."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    def phrases(self) -> list[tuple[str, int, int]]:
        """The label, first token and end of each node above the tags, in the order they close: this one is last."""
        found, position = [], 0
        waiting: list[Tree | tuple[str, int]] = [self]
        while waiting:
            node = waiting.pop()
            if isinstance(node, tuple):
                found.append((*node, position))
            elif node.word is None:
                waiting += [(node.label, position), *node.children[::-1]]
            else:
                position += 1
        return found

    def __str__(self) -> str:
        parts = []
        waiting: list[Tree | None] = [self]
        while waiting:
            node = waiting.pop()
            if node is None:
                parts.append(")")
            elif node.word is None:
                parts.append(f" ({escape(node.label)}")
                waiting += [None, *node.children[::-1]]
            else:
                parts.append(f" ({escape(node.label)} {escape(node.word)})")
        return "".join(parts)[1:]

    def __repr__(self) -> str:
        return f"<Tree {self}>"

    def __eq__(self, other: object) -> bool:
        return self._flat() == other._flat() if isinstance(other, Tree) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._flat())

    def __reduce__(self) -> tuple[Callable[[_Flat], "Tree"], tuple[_Flat]]:
        return _grown, (self._flat(),)

    def _flat(self) -> _Flat:
        return tuple((node.label, len(node.children), node.word) for node in self.nodes())


def _grown(flat: _Flat) -> Tree:
    finished: list[Tree] = []
    for label, size, word in reversed(flat):
        finished.append(Tree(label, tuple([finished.pop() for _ in range(size)]), word))
    return finished[0]


def rooted(tree: Tree) -> Tree:
    return tree if tree.label == TOP and tree.word is None else Tree(TOP, (tree,))


def checked_trees(given: object) -> list[Tree]:
    trees = list(given) if isinstance(given, Iterable) else []
    if not trees or not all(isinstance(tree, Tree) for tree in trees):
        raise TaggerError("a parser learns from, and is scored on, a list of trees. Get one from read_trees(path).")
    return trees
