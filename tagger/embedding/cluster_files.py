"""Reads cluster files: our own table, Brown's bit paths and Clark's classes."""

import os
import re
from typing import NamedTuple

from tagger.embedding.clusters import HEADING, Clusters
from tagger.embedding.word_lists import ResourceFile
from tagger.support.errors import TaggerError

_SAMPLE_ROWS = 1000
_BITS, _WHOLE, _ANY = "[01]+", "[0-9]{1,18}", "[^\t]+"
_REAL = r"[-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?"


class _Layout(NamedTuple):
    description: str
    fields: dict[str, str]  # Each one's role and pattern.

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile("\t".join(self.fields.values()))


_BROWN = _Layout("Brown's `bits word count`", {"path": _BITS, "word": _ANY, "count": _WHOLE})
_PATH_FIRST = _Layout("`bits word`", {"path": _BITS, "word": _ANY})
_PATH_LAST = _Layout("`word bits`", {"word": _ANY, "path": _BITS})
_CLARK = _Layout("Clark's `word class`", {"word": _ANY, "class": _WHOLE})
_CLARK_WEIGHTED = _Layout("Clark's `word class probability`", {"word": _ANY, "class": _WHOLE, "probability": _REAL})


def read_clusters(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> Clusters:
    """Read word clusters. A word that is repeated keeps its first line.

    Args:
        path: A file of `tagger cluster`, or one in Brown's or Clark's format.
        encoding: The file's encoding. By default UTF-8.

    Returns:
        The `Clusters`, for `train(clusters=...)`.
    """
    source = ResourceFile(path, encoding)
    lines = enumerate((line.strip(" \t") for line in "".join(source.texts()).split("\n")), 1)
    rows = {number: _with_tabs(line) for number, line in lines if line}
    header = next(iter(rows.values()), "")
    has_header = re.fullmatch(rf"{HEADING}(\tk[0-9]+)+", header, re.IGNORECASE)
    if has_header:
        del rows[min(rows)]
    if not rows:
        raise TaggerError(f"{source.name}: the file has no clusters. Make some with `tagger cluster`.")
    layout = _table(header.count("\t")) if has_header else _layout_of(source.name, rows)
    pattern, word = layout.pattern, list(layout.fields).index("word")
    entries: dict[str, list[str]] = {}
    for number, row in rows.items():
        if not pattern.fullmatch(row):
            raise TaggerError(f"{source.name}:{number}: expected {layout.description}, not {row!r:.80}. Mend the line.")
        fields = row.split("\t")
        entries.setdefault(fields[word], fields)
    columns = dict(zip(layout.fields, map(list, zip(*entries.values(), strict=True)), strict=True))
    words = columns.pop("word")
    if "path" in columns:
        return Clusters.of_paths(words, columns["path"], list(map(int, columns.get("count", []))) or None)
    return Clusters.of_columns(words, [column for role, column in columns.items() if role.startswith("class")])


def _with_tabs(line: str) -> str:
    """Spaces part the fields of a line that has no tabs. Between tabs, a word may have a space."""
    if " " not in line:
        return line
    return "\t".join(
        [field.strip(" ") for field in line.split("\t")] if "\t" in line else filter(None, line.split(" "))
    )


def _table(levels: int) -> _Layout:
    return _Layout(f"a word and {levels} clusters", {"word": _ANY} | {f"class {n}": _WHOLE for n in range(levels)})


def _layout_of(name: str, rows: dict[int, str]) -> _Layout:
    """The one that most rows fit, so that a faulty row is named as such."""
    sample = list(rows.values())[:: 1 + len(rows) // _SAMPLE_ROWS]
    layouts = [_BROWN, _PATH_FIRST, _PATH_LAST, _CLARK, _CLARK_WEIGHTED]
    fits = [sum(map(bool, map(layout.pattern.fullmatch, sample))) for layout in layouts]
    best = [layout for layout, count in zip(layouts, fits, strict=True) if count == max(fits)]
    if 2 * max(fits) < len(sample):
        raise TaggerError(
            f"{name}:{min(rows)}: {sample[0]!r:.80} does not start a cluster file. Give a file of `tagger cluster`, "
            f"or lines of {_BROWN.description} or of {_CLARK.description}, parted by tabs or spaces and not quoted."
        )
    if len(best) > 1 and best != [_PATH_LAST, _CLARK]:  # Numbered classes would include a 2.
        raise TaggerError(
            f"{name}: the lines may be {best[0].description} or {best[-1].description}, since every word is a number. "
            "Add a line for another word."
        )
    if best[0] is _CLARK_WEIGHTED and all(re.fullmatch(rf".*\t{_WHOLE}", row) for row in sample):
        raise TaggerError(
            f"{name}: the third column may hold clusters or counts. For clusters, add the header `{HEADING} k1 k2`; "
            "for counts, remove it."
        )
    return best[0]
