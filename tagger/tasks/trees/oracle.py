"""The decisions that lead to a given tree."""

from collections.abc import Container
from typing import NamedTuple

from tagger.tasks.trees.symbols import CONTINUE, START
from tagger.tasks.trees.trees import Tree, rooted


class Derivation(NamedTuple):
    words: list[str]
    tags: list[str]
    chunks: list[str]  # IOB2. A chunk is a phrase whose children are all words.
    labels: list[str]  # What build gives each node in turn,
    completes: list[bool]  # and whether check then ends the phrase.


def derivation_of(tree: Tree, hidden: Container[str]) -> Derivation:
    found = Derivation([], [], [], [], [])
    root = rooted(tree)
    waiting: list[Tree | tuple[str, bool]] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, tuple):
            found.labels.append(node[0])
            found.completes.append(node[1])
        elif node.word is not None:
            _add_word(found, node, "O")
        elif node is not root and all(child.word is not None for child in node.children):
            for position, child in enumerate(node.children):
                _add_word(found, child, f"{'I' if position else 'B'}-{node.label}")
        else:
            seen = [i for i, child in enumerate(node.children) if child.word is None or child.label not in hidden]
            for i, child in reversed(list(enumerate(node.children))):
                if child.word is None or child.label not in hidden:
                    waiting.append(((START if i == seen[0] else CONTINUE) + node.label, i == seen[-1]))
                waiting.append(child)
    return found


def _add_word(found: Derivation, node: Tree, chunk: str) -> None:
    found.words.append(str(node.word))
    found.tags.append(node.label)
    found.chunks.append(chunk)
