"""Tables parted by commas or semicolons."""

import re
from functools import partial

from tagger.corpora import headings, tables
from tagger.corpora.registry import Format
from tagger.corpora.source import Source

BARE_ROW = re.compile(rb"([^ \t]+|Sentence: \d+.*)[,;][^ \t0-9]*[A-Za-z][^ \t]*|[,;]+|[^\t]*[,;]\"?(O|[BI]-\w+)\"?")


def likeness(source: Source) -> int:
    if source.suffix == ".csv" and not source.head.lstrip().startswith(b"{"):
        return 4
    lines = source.sample()
    if not lines or lines[0].startswith((b"{", b"[")) or max(map(len, lines)) > 1000:
        return 0
    head = headings.head_of(source, ",;")
    if head.names:
        return 3 * (head.regularity > 0.5 or not head.rows)
    return 3 * (head.regularity > 0.5 and 2 * sum(bool(BARE_ROW.fullmatch(line)) for line in lines) > len(lines))


write = partial(tables.write, delimiter=",", format="csv")
FORMAT = Format("csv", likeness, tables.read, write, tables.stream, options=["columns"], suffixes=[".csv"])
