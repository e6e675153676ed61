"""Penn Treebank brackets, on one line or many, as trees without their traces and function tags."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tagger.corpora.inputs import inputs_of
from tagger.corpora.source import Block, Location, Source
from tagger.support.collector import collector_paused
from tagger.support.errors import TaggerError
from tagger.tasks.families import refuse_unused
from tagger.tasks.trees.trees import TOP, Tree, unescape

MAX_DEPTH = 10_000
EMPTY_ELEMENT = "-NONE-"
ROOTS = ("", TOP, "ROOT", "INC")  # The last is OpenNLP's for a sentence that it could not finish.

_REMARKS = (b"*x*", b"#", b"<")  # What begins a line of the Treebank's copyright, of a comment, or of SGML.
_ITEM = re.compile(
    r"""
      \( \s*+ ([^\s()]*+) (?: \s++ ([^\s()]++) \s*+ \) )?  # An opening bracket with its label, or a tag with its word.
    | (\))
    | ^ (?: \*x\* | \# | < ) .*                            # A remark.
    | ([^\s()]+)                                           # A fault.
    """,
    re.ASCII | re.MULTILINE | re.VERBOSE,
)
_FUNCTION_TAGS = re.compile(r"(?<=[^-=|])[-=|].+")
_SHAPE = "A tree looks like (S (NP (PRP It)) (VP (VBZ works))), with -LRB- and -RRB- for brackets in words."


def read_trees(source: Location | Iterable[Location], encoding: str = "utf-8") -> list[Tree]:
    """Read constituency trees in the Penn Treebank's brackets.

    Args:
        source: A file, a folder or a binary stream, or several of them.
        encoding: The encoding of the files. By default "utf-8".

    Returns:
        The trees. Each is rooted in TOP, and has at least one word.
    """
    trees: list[Tree] = []
    with collector_paused():
        for each in inputs_of(source, "conll"):  # Any format that claims no neighbouring files.
            file = Source(each.location, encoding)
            trees += trees_in(file.blocks())
    if not trees:
        raise TaggerError(f"{file.name}: there are no trees in it. {_SHAPE}")
    return trees


def read_for_task(
    locations: Iterable[Location], task: str, split: str, encoding: str = "utf-8", **others: object
) -> list[Tree]:
    refuse_unused(task, others)
    return read_trees(locations, encoding)


def trees_in(blocks: Iterable[Block]) -> Iterator[Tree]:
    open_phrases: list[tuple[str, list[Tree]]] = []  # Each with its elder siblings.
    children: list[Tree] = []
    for block, text in _texts(blocks):
        for item in _ITEM.finditer(text):
            label, word, closing, stray = item.groups()
            if word:
                if not open_phrases:
                    raise _fault(block, item, f"{item[0]:.40} is in no phrase. Remove a ) before it.")
                if label != EMPTY_ELEMENT:
                    children.append(_preterminal(label, word))
            elif closing:
                if not open_phrases:
                    raise _fault(block, item, "this ) closes nothing. Remove it, or add the ( that it lacks.")
                label, siblings = open_phrases.pop()
                if children:
                    siblings += children if label in ROOTS else [Tree(_category(label), tuple(children))]
                children = siblings
                if children and not open_phrases:
                    yield Tree(TOP, tuple(children))
                    children = []
            elif label is not None:
                if not open_phrases:
                    beginning = block, item
                elif label in ROOTS and (len(open_phrases) > 1 or children or open_phrases[0][0]):
                    cause = f"this tree is still open at {_place(block, item)}, where a root or unlabelled ( follows."
                    raise _fault(*beginning, f"{cause} Add the ) or the label that it lacks.")
                elif len(open_phrases) == MAX_DEPTH:
                    raise _fault(*beginning, f"this tree is over {MAX_DEPTH:,} brackets deep. Add the ) that it lacks.")
                open_phrases.append((label, children))
                children = []
            elif stray and not stray.isspace():  # Some editors indent with no-break spaces.
                raise _fault(block, item, f"{stray[:40]!r} is not the one word of a tag. {_SHAPE}")
    if open_phrases:
        raise _fault(*beginning, f"this tree is never closed. Add the {len(open_phrases):,} ) that it lacks.")


def _texts(blocks: Iterable[Block]) -> Iterator[tuple[Block, str]]:
    """Cut before an opening bracket, since a line may end between a tag and its word."""
    held: Block | None = None
    for block in blocks:
        if held:
            block = held._replace(data=held.data + block.data)
        cut, held = block.data.rfind(b"("), None
        in_remark = block.data.startswith(_REMARKS, block.data.rfind(b"\n", 0, cut) + 1)
        if cut > max(0, block.data.rfind(b")")) and not in_remark:
            held = Block(block.file, block.first_line + block.data.count(b"\n", 0, cut), block.data[cut:])
            block = block._replace(data=block.data[:cut])
        yield block, block.data.decode()
    if held:
        yield held, held.data.decode()


@lru_cache(1 << 16)
def _preterminal(tag: str, word: str) -> Tree:
    return Tree(tag, (), unescape(word))


@lru_cache(1 << 12)
def _category(label: str) -> str:
    """NP for NP-SBJ-1 and NP=2; ADVP for ADVP|PRT."""
    return label if label.startswith("-") else _FUNCTION_TAGS.sub("", label)


def _place(block: Block, item: re.Match[str]) -> str:
    return block.place(item.string.count("\n", 0, item.start()))


def _fault(block: Block, item: re.Match[str], message: str) -> TaggerError:
    return TaggerError(f"{_place(block, item)}: {message}")
