"""PubTator: a line for an article's title and one for its abstract, and then a row for each mention."""

import re
from collections.abc import Iterator
from typing import Any

from tagger.corpora import faults
from tagger.corpora.corpus import Corpus
from tagger.corpora.formats import doccano
from tagger.corpora.formats.jsonl import PlacedRecords, text_records
from tagger.corpora.records.objects import LIKELY, Place
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import BOM, Source
from tagger.support.errors import log

PASSAGE = re.compile(r"([^|\s]+)\|([ta])\|(.*)")
MENTION = re.compile(r"([^|\s]+)\t(\d{1,12})\t(\d{1,12})\t([^\t]*)\t([^\t]+)(?:\t.*)?")
RELATION = re.compile(r"[^|\s]+\t[^\d\t][^\t]*\t[^\t]+\t.+")


def likeness(source: Source) -> int:
    return LIKELY * bool(re.match(rb"\s*([^|\s]+)\|t\|.*\n\s*\1(\|a\||\t\d+\t\d+\t)", source.head))


def articles(source: Source) -> Iterator[tuple[Place, dict[str, Any]]]:
    rows: PlacedRecords = []
    relations, last = 0, ""
    for number, line in enumerate("".join(source.texts()).split("\n"), 1):
        line, place = line.lstrip(BOM + " "), Place(source.name, number)
        article: dict[str, Any] = rows[-1][1] if rows else {"id": None}
        passage, mention = PASSAGE.fullmatch(line), MENTION.fullmatch(line.rstrip())
        if passage and passage[2] == "t":
            rows.append((place, {"id": passage[1], "text": passage[3], "spans": []}))
        elif passage and passage[1] == article["id"] and last == "t":
            article["text"] += f" {passage[3]}"  # Offsets count one character between the two.
        elif mention and mention[1] == article["id"]:
            article["spans"].append([int(mention[2]), int(mention[3]), mention[5], mention[4]])
        elif RELATION.fullmatch(line):
            relations += 1
        elif line.strip():
            fault = (
                f"{place}: {line!r:.80} is not a title (ID|t|text), or the abstract (ID|a|text) or a mention (ID, "
                "start, end, text and type, between tabs) of the article above it. Mend it."
            )
            faults.report([fault], str)
        last = passage[2] if passage else last
    if relations:
        log.warning(f"{source.name}: relations left out: {relations:,}")
    return iter(rows)


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    return doccano.read_rows(source.name, articles(source), options)


FORMAT = Format("pubtator", likeness, read, None, read_records=text_records(articles))
