"""Raw text with its gold sentences or tokens, from CoNLL-U or from OpenNLP's formats."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple, TypeAlias

from tagger.corpora.detection import detect
from tagger.corpora.inputs import inputs_of
from tagger.corpora.source import Location, Source
from tagger.corpora.tasks import CUTTING_TASKS, SENTENCES
from tagger.support.collector import collector_paused
from tagger.support.errors import TaggerError, log
from tagger.tasks.families import refuse_unused
from tagger.tasks.segments.segments import Segments

SPLIT = "<SPLIT>"
Bounds: TypeAlias = list[tuple[int, int]]
Sample: TypeAlias = tuple[str, Bounds]
Lines: TypeAlias = Sequence[tuple[int, str]]

_TRIMMED = "".join(map(chr, range(33)))
_PIECE = re.compile(r"[\S\x85]+")
_SPACES = re.compile(r"\s*")
_TEXT = re.compile(r"#\s*text\s*=(.*)")
_OPENER = re.compile(r"#\s*new(par|doc)\b")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


class Token(NamedTuple):
    """A token of CoNLL-U, with the fields of each of its words."""

    line: int
    form: str
    space_after: bool
    rows: list[list[str]]
    bounds: Bounds  # In the sentence's text: of each word if they spell the token, and else of the token.

    @property
    def words(self) -> list[str]:
        return [row[1].strip() for row in self.rows]


class Sentence(NamedTuple):
    text: str
    tokens: list[Token]
    opens_paragraph: bool = False
    space_after: bool = True


def read_segments(
    source: Location | Iterable[Location],
    task: str,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    sentences_per_text: int | None = None,
    split_multiwords: bool = True,
) -> Segments:
    """Read text with the boundaries of its sentences or tokens, to train or score a `Segmenter`.

    Args:
        source: A file, a folder or a binary stream, or several of them.
        task: "sentences" for paragraphs cut into sentences, or "tokenize" for sentences cut into tokens.
        format: "conllu" or "opennlp". By default it follows from the file.
        encoding: The encoding of the files. By default "utf-8".
        sentences_per_text: For CoNLL-U, join this many sentences with spaces, as OpenNLP does. By default a text is a
            paragraph.
        split_multiwords: For CoNLL-U, whether a range such as "don't" is cut into its words. By default True. OpenNLP
            keeps it whole.

    Returns:
        `Segments`: the texts, and the parts that each is cut into.
    """
    if task not in CUTTING_TASKS or format not in (None, "conllu", "opennlp"):
        raise TaggerError(f"the tasks {' and '.join(CUTTING_TASKS)} take their data as conllu or opennlp")
    samples: list[Sample] = []
    for each_input in inputs_of(source, "conllu"):
        file = Source(each_input.location, encoding)
        chosen = format or _format_of(file)
        if chosen == "opennlp":
            found = _opennlp_samples(file, task)
        else:
            found = samples_of(sentences_in(file, split_multiwords), task, sentences_per_text)
        if not (count := sum(len(bounds) for _, bounds in found)):
            raise TaggerError(f"{file.name}: there is no text in it. Give a data file.")
        log.info(f"{file.name}: {chosen}; {count:,} {'sentences' if task == SENTENCES else 'tokens'}")
        samples += found
    return Segments.of(samples)


def read_for_task(
    locations: Iterable[Location],
    task: str,
    split: str,
    format: str | None = None,
    encoding: str = "utf-8",
    overlaps: str | None = None,
    offsets: str | None = None,
    label_names: str | None = None,
    **others: object,
) -> Segments:
    """Read segments with the options of `read`, of which `overlaps`, `offsets` and `label_names` do nothing."""
    refuse_unused(task, others)
    return read_segments(locations, task, format=format, encoding=encoding)


def _opennlp_samples(file: Source, task: str) -> list[Sample]:
    if task == SENTENCES:
        return [_document(lines) for lines in _groups(file)]
    return [_split_line(line) for lines in _groups(file) for line in lines]


def sentences_in(file: Source, split_multiwords: bool = True) -> list[Sentence]:
    """The sentences of a CoNLL-U file."""
    with collector_paused():
        parsed = (_sentence(lines, file.name, split_multiwords) for lines in _groups(file))
        return [each for each in parsed if each.tokens]


def samples_of(sentences: Sequence[Sentence], task: str, sentences_per_text: int | None = None) -> list[Sample]:
    if task == SENTENCES:
        return list(_texts(sentences, sentences_per_text))
    return [(each.text, [pair for token in each.tokens for pair in token.bounds]) for each in sentences]


def _format_of(file: Source) -> str:
    if (found := detect(file, "text").format) == "conllu":
        return found
    if found in ("conll", "tsv"):
        raise TaggerError(
            f"{file.name}: this looks like columns, which do not show where the spaces were. "
            "Give CoNLL-U or a sentence a line; if it is one, say --format opennlp."
        )
    return "opennlp"


def _groups(file: Source) -> Iterator[Lines]:
    """The runs of lines that are not blank, with their numbers."""
    lines = enumerate(chain.from_iterable(block.data.decode().split("\n")[:-1] for block in file.blocks()), 1)
    trimmed = ((number, line.lstrip("\ufeff").strip(_TRIMMED)) for number, line in lines)
    return (list(group) for has_text, group in groupby(trimmed, lambda line: bool(line[1].strip())) if has_text)


def _document(lines: Lines) -> Sample:
    return _joined((line.replace("<LF>", "\n").replace("<CR>", "\r"), " ") for _, line in lines)


def _split_line(line: tuple[int, str]) -> Sample:
    pieces = ([token for token in piece.split(SPLIT) if token] for piece in _PIECE.findall(line[1]))
    return _joined((token, " " * (n == len(tokens))) for tokens in pieces for n, token in enumerate(tokens, 1))


def _joined(parts: Iterable[tuple[str, str]]) -> Sample:
    """Join parts, each with the gap after it, into one text with their offsets."""
    texts, bounds, size = [], [], 0
    for part, gap in parts:
        texts += [part, gap]
        bounds.append((size, size + len(part)))
        size += len(part) + len(gap)
    return "".join(texts), bounds


def _texts(sentences: Sequence[Sentence], size: int | None) -> Iterator[Sample]:
    if size:
        for first in range(0, len(sentences), size):
            group = sentences[first : first + size]
            yield _joined((each.text, " " * (number < len(group))) for number, each in enumerate(group, 1))
        return
    paragraph: list[tuple[str, str]] = []
    for sentence in sentences:
        if sentence.opens_paragraph and paragraph:
            yield _joined(paragraph)
            paragraph = []
        paragraph.append((sentence.text, " " * sentence.space_after))
    yield _joined(paragraph)


def _sentence(lines: Lines, file: str, split_multiwords: bool) -> Sentence:
    comments = [line for _, line in lines if line[0] == "#"]
    tokens = _tokens([line for line in lines if line[1][0] != "#"], file)
    given = next(filter(None, map(_TEXT.match, comments)), None)
    text = (given[1] if given else "".join(token.form + " " * token.space_after for token in tokens)).strip()
    end = 0
    for token in tokens:
        start, form = end + len(_SPACES.match(text, end)[0]), token.form  # type: ignore[index]
        if not text.startswith(form, start):
            raise TaggerError(
                f"{file}:{token.line}: the sentence's text has {text[start : start + 20]!r} where this token is "
                f"{form[:40]!r}. Correct one of them, or remove the `# text` line."
            )
        is_split = split_multiwords and len(token.rows) > 1 and "".join(token.words) == form
        for word in token.words if is_split else [form]:
            token.bounds.append((start, end := start + len(word)))
            start = end
    if tokens and end < len(text):
        raise TaggerError(f"{file}:{lines[-1][0]}: the sentence's text goes on, but its tokens end. Add the rest.")
    return Sentence(text, tokens, any(map(_OPENER.match, comments)), not tokens or tokens[-1].space_after)


def _tokens(lines: Lines, file: str) -> list[Token]:
    tokens: list[Token] = []
    covered = 0
    for number, line in lines:
        fields = line.split("\t")
        if len(fields) != 10 or not (ids := _ID.fullmatch(fields[0])) or not (form := fields[1].strip()):
            raise TaggerError(f"{file}:{number}: a CoNLL-U row has an ID, a word and 8 more fields, parted by tabs")
        if ids[2] == ".":
            continue
        if tokens and int(ids[1]) <= covered:
            tokens[-1].rows.append(fields)
        else:
            covered = int(ids[3] or 0)
            tokens.append(
                Token(number, form, "SpaceAfter=No" not in fields[9].split("|"), [fields] * (not covered), [])
            )
    return tokens
