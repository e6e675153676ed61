"""Asks a teacher for the spans of texts, and saves each answer as it comes, so that none is paid for twice."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson

from tagger.corpora.pairs import listed
from tagger.corpora.records.objects import Place
from tagger.corpora.standoff.text_pairs import as_mark
from tagger.support.arrays import Offsets
from tagger.support.errors import TaggerError, log
from tagger.text import Cutter

TextSpan: TypeAlias = tuple[int, int, str]

_TEXTS_PER_CALL = 16
_SECONDS_PER_NOTICE = 10
_OPENING = b'{"teacher":'  # Of every line.


class Teacher(NamedTuple):
    name: str  # Tells its saved labels from another's.
    find_spans: Callable[[list[str]], Iterable[Any]]
    is_folder: bool = False

    @property
    def public_name(self) -> str:
        """The name for the student's file, which is passed on and so must not tell where a folder was."""
        return Path(self.name).name if self.is_folder else self.name


class Answer(NamedTuple):
    """What the teacher found in one text, and what that cost."""

    spans: list[TextSpan]
    tokens: int
    seconds: float
    held_out: bool


class SavedLabels:
    """A teacher's answers by text, in step with a JSON Lines file that `read` takes as a corpus."""

    def __init__(self, teacher: Teacher, path: Path) -> None:
        self.teacher, self.path = teacher, path
        self.answers: dict[str, Answer] = {}
        content = path.read_bytes() if path.is_file() else b""
        *lines, last = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").split(b"\n")
        is_torn = bool(last) and _OPENING.startswith(last[: len(_OPENING)]) and not _is_json(last)
        for number, line in enumerate(lines if is_torn else [*lines, last], 1):
            if line.strip():
                self._recall(line, Place(str(path), number))
        if last:
            with path.open("ab") as stream:
                stream.truncate(len(content) - len(last)) if is_torn else stream.write(b"\n")

    @property
    def tokens(self) -> int:
        return sum(answer.tokens for answer in self.answers.values())

    def ask(self, sizes: dict[str, int], cutter: Cutter, *, held_out: bool = False, later: int = 0) -> None:
        """Have the texts labelled that are not yet. `sizes` has the tokens of each, and `later` ones are to follow."""
        texts = [text for text in sizes if text not in self.answers]
        done, seconds = self.tokens, sum(answer.seconds for answer in self.answers.values())
        total, noticed = done + sum(sizes[text] for text in texts) + later, -np.inf
        for first in range(0, len(texts), _TEXTS_PER_CALL):
            batch = texts[first : first + _TEXTS_PER_CALL]
            with self.path.open("ab") as stream:  # Before the call, so that an unwritable file costs nothing.
                began = perf_counter()
                found = self._call(batch)
                taken, tokens = perf_counter() - began, sum(sizes[text] for text in batch)
                cut = cutter.cut_many(batch)
                for number, text in enumerate(batch):
                    own, base = slice(*cut.token_offsets[number : number + 2]), cut.bases[number]
                    starts, ends = cut.batch.words.starts[own] - base, cut.batch.words.ends[own] - base
                    covered = on_tokens(_checked(found[number], text), starts, ends)
                    spans = [(int(starts[left]), int(ends[right - 1]), label) for left, right, label in covered]
                    self.answers[text] = Answer(spans, sizes[text], taken * sizes[text] / tokens, held_out)
                    stream.write(self._line(text))
            done, seconds = done + tokens, seconds + taken
            if perf_counter() - noticed >= _SECONDS_PER_NOTICE:
                left, noticed = timedelta(seconds=round((total - done) * seconds / done)), perf_counter()
                log.info(f"The teacher has labelled {done:,} of {total:,} tokens, and needs about {left} more.")

    def _call(self, texts: list[str]) -> list[Any]:
        try:
            found = listed(self.teacher.find_spans(list(texts)), "its result")
        except Exception as error:
            raise TaggerError(f"the teacher failed: {type(error).__name__}: {error}") from error
        if len(found) != len(texts):
            raise TaggerError(
                f"the teacher gave {len(found)} results for {len(texts)} texts. It must give a list of spans for each."
            )
        return found

    def _line(self, text: str) -> bytes:
        answer = self.answers[text]
        spans = [{"start": a, "end": b, "label": label, "text": text[a:b]} for a, b, label in answer.spans]
        cost = {"token_count": answer.tokens, "seconds": answer.seconds, "held_out": answer.held_out}
        return orjson.dumps({"teacher": self.teacher.name, "text": text, "spans": spans, **cost}) + b"\n"

    def _recall(self, line: bytes, place: Place) -> None:
        try:
            record = orjson.loads(line.decode("utf-8-sig"))
            name, spans = record["teacher"], [as_mark(span, place)[:3] for span in record["spans"]]
            if not isinstance(text := record["text"], str):
                raise TypeError
            self.answers[text] = Answer(spans, int(record["token_count"]), float(record["seconds"]), record["held_out"])
        except (ValueError, LookupError, TypeError):
            raise TaggerError(f"{place}: this is no line that distill saved. Give --labels another file.") from None
        if name != self.teacher.name:
            raise TaggerError(
                f"{place}: these labels are from the teacher {name!r}, not from {self.teacher.name!r}. "
                "Give --labels another file."
            )


def on_tokens(spans: Iterable[TextSpan], starts: Offsets, ends: Offsets) -> list[TextSpan]:
    """Spans of characters as spans of the tokens that they touch. Of two that overlap, the first or outer one stays."""
    kept: list[TextSpan] = []
    for start, end, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        first = max(int(ends.searchsorted(start, "right")), kept[-1][1] if kept else 0)
        if first < (last := int(starts.searchsorted(end))):
            kept.append((first, last, label))
    return kept


def _checked(spans: Sequence[Any], text: str) -> list[TextSpan]:
    about = f"the teacher's answer for {text!r:.40}"
    marks = [as_mark(span, Place(about, number))[:3] for number, span in enumerate(listed(spans, about), 1)]
    for start, end, label in marks:
        if not (0 <= start < end <= len(text) and label.strip()):
            raise TaggerError(
                f"{about} has the span {(start, end, label)}. A span needs a label, and offsets that count characters: "
                f"0 <= start < end <= {len(text)}."
            )
    return marks


def _is_json(line: bytes) -> bool:
    try:
        orjson.loads(line)
    except ValueError:
        return False
    return True
