"""brat's standoff folders: each text in a .txt file, and its spans in the .ann file of the same name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from os.path import commonpath
from pathlib import Path

from tagger.corpora import faults
from tagger.corpora.corpus import Corpus
from tagger.corpora.faults import refuse
from tagger.corpora.formats.doccano import span_writer, texts_in, with_fields
from tagger.corpora.inputs import visible_files
from tagger.corpora.outputs import UNFINISHED
from tagger.corpora.records.objects import Place, line_of, records
from tagger.corpora.registry import Bundle, Format, Options
from tagger.corpora.source import BOM, Source, shown
from tagger.corpora.standoff.conversion import corpus_of_texts
from tagger.corpora.standoff.marks import AnnotatedText, CharSpan, agrees, check_offsets
from tagger.corpora.standoff.offsets import UTF16, character_offsets
from tagger.corpora.standoff.own_tokens import token_fields, with_own_tokens
from tagger.corpora.writers.passage import Passage
from tagger.support.errors import TaggerError, log

SUFFIXES = ANN, TXT, CUTS = ".ann", ".txt", ".cuts"  # The last is ours: tokens that the rules would not give.
TEXT_BOUND = re.compile(r"T\S*\s+(\S+) (\d{1,12} \d{1,12}(?:; ?\d{1,12} \d{1,12})*)(?:\s(.*))?")
OTHER_KIND = re.compile(r"[REAMN#*]\S*\s")
TEXT_NAME = re.compile(r"([^./\\:\0][^/\\:\0]*/)*[^./\\:\0][^/\\:\0]*\.txt")  # Inside the folder, and not hidden.
ON_ONE_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def claim(path: Path) -> list[Path]:
    if path.is_dir():
        files = [file for file in visible_files(path) if file.suffix in SUFFIXES]
        return files if any(file.suffix == ANN for file in files) else []
    if path.suffix in SUFFIXES and path.with_suffix(ANN).is_file():
        return [file for file in map(path.with_suffix, SUFFIXES) if file.is_file()]
    return []


def read(files: Sequence[Path], encoding: str, options: Options) -> tuple[Corpus, str]:
    for parent in {file.parent for file in files}:
        if (parent / UNFINISHED).exists():
            raise TaggerError(f"{shown(parent)}: its writing was cut short. Remove its brat files, and write it again.")
    counts, present = Counter[str](), set(files)
    texts, folder = [], commonpath([file.parent for file in files])
    for file in (file for file in files if file.suffix == ANN):
        with faults.skipping():
            texts.append(document(file, encoding, options, counts))
    name = shown(files[0] if len(texts) == 1 else files[0].parent)
    counts["texts left out for want of an .ann file"] = sum(
        file.suffix == TXT and file.with_suffix(ANN) not in present for file in files
    )
    for what, count in (+counts).items():
        log.warning(f"{name}: {what}: {count:,}")
    names = [{"file": Path(marked.place.file).relative_to(shown(folder)).as_posix()} for marked in texts]
    return with_fields(corpus_of_texts(name, texts, options), names), ""


def document(path: Path, encoding: str, options: Options, counts: Counter[str]) -> AnnotatedText:
    text_file, cuts_file = path.with_suffix(TXT), path.with_suffix(CUTS)
    if not text_file.is_file():
        raise TaggerError(f"{shown(path)}: its text, {text_file.name}, is missing. Put it beside this file.")
    list(Source(text_file, encoding).texts())  # Locates bytes that are not text.
    text = text_file.read_bytes().decode(encoding)  # Offsets count line ends as they are.
    lines, name = [], shown(path)
    for number, line in enumerate("".join(Source(path, encoding).texts()).split("\n"), 1):
        if match := TEXT_BOUND.fullmatch(line.strip()):
            lines.append((match, Place(name, number)))
        elif OTHER_KIND.match(line):
            counts["relations, events, attributes and notes left out"] += 1
        elif line.strip():
            fault = f"{name}:{number}: {line!r:.80} is not an annotation such as 'T1\\tPER 0 3\\tAna'. Mend it."
            faults.report([fault], str)

    def entities_in(text: str) -> list[list[CharSpan]]:
        position = character_offsets(text) if options.offsets == UTF16 else int
        return [fragments_of(match[1], match[2], match[3], place, position) for match, place in lines]

    # brat counts a byte-order mark, but an editor may have added it since.
    if text.startswith(BOM) and all(agrees(text[1:], parts[0]) for parts in entities_in(text[1:])):
        text = text[1:]
    marks = []
    for parts in entities_in(text):
        if len(parts) == 1:
            marks += parts
            continue
        with faults.skipping():
            marks.append(whole(text, parts, options.overlaps, counts))
    marked = AnnotatedText(text, marks, Place(shown(text_file), 1))
    if cuts_file.is_file():
        for place, record in records(Source(cuts_file)):
            marked = with_own_tokens(marked, record, place)
    return marked


def fragments_of(
    label: str, offsets: str, quote: str | None, place: Place, position: Callable[[int], int]
) -> list[CharSpan]:
    """Parse one annotation into a span for each fragment. `position` turns an offset into an index of the text."""
    if ";" not in offsets:
        first, last = offsets.split()
        return [CharSpan(position(int(first)), position(int(last)), label, place, quote)]
    marks, at = [], 0
    for fragment in offsets.split(";"):
        start, end = map(position, map(int, fragment.split()))
        marks.append(CharSpan(start, end, label, place, quote and quote[at : at + end - start]))
        at += end - start + 1
    return sorted(marks)


def whole(text: str, parts: list[CharSpan], policy: str | None, counts: Counter[str]) -> CharSpan:
    """Fragments that only space parts are one span: that is how brat writes a span across lines."""
    check_offsets(text, parts)
    if not any(text[one.end : other.start].strip() for one, other in pairwise(parts)):
        end = max(part.end for part in parts)
        return parts[0]._replace(end=end, quote=text[parts[0].start : end])
    if policy is None:
        raise TaggerError(
            f"{parts[0].place}: this {parts[0].label} span has a gap, which labels on tokens cannot show. "
            "Mend it, or keep one fragment with --overlaps longest or --overlaps first."
        )
    counts["spans with a gap cut to one fragment"] += 1
    return parts[0] if policy == "first" else max(parts, key=lambda part: part.end - part.start)


def write(passage: Passage, folder: Path) -> dict[Path, bytes]:
    texts = texts_in(passage, "brat", lambda key: key == "file")
    names = [str(others.get("file")) for _, others in texts]
    if len(set(map(str.casefold, names))) < len(names) or not all(map(TEXT_NAME.fullmatch, names)):
        names = [f"{number:0{len(str(len(texts)))}}{TXT}" for number in range(1, len(texts) + 1)]
        passage.kept.clear()
    for labels in (passage.layers[-1].labels, *passage.inner):
        refuse(passage, labels, r"\s|\0|\A[BI]\Z", "brat")
    files = {}
    for number, (marked, _) in enumerate(texts, 1):
        if "\0" in marked.text:
            raise TaggerError(f"text {number} has a zero character, which brat files cannot hold. Remove it.")
        path = (folder / names[number - 1]).with_suffix(ANN)
        files[path.with_suffix(TXT)] = marked.text
        files[path] = "".join(line_for(marked.text, mark, id) for id, mark in enumerate(marked.marks, 1))
        if marked.token_edges is not None:
            files[path.with_suffix(CUTS)] = line_of(token_fields(marked))
    if folder.is_dir() and (old := next((file for file in visible_files(folder) if file.suffix in SUFFIXES), None)):
        raise TaggerError(f"{folder}: {old.name} would be replaced by, or read with, the new files. Name a new folder.")
    return {path: text.encode() for path, text in files.items()}


def line_for(text: str, mark: CharSpan, number: int) -> str:
    parts = list(ON_ONE_LINE.finditer(text, mark.start, mark.end))
    offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
    return f"T{number}\t{mark.label} {offsets}\t{' '.join(part[0] for part in parts)}\n"


FORMAT = Format.of_files("brat", Bundle(claim, read, write), "Name a folder.", partial(span_writer, needs_labels=True))
