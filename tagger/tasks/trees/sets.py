"""The parser's named feature sets: its own, and OpenNLP's."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

PUNCTUATION = (".", ",", "``", "''")


@dataclass(frozen=True)
class ParserFeatures:
    build: tuple[str, ...]
    check: tuple[str, ...]
    hidden: tuple[str, ...] = PUNCTUATION  # The tags that build and check pass over, and see only as gaps.
    lowercase: bool = False
    penn_quotes: bool = False  # Whether quotes are read as `` and ''. Training sets it from the trees.


def _joined(lines: str) -> tuple[str, ...]:
    """A template for each group of slots, numbered so that no two give the same string."""
    groups = (group.split() for line in lines.splitlines() for group in line.split("|") if group.strip())
    return tuple(f"{number}=" + " ".join(f"{{{slot}}}" for slot in slots) for number, slots in enumerate(groups))


# Build sees the phrase that is open on the left, which this node may continue.
_BUILD = """
0.bar | 0.type | 0.type 0.word | 0.type 0.tag | 0.type 0.first-word | 0.type 0.last-word | 0.type 0.last-head
0.type 0.first-child 0.last-child | 0.type 0.size 1.type | 0.type 0.first-tag 0.last-tag
1.type | 1.type 1.word | 1.type 1.first-word | 2.type 2.word
0.type 1.type | 0.type 0.word 1.type | 0.type 1.type 1.word | 0.word 1.word | 0.type 0.tag 1.type 1.tag
0.type 1.type 2.type | 0.type 0.word 1.type 2.type | 0.type 1.word 2.type | 0.type 1.type 2.word
0.type 1.type 2.type 3.type | 0.type 1.word 2.word
-1.label -1.type 0.type | -1.label -1.word 0.type | -1.label -1.type 0.type 0.word | -1.label -1.word 0.word
-1.label -1.tag 0.type 0.tag | -1.label -1.type 0.type 0.first-word | -1.label -1.type 0.type 0.first-child
-1.label -1.type 0.type 1.type | -1.label -1.word 0.type 1.type | -1.label -1.type 0.word 1.type
-1.label -1.type 0.type 1.word | -1.label -1.type 0.type 1.type 2.type | -1.label 0.type 0.size 1.type
-2.label -2.type -1.label -1.type 0.type | -2.label -2.word -1.label 0.type | -2.label -2.type -1.label 0.word
-2.label -1.label 0.type 1.type | -2.label -2.word 0.type 1.word | -3.label -2.label -1.label 0.type
-1.run children:all.type 0.type | -1.run head.word 0.type | -1.run head.word 0.type 1.word | -1.run head.word 0.word
-1.run head.tag 0.type 1.type | out-1.label out-1.type -1.run 0.type | 0.word 1.word 2.word
-1.run 0.type gap-1:all.type 1.type gap1:all.type | -1.label -1.type gap-1:all.type 0.type
0.type gap1:all.type 1.type 1.word | 0.type gap1:all.type 1.type gap2:all.type 2.type | closer.type
"""
# Check sees the run from `begin` to 0, which is to become a phrase of the type 0.run.
_CHECK = """
0.run | 0.run 0.type | 0.run 0.type 0.word | 0.run begin.type 0.type | 0.run begin.word 0.type
0.run children:all.type 0.type | 0.run marked-children:all.type 0.type | 0.run children:all.type 0.type 1.type
0.run head.word 0.type | 0.run head.word 1.type | 0.run head.word 1.word | 0.run head.tag 0.type 1.type
0.run head.word 0.type 1.type | 0.run 0.word 1.word | 0.run 0.last-word 1.word | 0.run head.word 1.word 2.word
0.run 1.type | 0.run 1.type 1.word | 0.run 1.type 1.first-word | 0.run 0.type 1.type 1.tag | 0.run 0.type 1.word
0.run 0.type 0.word 1.type | 0.run 0.type 1.type 2.type | 0.run 1.word 2.type | 0.run 1.word 2.word
0.run 1.type 2.type 3.type | 0.run 1.type 2.type 2.tag | 0.run 0.type 0.size 1.type | 0.run 0.type 0.last-child 1.type
0.run 0.type gap1:all.type 1.type | 0.run gap1:all.type 1.word | 0.run gap1:all.type 1.type gap2:all.type 2.type
0.run out-1.label out-1.type | 0.run out-1.label out-1.word | 0.run out-1.label out-1.type 1.type
0.run out-1.label out-1.word 1.word | 0.run out-1.label out-1.type 1.word | 0.run out-2.label out-1.label 1.type
0.run out-1.label gap-out-1:all.type gap1:all.type 1.type | 0.run out-2.word 1.word | 0.run closer.type
0.run -1.type gap-1:all.type 0.type gap1:all.type 1.type | 0.run head.tag 1.type 2.tag
"""


def _node(offset: int, is_lexical: bool) -> str:
    """Off the sentence a node has no label, word or bar, and its type is eos."""
    label = f"{{{offset}.label}}{{{offset}.bar}}" if offset < 0 else ""
    word = f"{{{offset}.bar}}{{{offset}.word}}" if is_lexical else ""
    return f"{offset}{'*' * (not is_lexical)}={label}{{{offset}.type}}{word}"


def _gap(right: int) -> int:
    return right - (right <= 0)


def _mark(right: int) -> str:
    return f"{_gap(right)}={{gap{_gap(right)}.type}}"


def _runs(*offsets: int) -> Iterator[str]:
    """Each node with and without its head word, and each gap with and without punctuation."""
    joints = [(f",{_mark(right)},", f",{{gap{_gap(right)}:none}}") for _, right in pairwise(offsets)]
    for lexical in product((True, False), repeat=len(offsets)):
        for between in product(*joints):
            nodes = map(_node, offsets, lexical)
            yield "".join(joint + node for joint, node in zip(("", *between), nodes, strict=True))


def _opennlp_build() -> Iterator[str]:
    yield "default"
    for offset in (0, -2, -1, 1, 2):
        yield from _runs(offset)
    yield from map(_mark, (-1, 0, 1, 2))
    for is_lexical in (True, False):
        yield f"{_node(0, is_lexical)},{_mark(1)}"
        yield f"{_mark(0)},{_node(0, is_lexical)}"
    for offsets in ((0, 1), (-1, 0), (0, 1, 2), (-2, -1, 0), (-1, 0, 1)):
        yield from _runs(*offsets)
    yield "bracketsmatch{closer}"  # OpenNLP's other flags are for quotes, commas and periods, which it never sees.


def _opennlp_check() -> Iterator[str]:
    yield from ("default", "fl={0.opening}")
    for name, place in (("begin", "begin"), ("last", "0")):
        yield f"c{name}={{{place}.type}}|{{{place}.word}}|{{0.run}}"
        yield f"c{name}*={{{place}.type}}|{{0.run}}"
    for (star, word), (last_star, last_word) in product(
        (("", "|{children.word}"), ("*", "")), (("", "|{0.word}"), ("*", ""))
    ):
        yield f"ci{star}l{last_star}={{0.run}},{{children.type}}{word},{{0.type}}{last_word}"
    yield "p={0.run}->{children:all.type}{0.type}"
    yield "pp={0.run}->{marked-children:all.type}{0.type}"
    for k, place, gap in ((-1, "out-1", "gap-out-1"), (-2, "out-2", "gap-out-2"), (1, "1", "gap1"), (2, "2", "gap2")):
        bare = f"{{0.run}}|{{{place}.type}}"
        lexical = f"s{k}={{{place}.word}}{{{place}.bar}}{bare}"
        yield from (f"{lexical}{{{gap}:none}}", f"s{k}*={bare}{{{gap}:none}}")
        yield from (f"{lexical}|{{{gap}:first.type}}", f"s{k}*={bare}|{{{gap}.type}}")
        yield f"s{k}*={{0.run}}|{{{gap}.type}}"


NAMED_SETS = {
    "parse": ParserFeatures(_joined(_BUILD), _joined(_CHECK), lowercase=True),
    "opennlp": ParserFeatures(tuple(_opennlp_build()), tuple(_opennlp_check())),
}
