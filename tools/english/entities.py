"""The openly licensed corpora of entities, brought to one convention.

An entity is the proper name of a person (PER), an organisation (ORG) or a place (LOC), without a title or a leading
"the". Nationalities, works, products, events and @mentions are not entities.
"""

import gzip
import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

import tagger
from tagger.corpora import Corpus, spans_of

Labels: TypeAlias = list[str | None]  # None where a source does not say.
Document: TypeAlias = list[tuple[list[str], Labels]]

UNSURE = "?"
_TYPES = {
    "PER": "PER person Person politician writer musicalartist scientist researcher",
    "ORG": "ORG organisation organization Organization corporation group politicalparty band university "
    "magazine academicjournal",
    "LOC": "LOC location Location place country",
    UNSURE: "astronomicalobject conference",
}
TYPES = {name: kind for kind, names in _TYPES.items() for name in names.split()}
TITLES = frozenset(
    "mr mrs ms miss dr prof professor president sen senator gov governor rep sir dame lord lady king queen prince "  # noqa: SIM905
    "princess pope general gen judge justice captain capt rev saint minister mayor secretary".split()
)
_MENTION = re.compile(r"\((\d+)-([a-z]+)(?:-[^-()]*){3}-([\d,]+)[^()]*(\))?|(\d+)\)")
_INNER_HYPHEN = re.compile(r"(?<=\w\w)(-)(?=\w\w)")
_NAME_PARTS = {"flat", "compound", "amod", "nummod", "dep", "nmod:poss", "case", "cc", "conj", "nmod", "det", "punct"}


class Word(NamedTuple):
    form: str
    upos: str
    head: int  # Counted from 0, and -1 for the root.
    relation: str
    entity: str  # GUM's brackets.


def entity_sources(data: Path) -> dict[str, list[Document]]:
    """The documents of each source that people labelled. No test split of a benchmark's corpus is among them."""
    wnut = [data / "wnut17/wnut17train.conll", data / "wnut17/emerging.dev.conll"]
    return {
        "crossner": converted(tagger.read(sorted((data / "crossner").glob("*.conll")))),
        "btc": converted(
            tagger.read(list(map(_without_blank_words, sorted(data.glob("btc/*.conll")))), columns="word,label")
        ),
        "wnut17": converted(tagger.read(wnut)),
        "masc": converted(tagger.read(data / "masc/entities.jsonl.gz", overlaps="longest")),
        "uner": converted(tagger.read(data / "uner-en-ewt/en_ewt-ud-dev.iob2")),
        "gum": [
            [_named_mentions(words) for words in each] for each in treebank(data / "gum-open/gum-open-train.conllu.gz")
        ],
        "ewt": [
            [_outside_names(words) for words in each] for each in treebank(data / "ud-en-ewt/en_ewt-ud-train.conllu")
        ],
    }


def _without_blank_words(path: Path) -> BytesIO:
    """Some tweets have white space, even a line end, as a token."""
    return BytesIO(re.sub(rb"(?m)^( \n)?[ ]*\t.*\n", b"", path.read_bytes()))


def converted(corpus: Corpus) -> list[Document]:
    """A corpus's documents with its types mapped, and its spans trimmed."""
    sentences = [_converted(tokens, labels or []) for tokens, labels in corpus]
    bounds = corpus.document_offsets.tolist()
    return [sentences[first:end] for first, end in pairwise(bounds)]


def _converted(tokens: list[str], labels: list[str]) -> tuple[list[str], Labels]:
    found: Labels = ["O"] * len(tokens)
    for span in spans_of(labels) if set(labels) != {"O"} else ():
        is_handle = tokens[span.start][0] == "@" or tokens[span.start - 1 : span.start] == ["@"]
        if (kind := TYPES.get(span.label)) and not is_handle:
            _mark(found, tokens, span.start, span.end, kind)
    # The tweets part a mention or a hashtag from its sign, which our tokenizer does not.
    for at in reversed(range(len(tokens) - 1)):
        if tokens[at] in "@#" and tokens[at + 1].replace("_", "").isalnum() and not tokens[at + 1].isdigit():
            tokens[at : at + 2], found[at : at + 2] = (
                [tokens[at] + tokens[at + 1]],
                [found[at] if found[at] != "O" else found[at + 1]],
            )
    return tokens, found


def _mark(labels: Labels, tokens: Sequence[str], start: int, end: int, kind: str) -> None:
    while end - start > 1 and (
        tokens[start] == "the" or (kind == "PER" and tokens[start].lower().rstrip(".") in TITLES)
    ):
        start += 1
    if kind == "PER" and end - start > 1 and tokens[end - 1] in ("'s", "’s"):
        end -= 1
    labels[start:end] = [None if kind == UNSURE else f"{'I' if at else 'B'}-{kind}" for at in range(end - start)]


def with_split_hyphens(document: Document) -> Document:
    """The treebanks split words at hyphens, and most other corpora do not. The model must know both."""
    sentences = []
    for tokens, labels in document:
        pairs = [
            (part, label.replace("B-", "I-") if label and at else label)
            for token, label in zip(tokens, labels, strict=True)
            for at, part in enumerate(_INNER_HYPHEN.split(token) if token.replace("-", "").isalpha() else [token])
        ]
        sentences.append(([token for token, _ in pairs], [label for _, label in pairs]))
    return sentences


def treebank(path: Path) -> Iterator[list[list[Word]]]:
    """The sentences of each document of a CoNLL-U file."""
    text = gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text("utf-8")
    for document in text.split("# newdoc")[1:]:
        rows = (
            [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
            for block in document.split("\n\n")
        )
        yield [[_word(row) for row in sentence] for sentence in rows if sentence]


def _word(row: Sequence[str]) -> Word:
    entity = next((item[len("Entity=") :] for item in row[9].split("|") if item.startswith("Entity=")), "")
    return Word(row[1], row[3], int(row[6]) - 1, row[7], entity)


def _may_be_in_a_name(words: Sequence[Word]) -> list[bool]:
    """Proper nouns, the capitalised words and marks that depend on one, and the links between two."""
    flags = [word.upos == "PROPN" for word in words]
    for at, word in enumerate(words):
        is_part = word.head >= 0 and words[word.head].upos == "PROPN" and word.relation in _NAME_PARTS
        is_link = 0 < at < len(words) - 1 and words[at - 1].form[0].isupper() and words[at + 1].form[0].isupper()
        flags[at] |= is_part and (word.form[0].isupper() or is_link) and word.form != ","
    return flags


def _outside_names(words: Sequence[Word]) -> tuple[list[str], Labels]:
    """A treebank without entities still shows which words, capitalised or not, are no part of a name."""
    return [word.form for word in words], [None if flag else "O" for flag in _may_be_in_a_name(words)]


def _named_mentions(words: Sequence[Word]) -> tuple[list[str], Labels]:
    """GUM marks whole noun phrases, named or not. A name is certain where one is nothing but a name."""
    tokens, labels = _outside_names(words)
    is_open, opened, mentions = [label is None for label in labels], {}, []
    for at, word in enumerate(words):
        for number, kind, _, is_whole, closed in _MENTION.findall(word.entity):
            if number:
                opened[number] = at, kind
            if (is_whole or closed) and (found := opened.pop(number or closed, None)):
                mentions.append((found[0], at + 1, found[1]))
    for start, end, kind in sorted(mentions, key=lambda mention: mention[1] - mention[0]):  # The outer ones win.
        start += end - start > 1 and words[start].upos == "DET"
        end -= end - start > 1 and words[end - 1].upos == "PART"
        is_name = all(is_open[start:end]) and any(word.upos == "PROPN" for word in words[start:end])
        if is_name and not any(word.relation == "conj" for word in words[start + 1 : end]):
            is_plain = kind != "person" or all(word.relation == "flat" for word in words[start + 1 : end])
            if kind in TYPES and is_plain and not any(is_open[start - 1 : start] + is_open[end : end + 1]):
                labels[start:end] = ["O"] * (end - start)
                _mark(labels, tokens, start, end, TYPES[kind])
            elif kind in ("time", "substance") or (kind not in TYPES and end - start == 1):
                labels[start:end] = ["O"] * (end - start)
    return tokens, labels
