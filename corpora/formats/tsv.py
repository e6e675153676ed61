"""Tables parted by tabs. Without ids or a spreadsheet's quoting, such a file is read as CoNLL columns."""

from functools import partial

from tagger.corpora import headings, tables
from tagger.corpora.registry import Format
from tagger.corpora.source import Source


def likeness(source: Source) -> int:
    if b"\t" not in source.head[: 1 << 12]:
        return 0
    head = headings.head_of(source, "\t")
    if head.regularity <= 0.5:
        return 0
    if headings.sentence_column(head) is not None:
        return 3 * (bool(head.names) or not head.has_blank_rows or any(not row[0] for row in head.rows))
    has_quoted_quote = b'\n""""\t' in source.head or b'\t""""\t' in source.head
    return 3 * (bool(head.names) and (has_quoted_quote or head.names[0] == "text"))


write = partial(tables.write, delimiter="\t", format="tsv")
FORMAT = Format("tsv", likeness, tables.read, write, tables.stream, options=["columns"], suffixes=[".tsv"])
